//! The context that every command runs in: the global options, the store they name, and how to reply.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use holo_codes::ErrorCode;
use holo_host::{Location, workspace};
use holo_ledger::{Error, Ledger};
use holo_postgres::Database;
use holo_store::Store;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{print, print_json};
use crate::progress::Bar;

/// How a command ends.
pub(crate) type Outcome = Result<ExitCode, Failure>;

pub(crate) struct Context {
    pub(crate) json: bool,
    location: Location,
    /// The holosim chain that `--file` named.
    pub(crate) chain: Option<PathBuf>,
    /// Whether `-C` chose the directory.
    pub(crate) dir_was_given: bool,
    pub(crate) progress: Arc<Bar>,
}

impl Context {
    /// Moves to the directory that `-C` names.
    pub(crate) fn enter(Global { json, dir, store, chain }: Global) -> Result<Self, Failure> {
        if let Some(dir) = &dir {
            env::set_current_dir(dir).map_err(|error| Failure::unreadable(dir, &error))?;
        }
        let location = Location::new(store);
        Ok(Self { json, location, chain, dir_was_given: dir.is_some(), progress: Arc::default() })
    }

    pub(crate) fn ledger(&self) -> Result<Ledger, Failure> {
        self.ledger_in(Path::new("."))
    }

    /// The ledger as the page sees it, which has no current directory: paths start at the root.
    pub(crate) fn ledger_at_root(&self) -> Result<Ledger, Failure> {
        self.ledger_in(workspace(Path::new("."))?.root())
    }

    /// The ledger, or `None` if there is no store.
    pub(crate) fn optional_ledger(&self) -> Result<Option<Ledger>, Failure> {
        match self.ledger() {
            Err(failure) if failure.code == ErrorCode::NoStore => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// The ledger as seen from the workspace that contains `dir`.
    pub(crate) fn ledger_in(&self, dir: &Path) -> Result<Ledger, Failure> {
        // Whoever names a chain does not mean whatever store happens to be here.
        if self.chain.is_some() {
            return Err(needs_store());
        }
        Ok(self.location.open(dir)?.with_progress(self.progress.clone()))
    }

    pub(crate) fn create_ledger(&self) -> Result<Ledger, Failure> {
        Ok(self.location.create(Path::new("."))?.with_progress(self.progress.clone()))
    }

    /// Whether `--store` or `HOLO_STORE` says where the store is.
    pub(crate) fn names_a_store(&self) -> bool {
        self.location != Location::Own
    }

    /// The directory of the store that was named, if one was.
    pub(crate) fn store_dir(&self) -> Option<&Path> {
        self.location.directory()
    }

    /// The database that was named, if one was.
    pub(crate) fn database(&self) -> Result<Option<Database>, Failure> {
        Ok(self.location.database()?)
    }

    /// The store in that database.
    pub(crate) fn database_store(&self) -> Result<Option<Store>, Failure> {
        Ok(self.location.open_database()?)
    }

    /// Another store than our own, named by its directory or its URL. `create` gives an empty
    /// database its table.
    pub(crate) fn other_store(&self, place: &Path, create: bool) -> Result<Store, Failure> {
        let other = Location::new(Some(place.to_owned()));
        let database = if create { other.create_database() } else { other.open_database() }?;
        let store = database.map_or_else(|| Store::open(place), Ok).map_err(Error::from)?;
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
}

/// The refusal of `--file` where a store is needed.
pub(crate) fn needs_store() -> Failure {
    Failure::usage("this needs a store, and does not work on a holosim chain")
        .with_hint("leave out --file; `holo import CHAIN` brings a chain into the store")
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub(crate) dir: Option<PathBuf>,
    /// Use this directory or postgres:// URL as the store [env: HOLO_STORE]
    #[arg(long, global = true, value_name = "STORE")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    pub(crate) store: Option<PathBuf>,
    /// Work on a holosim chain file instead; see `holo --file CHAIN help`
    #[arg(short = 'f', long = "file", value_name = "CHAIN")]
    pub(crate) chain: Option<PathBuf>,
}
