//! Commands that record and revise claims.

use std::path::PathBuf;

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::proposal::Backed;
use holo_ledger::{Ledger, Scope, Shown, SummaryFault, Written};
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{BackingArgs, CorrectionArgs, CredentialArgs, GroundsArgs};
use crate::input::not_a_flag;
use crate::render::{YELLOW, cited_unasked, hint, note, notes, written};
use crate::replies::CheckStatus;
use crate::{input, render};

/// Record a claim, with the evidence it rests on
///
/// The files, definitions, scripts, variables, versions and values that the text names are cited
/// by themselves. A claim that is already live is not written again, and one that was corrected
/// away is refused. One that rests on a file that git ignores is private.
#[derive(Args)]
#[command(visible_alias = "append")]
pub(crate) struct Remember {
    /// What is believed; `-` reads standard input
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: String,
    /// File it under these labels, such as api/auth
    #[arg(long)]
    scope: Option<Scope>,
    /// Record it although it was corrected away or retracted before
    #[arg(long)]
    again: bool,
    /// Keep it on this copy: sync, export and handoffs leave it out
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: GroundsArgs,
    #[command(flatten)]
    backing: BackingArgs,
}

/// Replace a claim's text, keeping the old version
///
/// Evidence that is not given is taken afresh from the old version.
#[derive(Args)]
pub(crate) struct Correct {
    #[command(flatten)]
    correction: CorrectionArgs,
    #[command(flatten)]
    backing: BackingArgs,
}

/// Say that a claim is still right, and bind it to today's evidence
#[derive(Args)]
pub(crate) struct Confirm {
    /// The current versions
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: GroundsArgs,
    #[command(flatten)]
    backing: BackingArgs,
}

/// Withdraw a claim, keeping its text in the history
///
/// A stale claim goes on applying on the branches that the change has not reached.
#[derive(Args)]
pub(crate) struct Retract {
    /// The current version
    id: String,
    /// Why it is withdrawn
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    /// It was mistaken, not outdated: withdraw it on every branch
    ///
    /// This is assumed unless it is stale.
    #[arg(long)]
    wrong: bool,
    /// Another side of the conflict, to be withdrawn with it
    #[arg(long, value_name = "ID")]
    also: Vec<String>,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    backing: BackingArgs,
}

/// Record that two claims disagree
///
/// Both are conflicted until one is corrected or retracted.
#[derive(Args)]
pub(crate) struct Contradict {
    /// One claim
    #[arg(required_unless_present = "check")]
    a: Option<String>,
    /// The other
    #[arg(required_unless_present = "check")]
    b: Option<String>,
    /// How they disagree
    #[arg(long, allow_hyphen_values = true, default_value = "they cannot both be true")]
    reason: String,
    /// Instead, exit 1 if this JSON summary or packet drops or rewrites an open contradiction
    #[arg(long, value_name = "FILE", conflicts_with_all = ["a", "b"])]
    check: Option<PathBuf>,
}

/// Put a claim first in every packet
#[derive(Args)]
pub(crate) struct Pin {
    /// Any version of the claim
    id: String,
    /// Unpin it
    #[arg(long)]
    remove: bool,
}

/// Destroy the text of every version of a claim, for good
///
/// Ids, lineage and the reason remain, and the ledger still verifies. It also takes the id of a
/// question, a handoff or a proposed claim. Backups of the store keep the text until they are replaced.
#[derive(Args)]
pub(crate) struct Erase {
    /// Any version of the claim
    id: String,
    /// Why; this is kept
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    /// Do it; there is no way back
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    backing: BackingArgs,
}

#[derive(Serialize)]
struct Erased {
    #[serde(flatten)]
    shown: Shown,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

const GUESSABLE: &str = "holo 0.1.0 imported this, and left a digest of the text in a header that \
    cannot be changed. It confirms an exact guess, so treat a short secret in it as disclosed";

#[derive(Serialize)]
struct SummaryCheck<'a> {
    problems: &'a [SummaryFault],
    status: CheckStatus,
}

impl Remember {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let mut request = holo_ledger::Remember::new(input::text(self.text)?);
        (request.scope, request.again) = (self.scope, self.again);
        request.private = self.private;
        request.grounds = self.grounds.into_grounds()?;
        let remembered = self.backing.behind(&ledger)?.remember(&request);
        context.reply(&remembered?, |reply| {
            let mut text = render::claim(&reply.claim) + &cited_unasked(&reply.auto_cited);
            text += &notes(&reply.warnings);
            if reply.duplicate && reply.warnings.is_empty() {
                text += &note("it is already remembered; nothing was written");
            }
            if !reply.similar.is_empty() {
                text += "similar:\n";
                text.extend(reply.similar.iter().map(render::row));
                text += &hint(
                    "if this replaces one of them, `holo correct` keeps the two as one claim",
                );
            }
            text
        })
    }
}

impl Correct {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (ledger, id, request) = self.correction.prepare(context)?;
        let corrected = self.backing.behind(&ledger)?.correct(&id, &request);
        context.reply(&corrected?, written)
    }
}

impl Confirm {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let grounds = self.grounds.into_grounds()?;
        let confirmed = self.backing.behind(&ledger)?.confirm(&self.ids, &grounds);
        reply_several(context, &confirmed?)
    }
}

impl Retract {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let retract = if self.wrong { Backed::retract_as_wrong } else { Backed::retract };
        let retracted = retract(&self.backing.behind(&ledger)?, &self.id, &self.reason, &self.also);
        context.reply(&retracted?, written)
    }
}

impl Contradict {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let Some(summary) = self.check else {
            let ids = [&self.a, &self.b].map(|id| id.as_deref().unwrap_or_default());
            return reply_several(context, &ledger.contradict(ids, &self.reason)?);
        };
        let faults = ledger.check_summary(&input::document(&summary)?)?;
        let status = if faults.is_empty() { CheckStatus::Ok } else { CheckStatus::Broken };
        context.verdict(faults.is_empty(), &SummaryCheck { problems: &faults, status }, |_| {
            let describe = |fault: &SummaryFault| match fault {
                SummaryFault::Omitted(id) => format!("it leaves out contradiction {id:.8}\n"),
                SummaryFault::Rewritten(id) => format!("it rewrites contradiction {id:.8}\n"),
            };
            render::list(&faults, describe, "it keeps every open contradiction")
        })
    }
}

impl Pin {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.reply(&context.ledger()?.pin(&self.id, !self.remove)?, written)
    }
}

impl Erase {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        if !self.yes {
            return Err(Failure::usage("erasing cannot be undone, so it needs --yes").with_hint(
                "`holo show` lists what would go; `holo retract` withdraws it and keeps the text",
            ));
        }
        let guessable = ledger.upkeep().stays_guessable(&self.id)?.then(|| GUESSABLE.to_owned());
        let shown = self.backing.behind(&ledger)?.erase(&self.id, &self.reason)?;
        let erased = Erased { shown, warnings: guessable.into_iter().collect() };
        context.reply(&erased, |Erased { shown, warnings }| {
            let text = match shown {
                // A bare entry has no status to show that anything happened.
                Shown::Entry(entry) => {
                    format!("{YELLOW}{:.8}{YELLOW:#} erased      (no text)\n", entry.id)
                        + &render::details([format!("erased: {}", self.reason)])
                }
                _ => render::shown(shown),
            };
            text + &notes(warnings)
        })
    }
}

/// Scripts get the first claim as usual, and all of them under `claims`.
fn reply_several(context: &Context, claims: &[Written]) -> Outcome {
    #[derive(Serialize)]
    struct WrittenClaims<'a> {
        #[serde(flatten)]
        first: Option<&'a Written>,
        claims: &'a [Written],
    }
    context.reply(&WrittenClaims { first: claims.first(), claims }, |_| {
        claims.iter().map(written).collect()
    })
}
