//! The context that every command runs in: the global options, the store they name, and how to reply.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::{Error, Ledger};
use holo_postgres::Database;
use holo_store::Store;
use serde::Serialize;

use crate::config::{mirrors, variable, workspace};
use crate::embedder::InstalledModel;
use crate::failure::Failure;
use crate::output::{print, print_json};
use crate::progress::Bar;

/// Variables that coding agents set for the commands they run, and the name to record for each.
const CLIENTS: [(&str, &str); 3] =
    [("CLAUDECODE", "claude-code"), ("CODEX_SANDBOX", "codex"), ("CURSOR_AGENT", "cursor")];

/// How a command ends.
pub(crate) type Outcome = Result<ExitCode, Failure>;

pub(crate) struct Context {
    pub(crate) json: bool,
    /// The directory of the store that was named, if any.
    pub(crate) store: Option<PathBuf>,
    /// The URL that was named instead. A bad one must not fail a hook that needs no store.
    url: Option<PathBuf>,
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
        let store = store.or_else(|| variable("HOLO_STORE").map(PathBuf::from));
        let (url, store) =
            if store.as_deref().is_some_and(is_url) { (store, None) } else { (None, store) };
        Ok(Self { json, store, url, chain, dir_was_given: dir.is_some(), progress: Arc::default() })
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
        Ok(self.equip(match self.database_store()? {
            Some(store) => Ledger::on(workspace(dir)?, store),
            None => Ledger::open(workspace(dir)?, self.store.as_deref())?,
        }))
    }

    pub(crate) fn create_ledger(&self) -> Result<Ledger, Failure> {
        let workspace = workspace(Path::new("."))?;
        Ok(self.equip(match self.database()? {
            Some(database) => {
                Ledger::on(workspace, database.create(&mirrors()?).map_err(Error::from)?)
            }
            None => Ledger::create(workspace, self.store.as_deref())?,
        }))
    }

    /// Whether `--store` or `HOLO_STORE` says where the store is.
    pub(crate) fn names_a_store(&self) -> bool {
        self.store.is_some() || self.url.is_some()
    }

    /// The database that was named, if one was.
    pub(crate) fn database(&self) -> Result<Option<Database>, Failure> {
        self.url.as_deref().map_or(Ok(None), database)
    }

    /// The store in that database.
    pub(crate) fn database_store(&self) -> Result<Option<Store>, Failure> {
        let Some(database) = self.database()? else { return Ok(None) };
        Ok(Some(database.open(&mirrors()?).map_err(Error::from)?))
    }

    /// Another store than our own, named by its directory or its URL. `create` gives an empty
    /// database its table.
    pub(crate) fn other_store(&self, place: &Path, create: bool) -> Result<Store, Failure> {
        let store = match database(place)? {
            Some(database) if create => database.create(&mirrors()?),
            Some(database) => database.open(&mirrors()?),
            None => Store::open(place),
        };
        Ok(store.map_err(Error::from)?.with_progress(self.progress.clone()))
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
        let ledger = ledger
            .with_progress(self.progress.clone())
            .with_embedder(Arc::<InstalledModel>::default());
        named
            .or_else(|| detected().map(str::to_owned))
            .into_iter()
            .fold(ledger, Ledger::with_client)
    }
}

/// The refusal of `--file` where a store is needed.
pub(crate) fn needs_store() -> Failure {
    Failure::usage("this needs a store, and does not work on a holosim chain")
        .with_hint("leave out --file; `holo import CHAIN` brings a chain into the store")
}

/// The database that `place` names, unless it is a directory.
fn database(place: &Path) -> Result<Option<Database>, Failure> {
    let invalid = |why: String| {
        Failure::bad_input(ErrorCode::InvalidUrl, why)
            .with_hint("the form is postgres://USER@HOST:PORT/DATABASE")
    };
    match place.to_string_lossy() {
        url if Database::is_url(&url) => {
            url.parse().map(Some).map_err(|error| invalid(format!("{error}")))
        }
        _ if is_url(place) => Err(invalid("a store is a directory or a PostgreSQL URL".into())),
        _ => Ok(None),
    }
}

fn is_url(place: &Path) -> bool {
    place.to_string_lossy().contains("://")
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
