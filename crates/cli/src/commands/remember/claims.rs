//! Commands that record and revise claims.

use std::path::PathBuf;

use clap::Args;
use holo_ledger::proposal::Backed;
use holo_ledger::{Scope, Shown, SummaryFault, Written};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ApprovalArgs, CorrectionArgs, CredentialArgs, EvidenceArgs};
use crate::input::{self, not_a_flag};
use crate::render::{self, YELLOW, auto_cited, hint, note, notes, written};
use crate::replies::CheckStatus;

/// Record a claim, and cite the evidence for it
///
/// holo automatically cites the files, definitions, scripts, variables, versions and values that
/// the text names. A claim that is already recorded is not written again, and one that was
/// corrected before is refused. A claim that cites a file that git ignores is private.
#[derive(Args)]
#[command(visible_alias = "append")]
pub(crate) struct Remember {
    /// The claim; `-` reads standard input
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: String,
    /// File it under these labels, such as api/auth
    #[arg(long)]
    scope: Option<Scope>,
    /// Record it even though it was corrected or retracted before
    #[arg(long)]
    again: bool,
    /// Keep it in this copy of the store: sync, export and handoffs leave it out
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: EvidenceArgs,
    #[command(flatten)]
    backing: ApprovalArgs,
}

/// Correct a claim; the old version stays in its history
///
/// Unless you cite other evidence, holo reads the old version's evidence again and cites that.
#[derive(Args)]
pub(crate) struct Correct {
    #[command(flatten)]
    correction: CorrectionArgs,
    #[command(flatten)]
    backing: ApprovalArgs,
}

/// Mark a claim as still true
#[derive(Args)]
pub(crate) struct Confirm {
    /// The id of each claim's current version
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: EvidenceArgs,
    #[command(flatten)]
    backing: ApprovalArgs,
}

/// Withdraw a claim, keeping its text in the history
///
/// If the claim is stale, it still applies on branches where its evidence has not changed.
#[derive(Args)]
pub(crate) struct Retract {
    /// The id of the claim's current version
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
    backing: ApprovalArgs,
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

/// Put a claim first in what `holo resume` prints
#[derive(Args)]
pub(crate) struct Pin {
    /// The id of any version of the claim
    id: String,
    /// Unpin it
    #[arg(long)]
    remove: bool,
}

/// Permanently delete the text of every version of a claim
///
/// Its ids, their order and the reason remain, and the ledger still verifies. It also takes the id
/// of a question, a handoff or a proposed claim. Backups of the store keep the text until they are
/// replaced.
#[derive(Args)]
pub(crate) struct Erase {
    /// The id of any version of the claim
    id: String,
    /// Why; this is kept
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    /// Confirm the erasure, which cannot be undone
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    backing: ApprovalArgs,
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
            let mut text = render::claim(&reply.claim) + &auto_cited(&reply.auto_cited);
            text += &notes(&reply.warnings);
            if reply.duplicate && reply.warnings.is_empty() {
                text += &note("it is already remembered; nothing was written");
            }
            if !reply.similar.is_empty() {
                text += "similar:\n";
                text.extend(reply.similar.iter().map(render::row));
                text += &hint(
                    "if this repeats or contradicts one of them, `holo correct` keeps the two as one claim",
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
