//! What every command needs: where it is, which store it uses, and how to reply.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use etcetera::BaseStrategy;
use holo_ledger::{Ledger, Store, Workspace};
use serde::Serialize;

use crate::args::Global;
use crate::failure::Failure;
use crate::progress::Bar;

/// Variables that coding agents set for the commands they run, and the name to record for each.
const CLIENTS: [(&str, &str); 3] =
    [("CLAUDECODE", "claude-code"), ("CODEX_SANDBOX", "codex"), ("CURSOR_AGENT", "cursor")];

/// How a command ends.
pub(crate) type Outcome = Result<ExitCode, Failure>;

pub(crate) struct Context {
    pub(crate) json: bool,
    /// The store that was named, if any.
    pub(crate) store: Option<PathBuf>,
    /// Whether `-C` chose the directory.
    pub(crate) dir_was_given: bool,
    pub(crate) progress: Arc<Bar>,
}

impl Context {
    /// Moves to the directory that `-C` names.
    pub(crate) fn enter(Global { json, dir, store }: Global) -> Result<Self, Failure> {
        if let Some(dir) = &dir {
            env::set_current_dir(dir).map_err(|error| Failure::unreadable(dir, &error))?;
        }
        let store = store.or_else(|| variable("HOLO_STORE").map(PathBuf::from));
        if store.as_ref().is_some_and(|store| store.to_string_lossy().contains("://")) {
            return Err(Failure::bad_input("usage", "the store must be a directory, not a URL"));
        }
        Ok(Self { json, store, dir_was_given: dir.is_some(), progress: Arc::default() })
    }

    pub(crate) fn ledger(&self) -> Result<Ledger, Failure> {
        self.ledger_in(Path::new("."))
    }

    /// The ledger as seen from the workspace that contains `dir`.
    pub(crate) fn ledger_in(&self, dir: &Path) -> Result<Ledger, Failure> {
        Ok(self.equip(Ledger::open(workspace(dir)?, self.store.as_deref())?))
    }

    pub(crate) fn create_ledger(&self) -> Result<Ledger, Failure> {
        Ok(self.equip(Ledger::create(workspace(Path::new("."))?, self.store.as_deref())?))
    }

    /// Another store than our own, named by its directory or its URL.
    #[expect(dead_code, reason = "sync is about to use it")]
    pub(crate) fn other_store(&self, place: &str) -> Result<Store, Failure> {
        let store = Store::open(Path::new(place)).map_err(holo_ledger::Error::from)?;
        Ok(store.with_progress(self.progress.clone()))
    }

    /// Whether there is a person to put a question to.
    pub(crate) fn is_interactive(&self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Prints `value` as JSON, or else what `text` makes of it, and succeeds.
    pub(crate) fn reply<T: Serialize>(
        &self,
        value: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Outcome {
        self.verdict(true, value, text)
    }

    /// The same for a check, which exits 1 unless it `passed`.
    pub(crate) fn verdict<T: Serialize>(
        &self,
        passed: bool,
        value: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Outcome {
        if self.json { print_json(value) } else { print(&text(value)) }?;
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn equip(&self, ledger: Ledger) -> Ledger {
        let detected =
            || CLIENTS.iter().find_map(|(name, client)| variable(name).and(Some(*client)));
        let named = variable("HOLO_CLIENT").map(|name| name.to_string_lossy().into_owned());
        let ledger = ledger.with_progress(self.progress.clone());
        named
            .or_else(|| detected().map(str::to_owned))
            .into_iter()
            .fold(ledger, Ledger::with_client)
    }
}

/// The workspace that contains `dir`, with the user's configuration.
pub(crate) fn workspace(dir: &Path) -> Result<Workspace, Failure> {
    Ok(config_dir().into_iter().fold(Workspace::discover(dir)?, Workspace::with_config))
}

/// Where allowed commands are kept: with the user, never in a workspace or a store.
pub(crate) fn config_dir() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("holo"));
    variable("HOLO_CONFIG_DIR").map(PathBuf::from).or_else(usual)
}

/// Writes to standard output, dropping the colours unless it is a terminal.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    delivered(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    delivered(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// A reader that has seen enough, such as `head`, is no failure.
fn delivered(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::environment("io", format!("cannot write the reply: {error}")))
        }
        _ => Ok(()),
    }
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
