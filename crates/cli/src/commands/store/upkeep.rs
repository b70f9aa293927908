//! `holo init`, `verify`, `health` and `repair`: create and look after the store.
#![expect(clippy::unused_self, reason = "a command without arguments runs like any other")]

use std::path::PathBuf;

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::{ProblemView, Upkeep, Verified};
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{self, GREEN, RED, counted, hint, ids, notes};

/// A terminal gets this many problems; `--json` has them all.
const PROBLEMS_SHOWN: usize = 20;

/// Create the memory store for this repository or folder
///
/// In a git repository it lives in git's own directory, so every branch and worktree shares it and
/// `git status` stays clean. Elsewhere it is .holo/.
#[derive(Args)]
pub(crate) struct Init;

/// Check every byte and link of the ledger
#[derive(Args)]
pub(crate) struct Verify {
    /// Also check that everything this seal covers is still here
    #[arg(long, value_name = "FILE")]
    seal: Option<PathBuf>,
}

/// Count the ledger's entries, and its claims by status
#[derive(Args)]
pub(crate) struct Health;

/// Repair a damaged ledger from other copies of it
///
/// Damaged lines are moved aside, and never deleted. holo fetches the entries again from each
/// remote that it has synced with, and records those it cannot find as lost. Claims that a lost
/// entry may have changed become unknown until they are confirmed or corrected.
#[derive(Args)]
pub(crate) struct Repair {
    /// Another copy of the store, such as a backup, to restore entries from
    #[arg(long, value_name = "STORE")]
    from: Option<PathBuf>,
    /// Record the loss now, even if a remote that may have the entries cannot be reached
    #[arg(long)]
    accept_loss: bool,
}

#[derive(Serialize)]
struct StoreLocation<'a> {
    created: bool,
    store: &'a str,
}

impl Init {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        // Opening a database asks it nothing; asking for its log's name finds out if it has one.
        let created = !context.ledger().is_ok_and(|ledger| ledger.store().mirrored().is_ok());
        let store = context.create_ledger()?.store().location();
        context.reply(&StoreLocation { created, store: &store }, |_| {
            let verb = if created { "created" } else { "there already is" };
            format!("{verb} a store in {}\n", line(&store))
        })
    }
}

impl Verify {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let Some(path) = self.seal else {
            let verified = ledger.verify()?;
            return context.verdict(verified.is_ok(), &verified, verification);
        };
        let (name, seal) =
            (path.display().to_string(), holo_text::as_utf8(input::document(&path)?));
        let sealed = ledger.permits().verify_sealed(&name, &seal)?;
        context.verdict(sealed.verified.is_ok(), &sealed, |sealed| {
            let vouched =
                sealed.seal.iter().zip(&sealed.signer).filter(|_| sealed.verified.is_ok());
            let vouched = vouched.map(|(seal, key)| {
                let signer = line(format!("{} {}", key.id(), key.comment()).trim_end());
                format!("sealed up to {} at {:.0} by {signer}\n", ids(&seal.head), seal.time)
            });
            [verification(&sealed.verified)].into_iter().chain(vouched).collect()
        })
    }
}

impl Health {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.reply(&context.ledger()?.health()?, |health| {
            let mut rows = vec![
                ("store", line(&health.store)),
                (
                    "entries",
                    format!("{} ({})", health.entries, indicatif::HumanBytes(health.bytes)),
                ),
                ("head", ids(&health.head)),
                ("claims", render::claim_counts(health)),
                ("corrections", health.corrections.to_string()),
                ("questions", format!("{} open", health.open_questions)),
            ];
            if health.newer_entries > 0 {
                rows.push(("newer", format!("{} entries need a newer holo", health.newer_entries)));
            }
            if health.set_aside > 0 {
                rows.push(("set aside", counted(health.set_aside, "file", "files")));
            }
            rows.iter().map(|(name, value)| format!("{name:<12}{value}") + "\n").collect()
        })
    }
}

impl Repair {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let from = self.from.map(|place| context.other_store(&place, false)).transpose()?;
        let ledger = context.ledger()?;
        let repair = if self.accept_loss { Upkeep::repair_accepting_loss } else { Upkeep::repair };
        let repaired = repair(&ledger.upkeep(), from.as_ref()).map_err(Failure::from);
        let repaired = repaired.map_err(|failure| match failure.code {
            ErrorCode::RemoteUnreachable => failure.with_hint(
                "repair again once it answers, or name a copy with --from; \
                 --accept-loss goes on without it, and a later sync refills what it has",
            ),
            _ => failure,
        })?;
        context.reply(&repaired, |repair| {
            let mut text = problems(&repair.problems);
            text.extend(repair.set_aside.iter().map(|path| format!("set aside {}\n", line(path))));
            text += &notes(&repair.warnings);
            if repair.problems.is_empty() && repair.refilled == 0 {
                return text + "the ledger is intact; the index was rebuilt\n";
            }
            let (refilled, lost) = (repair.refilled, repair.lost.len());
            text.extend([format!("repaired: {refilled} refilled, {lost} recorded as lost\n")]);
            let advice = "`holo review` lists the claims this touched; `holo repair --from BACKUP` can still restore them";
            text.extend((lost > 0).then(|| hint(advice)));
            text
        })
    }
}

fn verification(verified: &Verified) -> String {
    let (entries, notes) =
        (counted(verified.entries, "entry", "entries"), notes(&verified.warnings));
    if verified.is_ok() {
        return format!("{GREEN}ok{GREEN:#}: {entries}, head {}\n{notes}", ids(&verified.head));
    }
    let count = counted(verified.problems.len(), "problem", "problems");
    let advice = match verified.problems.first().map(|problem| (problem.code, problem.line)) {
        Some((ErrorCode::SealMismatch, _)) => {
            "sync, if it was sealed elsewhere; otherwise history was rewritten or cut"
        }
        Some((ErrorCode::UnknownKey, _)) => {
            "if you know the signer, `holo trust add` their public key"
        }
        Some((_, 0)) => "use the file exactly as `holo seal` wrote it",
        _ => {
            "`holo repair` moves the damage aside, and restores the entries from a remote or `--from BACKUP`"
        }
    };
    format!("{RED}broken{RED:#}: {count}\n{}{notes}", problems(&verified.problems)) + &hint(advice)
}

fn problems(problems: &[ProblemView]) -> String {
    let show = |problem: &ProblemView| match problem.line {
        0 => line(&format!("{}: {}", problem.file, problem.message)) + "\n",
        at => line(&format!("{}:{at}: {}", problem.file, problem.message)) + "\n",
    };
    let more =
        problems.get(PROBLEMS_SHOWN + 1..).map(|rest| format!("and {} more\n", rest.len() + 1));
    problems.iter().take(PROBLEMS_SHOWN).map(show).chain(more).collect()
}
