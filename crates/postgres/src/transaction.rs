//! One transaction on the log, and how a commit is recovered when its connection is lost.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use holo_chain::{Entry, Strand};
use holo_store::{Error, Row, Session};

use crate::error::Failure;
use crate::log_connection::{LogConnection, Rows};
use crate::pool::Pool;

/// How long a commit that got no answer waits for the server to come back, and how often it asks.
const RECOVERY_TIMEOUT: Duration = Duration::from_secs(30);
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Transaction {
    pool: Arc<Pool>,
    /// `None` once a request on it has failed.
    connection: Option<LogConnection>,
    identity: Strand,
    is_locked: bool,
    /// The latest rows, which travel with the commit.
    pending: Rows,
    /// Whether changes were sent ahead of them, and so could not be sent again.
    sent_ahead: bool,
    /// The entries whose bodies are to be removed. These can be sent again.
    stripped: Vec<Entry>,
}

impl Transaction {
    pub(crate) fn new(pool: Arc<Pool>, connection: LogConnection) -> Self {
        Self {
            pool,
            identity: connection.identity,
            connection: Some(connection),
            is_locked: false,
            pending: Rows::default(),
            sent_ahead: false,
            stripped: Vec::new(),
        }
    }

    /// Does `request`. A connection on which anything failed is not used again.
    fn request<T>(
        &mut self,
        request: impl FnOnce(&LogConnection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let connection =
            self.connection.take().ok_or_else(|| Failure::new("the connection was lost"))?;
        let answer = request(&connection)?;
        self.connection = Some(connection);
        Ok(answer)
    }

    fn fetch(&mut self, from: u64, lock: bool) -> Result<Vec<Row>, Error> {
        let mut rows = self.request(|connection| connection.rows(from, lock));
        // A connection may have died while it was idle. Outside the lock, nothing went with it.
        if rows.is_err() && !self.is_locked {
            self.identity = self.connection.insert(self.pool.connect()?).identity;
            rows = self.request(|connection| connection.rows(from, lock));
        }
        self.is_locked |= lock;
        rows.map_err(|failure| self.pool.unavailable(&failure))
    }

    fn send(&self, connection: &LogConnection) -> Result<(), Failure> {
        if self.stripped.is_empty() {
            return connection.insert(&self.pending, true);
        }
        connection.insert(&self.pending, false)?;
        self.stripped.iter().try_for_each(|entry| connection.strip(entry))?;
        connection.insert(&Rows::default(), true)
    }

    /// Finds out how a commit that got no answer ended, and repeats it if nobody has written since.
    fn recover(&self, lost: &Failure) -> Result<LogConnection, Error> {
        let undone = || self.pool.unavailable(&format_args!("the connection was lost: {lost}"));
        let (Some(&first), Some(entry)) = (self.pending.numbers.first(), self.pending.last_entry())
        else {
            return Err(undone());
        };
        let deadline = Instant::now() + RECOVERY_TIMEOUT;
        loop {
            // The lock is free only once the old transaction has ended, one way or the other.
            if let Ok(connection) = self.pool.connect()
                && let Ok(found) = connection.rows(first.cast_unsigned(), true)
            {
                if self.pending.are_start_of(&found) {
                    // Only the lock is left to give up, which a lost connection does as well.
                    let _ = connection.roll_back();
                    return Ok(connection);
                }
                if self.sent_ahead || !found.is_empty() || connection.identity != self.identity {
                    return Err(undone());
                }
                match self.send(&connection) {
                    Ok(()) => return Ok(connection),
                    Err(failure) if failure.refusal.is_some() => return Err(undone()),
                    Err(_) => {}
                }
            }
            if Instant::now() > deadline {
                let (database, id) = (&self.pool.address, entry.id());
                return Err(Error::InDoubt(format!(
                    "{database} went away during the commit ({lost}), so entry {id:.12} may or may not be written"
                )));
            }
            thread::sleep(RETRY_INTERVAL);
        }
    }
}

impl Session for Transaction {
    fn identity(&self) -> Strand {
        self.identity
    }

    fn rows(&mut self, from: u64) -> Result<Vec<Row>, Error> {
        self.fetch(from, false)
    }

    fn lock(&mut self, from: u64) -> Result<Vec<Row>, Error> {
        self.fetch(from, true)
    }

    fn push(&mut self, number: u64, entry: &Entry) -> Result<(), Error> {
        if self.pending.numbers.len() >= Row::PAGE {
            let full = std::mem::take(&mut self.pending);
            self.sent_ahead = true;
            self.request(|connection| connection.insert(&full, false))
                .map_err(|failure| self.pool.unavailable(&failure))?;
        }
        self.pending.push(number, entry);
        Ok(())
    }

    fn strip(&mut self, entry: &Entry) -> Result<(), Error> {
        self.stripped.push(entry.clone().strip());
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Error> {
        self.sent_ahead = true;
        self.request(LogConnection::clear).map_err(|failure| self.pool.unavailable(&failure))
    }

    fn commit(mut self: Box<Self>) -> Result<(), Error> {
        let connection = self
            .connection
            .take()
            .ok_or_else(|| self.pool.unavailable(&"the connection was lost"))?;
        self.pool.put_back(match self.send(&connection) {
            Ok(()) => connection,
            Err(failure) if failure.refusal.is_some() => {
                return Err(self.pool.unavailable(&failure));
            }
            Err(lost) => {
                drop(connection);
                self.recover(&lost)?
            }
        });
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take()
            && (!self.is_locked || connection.roll_back().is_ok())
        {
            self.pool.put_back(connection);
        }
    }
}
