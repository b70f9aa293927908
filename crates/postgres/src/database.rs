//! A ledger's place in a database: its table, and the connections to it.

use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, fs, io};

use holo_chain::Strand;
use holo_identity::Digest;
use holo_store::{Error, Session, Store, Upstream};
use tokio_postgres::error::SqlState;

use crate::InvalidUrl;
use crate::address::{Address, environment};
use crate::connection::{Connection, Failure};
use crate::log_connection::Link;
use crate::transaction::Transaction;

/// The first half of every advisory lock that holo takes: "holo" in ASCII.
pub(crate) const LOCK_CLASS: i32 = 0x686f_6c6f;
/// The comment on the table, before the random part of its identity. It names the layout.
pub(crate) const FORMAT: &str = "holo log 1 ";

/// A ledger in PostgreSQL, named by a URL. It connects when it is first used.
///
/// The URL is libpq's, with one more option: `ledger=NAME` picks one of several in a database.
/// `PGUSER`, `PGPASSWORD`, `PGSSL…` and the password file supply what it leaves out.
#[derive(Clone)]
pub struct Database(Arc<Pool>);

struct Pool {
    address: Address,
    idle: Mutex<Vec<Link>>,
    /// What the newest connection found.
    identity: Mutex<Option<Strand>>,
}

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

    /// The same, creating its table if there is none.
    pub fn create(self, cache: &Path) -> Result<Store, Error> {
        match self.link() {
            Err(Error::NotFound(_)) => self.create_table().map_err(|it| self.unavailable(&it))?,
            link => self.put_back(link?),
        }
        self.open(cache)
    }

    fn create_table(&self) -> Result<(), Failure> {
        let (connection, table) = (Connection::open(&self.0.address)?, self.0.address.table());
        // The lines are text, since `jsonb` would not keep the bytes that were hashed.
        let sql = format!(
            "DO $$ BEGIN
                PERFORM pg_advisory_xact_lock({LOCK_CLASS}, 0);
                CREATE TABLE {table} (
                    n bigint PRIMARY KEY CHECK (n > 0), id bytea NOT NULL UNIQUE, line text NOT NULL
                );
                EXECUTE format('COMMENT ON TABLE {table} IS %L', '{FORMAT}' || gen_random_uuid());
            EXCEPTION WHEN duplicate_table THEN NULL;
            END $$"
        );
        connection.run(None, connection.client.batch_execute(&sql))
    }

    /// A new connection.
    pub(crate) fn link(&self) -> Result<Link, Error> {
        let link = Link::open(&self.0.address).map_err(|failure| match failure.refusal {
            Some(SqlState::UNDEFINED_TABLE) => Error::NotFound(self.to_string().into()),
            _ => self.unavailable(&failure),
        })?;
        *self.0.identity.lock().unwrap_or_else(PoisonError::into_inner) = Some(link.identity);
        Ok(link)
    }

    pub(crate) fn put_back(&self, link: Link) {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner).push(link);
    }

    pub(crate) fn unavailable(&self, cause: &dyn fmt::Display) -> Error {
        Error::Unavailable(format!("cannot use {self}: {cause}"))
    }
}

/// The database has its own rules of access, which a mirror must not undo.
fn create_private(dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

impl Upstream for Database {
    fn session(&self) -> Result<Box<dyn Session>, Error> {
        let idle = self.0.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Ok(Box::new(Transaction::new(self.clone(), idle.map_or_else(|| self.link(), Ok)?)))
    }

    fn identity(&self) -> Result<Strand, Error> {
        let known = *self.0.identity.lock().unwrap_or_else(PoisonError::into_inner);
        known.map_or_else(|| Ok(self.session()?.identity()), Ok)
    }
}

impl FromStr for Database {
    type Err = InvalidUrl;

    fn from_str(url: &str) -> Result<Self, InvalidUrl> {
        Ok(Self(Arc::new(Pool {
            address: Address::parse(url, environment)?,
            idle: Mutex::default(),
            identity: Mutex::default(),
        })))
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
