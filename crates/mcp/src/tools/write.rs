//! The tools that record, correct, confirm and retract claims.

use holo_ledger::{Error, Ledger, Scope, Written};
use schemars::JsonSchema;
use serde::Deserialize;

use super::grounds::Grounds;
use super::tool::Call;
use crate::render;
use crate::reply::Reply;

/// Record one fact, decision or lesson that will matter later, in a sentence that stands alone.
/// Name the files, functions, commands and values that it is about: holo finds them, and marks the
/// claim stale once they change. Add `cite` for a fact about what code does. To change an
/// existing claim use `correct`. Never include a secret.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Remember {
    /// The claim.
    text: String,
    /// Where to file it, such as `api/auth`.
    scope: Option<Scope>,
    /// Record it although this very text was corrected or retracted before.
    #[serde(default)]
    again: bool,
    #[serde(flatten)]
    grounds: Grounds,
}

/// Replace a claim that is outdated or wrong. The old version stays in its history and is no
/// longer offered. What it cited is cited again as it is now, but for what new evidence replaces.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Correct {
    /// The id of the current version, or its first 8 characters.
    id: String,
    /// The whole new claim.
    text: String,
    /// Why the old version is outdated or wrong.
    reason: String,
    /// The old version was never true, on any branch.
    #[serde(default)]
    wrong: bool,
    /// Where to file it, if not where it was.
    scope: Option<Scope>,
    /// For a conflicted claim: the ids of the conflicting versions, which this replaces too.
    #[serde(default)]
    also: Vec<String>,
    #[serde(flatten)]
    grounds: Grounds,
}

/// Mark a claim as still true, after checking it yourself. Its evidence is recorded again as it is
/// now, beside any that you give, so a stale claim holds again. If its text needs to
/// change use `correct`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Confirm {
    /// The id of the current version, or its first 8 characters.
    id: String,
    #[serde(flatten)]
    grounds: Grounds,
}

/// Withdraw a claim that is not true and that nothing replaces. It stays in the history with your
/// reason, so that it is not learned again.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Retract {
    /// The id of the current version, or its first 8 characters.
    id: String,
    /// Why it is withdrawn.
    reason: String,
    /// For a conflicted claim: the ids of the conflicting versions, which are withdrawn too.
    #[serde(default)]
    also: Vec<String>,
}

impl Call for Remember {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let mut request = holo_ledger::Remember::new(self.text);
        (request.scope, request.again) = (self.scope, self.again);
        request.grounds = self.grounds.into();
        let done = ledger.remember(&request)?;

        let verb = if done.duplicate { "Already remembered" } else { "Remembered" };
        let similar = render::list("Similar", &done.similar);
        let text = format!("{verb}:\n{}{similar}", render::row(&done.claim));
        let advice = "similar claims exist; if this one repeats or contradicts any of them, `retract` that one";
        Ok(Reply::new(&done, text)
            .warn(render::caution(&done.claim))
            .warn((!similar.is_empty() && !done.duplicate).then_some(advice)))
    }
}

impl Call for Correct {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let mut request = holo_ledger::Correct::new(self.text, self.reason);
        (request.scope, request.also, request.wrong) = (self.scope, self.also, self.wrong);
        request.grounds = self.grounds.into();
        Ok(written("Corrected", &ledger.correct(&self.id, &request)?))
    }
}

impl Call for Confirm {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let confirmed = ledger.confirm(&[&self.id], &self.grounds.into())?.pop();
        Ok(written("Confirmed", &confirmed.ok_or(Error::UnknownId(self.id))?))
    }
}

impl Call for Retract {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        Ok(written("Retracted", &ledger.retract(&self.id, &self.reason, &self.also)?))
    }
}

fn written(verb: &str, done: &Written) -> Reply {
    let text = format!("{verb}:\n{}", render::row(&done.claim));
    Reply::new(done, text).warn(render::caution(&done.claim))
}
