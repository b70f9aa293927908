//! `holo --file CHAIN`: holosim's own command line, on one of its chain files.

mod append;
mod doctor;
mod serve;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use holo_codes::ErrorCode;
use holo_holosim::chain::{self, Chain};
use holo_holosim::json::{Escape, Value};
use holo_text::plain::line;
use jiff::Timestamp;

use crate::context::{Context, Global, Outcome};
use crate::failure::Failure;
use crate::holosim::{open_chain, print_document};
use crate::output::{print, tell};
use crate::render::counted;
use crate::replies::EntryCount;

/// holo's own commands that may follow `--file`, as they do in holosim.
pub(crate) const SHARED: [&str; 13] = [
    "benchmark",
    "check-spines",
    "demo",
    "fixed-point",
    "head",
    "idx",
    "idx-check",
    "index",
    "local-converge",
    "lucidity",
    "resume",
    "spine",
    "test",
];

/// Work on a holosim chain file, with holosim's flags, JSON and exit codes.
#[derive(Parser)]
#[command(name = "holo", version, max_term_width = 100)]
#[command(after_help = format!("These may also follow --file: {}.", SHARED.join(", ")))]
pub(crate) struct ChainCli {
    #[command(flatten)]
    pub(crate) global: Global,
    #[command(subcommand)]
    pub(crate) command: ChainCommand,
}

#[derive(Subcommand)]
pub(crate) enum ChainCommand {
    /// Check every hash and link
    Verify,
    /// Show the chain's size and age
    Health,
    /// List the entries that are more than 90 days old
    Review,
    /// Show entries as they are stored, without applying corrections
    Replay(Replay),
    /// Show the effective state and the claim index
    State,
    /// Add an entry
    Append(append::Append),
    /// Show the chain's identity, health and verification
    ServiceStatus,
    /// Show the chain's identity, health and latest entry
    OperatorSummary,
    /// Serve holosim's read-only routes on this machine
    Serve(serve::Serve),
    /// Say what is wrong or suspect in the chain
    Doctor,
    /// Copy the entries that verify to a new file
    Recover {
        /// The file to create
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Replay {
    /// The entries whose text contains this, oldest first
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// The most that a search shows
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: i64,
    /// A short row for every entry
    #[arg(long)]
    timeline: bool,
    /// The last N entries
    #[arg(long, value_name = "N")]
    last: Option<i64>,
}

impl ChainCommand {
    pub(crate) fn run(self, context: &Context, path: &Path) -> Outcome {
        let (file, now) = (path.display().to_string(), Timestamp::now());
        let outcome = match self {
            // holosim leaves standard output empty when these two fail.
            Self::Health => return show(path, |chain| Ok(chain.health(now))),
            Self::Review => return review(context, &open_chain(path)?.review(now)),
            Self::Doctor => return doctor::run(context, path),
            Self::Serve(serve) => return serve.run(context, path),
            Self::Recover { out } => return recover(context, path, &out),
            Self::Verify => show(path, |chain| Ok(chain.verification(&file))),
            Self::Replay(replay) => show(path, |chain| replay.of(chain, &file)),
            Self::State => show(path, |chain| Ok(chain.lineage()?.state())),
            Self::ServiceStatus => show(path, |chain| Ok(chain.service_status(&file, now))),
            Self::OperatorSummary => show(path, |chain| Ok(chain.operator_summary(&file, now))),
            Self::Append(append) => append.run(path, now),
        };
        outcome.or_else(|failure| fail(context, failure))
    }
}

impl Replay {
    fn of(self, chain: &Chain, file: &str) -> Result<Value, chain::Error> {
        let count = |given: i64| usize::try_from(given).unwrap_or(0);
        match (self.search.filter(|query| !query.is_empty()), self.timeline, self.last) {
            (Some(query), ..) => chain.search(&query, count(self.limit)),
            (None, true, _) => Ok(chain.timeline(usize::MAX)),
            (None, false, Some(last)) => Ok(chain.last(count(last))),
            (None, false, None) => Ok(chain.verification(file)),
        }
    }
}

fn show(path: &Path, view: impl FnOnce(&Chain) -> Result<Value, chain::Error>) -> Outcome {
    print_document(&view(&open_chain(path)?)?, Escape::Ascii)?;
    Ok(ExitCode::SUCCESS)
}

fn review(context: &Context, rows: &Value) -> Outcome {
    if rows.as_array().is_some_and(<[_]>::is_empty) && !context.json {
        print("No entries are old enough to need review.\n")?;
    } else {
        print_document(rows, Escape::Ascii)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn recover(context: &Context, path: &Path, out: &Path) -> Outcome {
    let entries = chain::recover(path, out)?;
    context.reply(&EntryCount { entries: entries as u64 }, |_| {
        format!("copied {}; the chain was left as it was\n", counted(entries, "entry", "entries"))
    })
}

/// holosim's failure: one marked line on standard output, and exit 1. A missing chain, which
/// holosim lets pass, is bad input like any other missing file.
fn fail(context: &Context, failure: Failure) -> Outcome {
    if context.json || failure.code == ErrorCode::UnreadableInput {
        return Err(failure);
    }
    print(&format!("❌ {}\n", line(&failure.message)))?;
    tell(&failure.text());
    Ok(ExitCode::FAILURE)
}
