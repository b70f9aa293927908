//! The commands that coding agents run by themselves.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use holo_clients::hook::{self, Call, Reply};
use holo_ledger::Ledger;

use crate::context::{Context, Outcome, print_json};
use crate::failure::Failure;

/// Answer a coding agent's hook; `holo setup` installs these
///
/// A hook reads the client's JSON on standard input and replies in the client's format. It exits 0
/// whatever the state of the store.
#[derive(Args)]
pub(crate) struct Hook {
    #[command(subcommand)]
    event: Event,
}

#[derive(Subcommand)]
enum Event {
    /// Print the packet, within the client's limit
    SessionStart {
        /// Say nothing where there is no store
        #[arg(long)]
        no_hint: bool,
    },
    /// Name the claims that an edit made stale, once each
    PostEdit,
}

impl Hook {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let call = call();
        let reply = match (self.event, ledger(context, &call)) {
            (Event::SessionStart { .. }, Ok(Some(ledger))) => {
                Some(hook::session_start(&ledger, &call))
            }
            (Event::SessionStart { no_hint }, Ok(None)) => {
                (!no_hint).then(|| Reply::no_store(&call))
            }
            (Event::SessionStart { .. }, Err(failure)) => {
                Some(Reply::unavailable(&call, &failure.message))
            }
            (Event::PostEdit, Ok(Some(ledger))) => hook::post_edit(&ledger, &call),
            // The start of the session said so, and once is enough.
            (Event::PostEdit, Ok(None) | Err(_)) => None,
        };
        reply.iter().try_for_each(print_json)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn call() -> Call {
    if io::stdin().is_terminal() {
        return Call::default();
    }
    Call::read(io::stdin().lock()).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "holo: ignoring the hook's input: {error}");
        Call::default()
    })
}

/// The first store among the places the client works in. The agent's own directory comes before
/// the project's, because it may have moved to another worktree.
fn ledger(context: &Context, call: &Call) -> Result<Option<Ledger>, Failure> {
    let project = env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let mut dirs: Vec<_> = call.dirs().chain(project.as_deref()).filter(|it| it.is_dir()).collect();
    if context.dir_was_given || dirs.is_empty() {
        dirs = vec![Path::new(".")];
    }
    let mut ledgers = dirs.into_iter().map(|dir| context.ledger_in(dir));
    ledgers.find(|it| !it.as_ref().is_err_and(|failure| failure.code == "no_store")).transpose()
}
