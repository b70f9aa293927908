//! Where a store is, and opening a ledger on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use holo_ledger::Ledger;
use holo_postgres::Database;
use holo_store::Store;

use crate::environment::client;
use crate::{Error, InstalledModel, data_dir, variable, workspace};

/// Where a store is. It has no `Debug`, since a URL may hold a password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    /// Wherever the workspace keeps its own.
    Own,
    /// In this directory.
    Directory(PathBuf),
    /// In this database. The URL is not read until it is needed, so that a bad one fails nothing
    /// that needs no store.
    Url(String),
}

impl Location {
    /// The directory or URL that was `named`; failing that, the one in `HOLO_STORE`.
    pub fn new(named: Option<PathBuf>) -> Self {
        match named.or_else(|| variable("HOLO_STORE").map(PathBuf::from)) {
            None => Self::Own,
            Some(url) if url.to_string_lossy().contains("://") => {
                Self::Url(url.to_string_lossy().into_owned())
            }
            Some(dir) => Self::Directory(dir),
        }
    }

    /// The ledger as seen from the workspace that contains `dir`.
    pub fn open(&self, dir: &Path) -> Result<Ledger, Error> {
        Ok(equip(match self.open_database()? {
            Some(store) => Ledger::on(workspace(dir)?, store),
            None => Ledger::open(workspace(dir)?, self.directory())?,
        }))
    }

    /// The same, creating the store if there is none.
    pub fn create(&self, dir: &Path) -> Result<Ledger, Error> {
        let workspace = workspace(dir)?;
        Ok(equip(match self.create_database()? {
            Some(store) => Ledger::on(workspace, store),
            None => Ledger::create(workspace, self.directory())?,
        }))
    }

    /// The directory, if one was named.
    pub fn directory(&self) -> Option<&Path> {
        match self {
            Self::Directory(dir) => Some(dir),
            Self::Own | Self::Url(_) => None,
        }
    }

    /// The database, if one was named. Nothing is contacted.
    pub fn database(&self) -> Result<Option<Database>, Error> {
        match self {
            Self::Url(url) if Database::is_url(url) => {
                url.parse().map(Some).map_err(|error| Error::Url(format!("{error}")))
            }
            Self::Url(_) => Err(Error::Url("a store is a directory or a PostgreSQL URL".into())),
            Self::Own | Self::Directory(_) => Ok(None),
        }
    }

    /// The store in that database.
    pub fn open_database(&self) -> Result<Option<Store>, Error> {
        self.database()?.map(|database| Ok(database.open(&mirrors()?)?)).transpose()
    }

    /// The same, giving an empty database its table.
    pub fn create_database(&self) -> Result<Option<Store>, Error> {
        self.database()?.map(|database| Ok(database.create(&mirrors()?)?)).transpose()
    }
}

/// Where this host keeps its mirrors of databases.
fn mirrors() -> Result<PathBuf, Error> {
    Ok(data_dir()?.join("mirrors"))
}

fn equip(ledger: Ledger) -> Ledger {
    let ledger = ledger.with_embedder(Arc::<InstalledModel>::default());
    client().into_iter().fold(ledger, Ledger::with_client)
}
