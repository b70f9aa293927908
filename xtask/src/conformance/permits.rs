//! The permits boundary: does this envelope allow this attempt?

use anyhow::Result;
use holo_identity::Digest;
use holo_verify::{Action, Attempt, Given, Strand, TrustedKeys, command_target};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::refused;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    permit: Value,
    /// Public keys, in OpenSSH's one-line form.
    trusted: Vec<String>,
    attempt: Facts,
}

/// An [`Attempt`], as a case spells it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    action: Action,
    target: Target,
    redeemer: Strand,
    now: Timestamp,
    revoked: bool,
    used: u32,
    holding: Vec<Given>,
    head_is_current: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Target {
    Digest(Digest),
    Command { dir: String, argv: Vec<String> },
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    let Input { permit, trusted, attempt } = Input::deserialize(input)?;
    let genuine = holo_verify::permit(&serde_json::to_vec(&permit)?, &keys(&trusted)?);
    Ok(match genuine.and_then(|genuine| genuine.authorize(&attempt.into())) {
        Ok(allowed) => {
            json!({"ok": true, "id": allowed.permit(), "signer": allowed.signer().id()})
        }
        Err(refusal) => refused(refusal.code().as_str()),
    })
}

pub(super) fn keys(lines: &[String]) -> Result<TrustedKeys> {
    Ok(lines.join("\n").parse()?)
}

impl From<Facts> for Attempt {
    fn from(facts: Facts) -> Self {
        let Facts { action, target, redeemer, now, revoked, used, holding, head_is_current } =
            facts;
        let target = match target {
            Target::Digest(digest) => digest,
            Target::Command { dir, argv } => command_target(dir.as_bytes(), &argv),
        };
        Self { action, target, redeemer, now, revoked, used, holding, head_is_current }
    }
}
