//! The connections to one ledger's table, which are kept open between transactions.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use holo_chain::Strand;
use holo_store::Error;
use tokio_postgres::error::SqlState;

use crate::address::Address;
use crate::log_connection::LogConnection;

pub(crate) struct Pool {
    pub(crate) address: Address,
    idle: Mutex<Vec<LogConnection>>,
    identity: Mutex<Option<Strand>>,
}

impl Pool {
    pub(crate) fn new(address: Address) -> Self {
        Self { address, idle: Mutex::default(), identity: Mutex::default() }
    }

    /// An idle connection, or else a new one.
    pub(crate) fn take(&self) -> Result<LogConnection, Error> {
        let idle = lock(&self.idle).pop();
        idle.map_or_else(|| self.connect(), Ok)
    }

    pub(crate) fn connect(&self) -> Result<LogConnection, Error> {
        let connection =
            LogConnection::open(&self.address).map_err(|failure| match failure.refusal {
                Some(SqlState::UNDEFINED_TABLE) => Error::NotFound(self.address.to_string().into()),
                _ => self.unavailable(&failure),
            })?;
        *lock(&self.identity) = Some(connection.identity);
        Ok(connection)
    }

    pub(crate) fn put_back(&self, connection: LogConnection) {
        lock(&self.idle).push(connection);
    }

    /// The table's identity, as the newest connection found it.
    pub(crate) fn identity(&self) -> Option<Strand> {
        *lock(&self.identity)
    }

    pub(crate) fn unavailable(&self, cause: &dyn fmt::Display) -> Error {
        Error::Unavailable(format!("cannot use {}: {cause}", self.address))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
