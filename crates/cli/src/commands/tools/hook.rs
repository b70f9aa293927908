//! `holo hook`: handles the hooks that coding agents run.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use clap::{Args, Subcommand};
use holo_clients::Client;
use holo_clients::hook::{self, Call, Guarded, Reply};
use holo_codes::ErrorCode;
use holo_ledger::Ledger;
use holo_ledger::authority::Config;

use super::background_sync;
use crate::clients::client_name;
use crate::config::config_dir;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::output::print_json;

/// Well within the timeout that setup gives a hook, after which a client would run the command.
const REDEEM_TIMEOUT: Duration = Duration::from_secs(20);

/// Someone is waiting for a hook, so it does not wait out a long import.
const LOCK_LIMIT: Duration = Duration::from_secs(5);

/// The same for claims that can as well be offered the next time.
const OFFER_LOCK_LIMIT: Duration = Duration::from_millis(500);

/// Handle a coding agent's hook; `holo setup` installs these
///
/// A hook reads the client's JSON on standard input and replies in the client's format. It exits 0
/// whatever the state of the store.
#[derive(Args)]
pub(crate) struct Hook {
    #[command(subcommand)]
    event: Event,
    /// Then start `holo sync` in the background: at each start, and once a minute after edits
    #[arg(long, global = true)]
    sync: bool,
    /// The client whose settings run this hook [default: told from its input]
    #[arg(long, global = true, value_parser = client_name())]
    client: Option<Client>,
}

#[derive(Subcommand)]
enum Event {
    /// Print the packet, within the client's limit
    SessionStart {
        /// Say nothing where there is no store
        #[arg(long)]
        no_hint: bool,
    },
    /// Add the few claims that bear on the user's prompt, once each
    Prompt,
    /// Add the claims about a file that was just read, once each
    PostRead,
    /// Name the claims and the lines of instruction files that an edit outdated, once each
    PostEdit,
    /// Deny a guarded command unless it has a permit; `holo guard add` installs this
    PreToolUse,
}

impl Hook {
    #[expect(clippy::unnecessary_wraps, reason = "it runs like any other command, and never fails")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let call = match (&self.event, call()) {
            (Event::PreToolUse, call) => return Ok(gate(context, call, self.client)),
            (_, Ok(call)) => call,
            (_, Err(error)) => {
                let _ = writeln!(io::stderr(), "holo: ignoring the hook's input: {error}");
                Call::default()
            }
        };
        let call = call.with_caller(self.client);
        let mut ledger = ledger(context, &call);
        if matches!(self.event, Event::Prompt | Event::PostRead) {
            ledger =
                ledger.map(|found| found.map(|ledger| ledger.with_lock_limit(OFFER_LOCK_LIMIT)));
        }
        let reply = match (&self.event, &ledger) {
            (Event::SessionStart { .. }, Ok(Some(ledger)))
                if hook::is_duplicate_start(ledger, &call) =>
            {
                None
            }
            (Event::SessionStart { .. }, Ok(Some(ledger))) => hook::session_start(ledger, &call),
            (Event::SessionStart { no_hint }, Ok(None)) => {
                (!no_hint && !call.is_from_plugin()).then(|| Reply::no_store(&call))
            }
            (Event::SessionStart { .. }, Err(failure)) => {
                Some(Reply::unavailable(&call, &failure.message))
            }
            (Event::Prompt, Ok(Some(ledger))) => hook::prompt(ledger, &call),
            (Event::PostRead, Ok(Some(ledger))) => hook::post_read(ledger, &call),
            (Event::PostEdit, Ok(Some(ledger))) => hook::post_edit(ledger, &call),
            // The start of the session said so, and once is enough.
            (Event::Prompt | Event::PostRead | Event::PostEdit | Event::PreToolUse, _) => None,
        };
        // A client that has stopped listening is no reason to fail its turn.
        let _ = reply.iter().try_for_each(print_json);
        // Only now, so that the reply never waits for the sync's lock.
        if let (true, Ok(ledger)) = (self.sync, ledger)
            && let Some(dir) = self.due_a_sync(ledger.as_ref(), &places(context, &call)[0])
        {
            // A later hook tries again.
            let _ = background_sync::start_sync(context, &dir);
        }
        Ok(ExitCode::SUCCESS)
    }

    fn due_a_sync(&self, ledger: Option<&Ledger>, here: &Path) -> Option<PathBuf> {
        let is_start = matches!(self.event, Event::SessionStart { .. });
        match ledger {
            Some(ledger) => (background_sync::take_turn(ledger) || is_start)
                .then(|| ledger.workspace().root().into()),
            // A fresh clone gets its store this way; a project that merely has the user's hooks, not.
            None => {
                matches!(self.event, Event::SessionStart { no_hint: false }).then(|| here.into())
            }
        }
    }
}

fn call() -> serde_json::Result<Call> {
    if io::stdin().is_terminal() { Ok(Call::default()) } else { Call::read(io::stdin().lock()) }
}

/// Clients let a command through when its hook fails, so every failure here becomes a denial.
fn gate(context: &Context, call: serde_json::Result<Call>, client: Option<Client>) -> ExitCode {
    let call = call.map(|call| call.with_caller(client));
    let patterns = config_dir().map_or(Ok(Vec::new()), |dir| Config::at(dir).guarded_commands());
    let denial = match (call, patterns) {
        (_, Ok(patterns)) if patterns.is_empty() => None,
        (Ok(call), Ok(patterns)) => {
            Guarded::find(&call, &patterns).and_then(|guarded| redeem_in_time(context, &guarded))
        }
        (Ok(call), Err(error)) => {
            call.command().map(|_| Reply::cannot_tell(&call, &error.to_string()))
        }
        (Err(error), _) => {
            let call = Call::default().with_caller(client);
            Some(Reply::cannot_tell(&call, &format!("bad input: {error}")))
        }
    };
    ExitCode::from(denial.as_ref().map_or(0, deny))
}

fn redeem_in_time(context: &Context, guarded: &Guarded<'_>) -> Option<Reply> {
    let (sender, outcome) = mpsc::channel();
    thread::scope(|scope| {
        let open = |dir: &Path| open(context, dir).map_err(|failure| failure.message);
        let redeem = move || drop(sender.send(guarded.redeem(open).err()));
        let _ = thread::Builder::new().spawn_scoped(scope, redeem);
        outcome.recv_timeout(REDEEM_TIMEOUT).unwrap_or_else(|_| {
            // The thread is stuck or has panicked, and the scope would wait or panic with it.
            process::exit(deny(&guarded.denial("the store did not answer")).into())
        })
    })
}

/// Prints the denial, and gives the exit status. With no way to print, 2 denies as well.
fn deny(denial: &Reply) -> u8 {
    print_json(denial).map_or(2, |()| 0)
}

/// The first store among the places the client works in.
fn ledger(context: &Context, call: &Call) -> Result<Option<Ledger>, Failure> {
    let mut ledgers = places(context, call).into_iter().map(|dir| open(context, &dir));
    ledgers
        .find(|opened| !opened.as_ref().is_err_and(|failure| failure.code == ErrorCode::NoStore))
        .transpose()
}

fn open(context: &Context, dir: &Path) -> Result<Ledger, Failure> {
    Ok(context.ledger_in(dir)?.with_lock_limit(LOCK_LIMIT))
}

/// Never empty. The agent's own directory comes before the project's, because it may have moved to
/// another worktree.
fn places(context: &Context, call: &Call) -> Vec<PathBuf> {
    let project = env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let dirs = call.dirs().map(Path::to_owned).chain(project);
    let dirs: Vec<_> = dirs.filter(|dir| dir.is_dir()).collect();
    if context.dir_was_given || dirs.is_empty() { vec![".".into()] } else { dirs }
}
