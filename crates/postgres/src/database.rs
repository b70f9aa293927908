//! A ledger in a PostgreSQL database, and the store that mirrors it on this host.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, fs, io};

use holo_chain::Strand;
use holo_identity::Digest;
use holo_store::{Error, Session, Store, Upstream};

use crate::InvalidUrl;
use crate::address::{Address, environment};
use crate::log_connection::create_table;
use crate::pool::Pool;
use crate::transaction::Transaction;

/// A ledger in PostgreSQL, named by a URL. It connects when it is first used.
///
/// The URL is libpq's, with one more option: `ledger=NAME` picks one of several in a database.
/// `PGUSER`, `PGPASSWORD`, `PGSSL…` and the password file supply what it leaves out.
#[derive(Clone)]
pub struct Database(Arc<Pool>);

impl Database {
    /// Whether `place` is meant as a database's URL, rather than as a directory.
    pub fn is_url(place: &str) -> bool {
        place.starts_with("postgres://") || place.starts_with("postgresql://")
    }

    /// The URL with all of its settings but the password, to be written into configuration.
    pub fn public_url(&self) -> &str {
        &self.0.address.public
    }

    /// The store in this database, with this host's mirror of it somewhere under `cache`.
    pub fn open(self, cache: &Path) -> Result<Store, Error> {
        create_private(cache).map_err(holo_disk::Error::during("create", cache))?;
        let options = self.0.address.config.get_options().unwrap_or_default();
        let name = Digest::of(format!("{self} {options}").as_bytes());
        Store::mirror(Arc::new(self), &cache.join(format!("{name:.16}")))
    }

    /// [`open`](Self::open), after creating the table if there is none.
    pub fn create(self, cache: &Path) -> Result<Store, Error> {
        match self.0.connect() {
            Err(Error::NotFound(_)) => {
                create_table(&self.0.address).map_err(|failure| self.0.unavailable(&failure))?;
            }
            connection => self.0.put_back(connection?),
        }
        self.open(cache)
    }
}

/// The database controls who may read the ledger, so a mirror must not be open to other users.
fn create_private(dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

impl Upstream for Database {
    fn session(&self) -> Result<Box<dyn Session>, Error> {
        Ok(Box::new(Transaction::new(Arc::clone(&self.0), self.0.take()?)))
    }

    fn identity(&self) -> Result<Strand, Error> {
        self.0.identity().map_or_else(|| Ok(self.session()?.identity()), Ok)
    }
}

impl FromStr for Database {
    type Err = InvalidUrl;

    fn from_str(url: &str) -> Result<Self, InvalidUrl> {
        Ok(Self(Arc::new(Pool::new(Address::parse(url, environment)?))))
    }
}

/// The URL, without its password and its settings.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.address.fmt(f)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.to_string()).finish()
    }
}
