//! One transaction, and how it is seen through when its connection is lost.

use std::thread;
use std::time::{Duration, Instant};

use holo_chain::{Entry, Strand};
use holo_store::{Error, Row, Session};

use crate::Database;
use crate::connection::Failure;
use crate::log_connection::{Link, Rows};

/// How long a commit that got no answer waits for the server to come back, and how often it asks.
const RECOVERY: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(100);

pub(crate) struct Transaction {
    database: Database,
    /// Present until the drop, or until it fails.
    link: Option<Link>,
    identity: Strand,
    is_locked: bool,
    /// The latest rows, which travel with the commit.
    pending: Rows,
    /// Whether changes were sent ahead of them, and so could not be sent again.
    sent_ahead: bool,
    /// What was stripped. That can be sent again.
    stripped: Vec<Entry>,
}

impl Transaction {
    pub(crate) fn new(database: Database, link: Link) -> Self {
        Self {
            database,
            identity: link.identity,
            link: Some(link),
            is_locked: false,
            pending: Rows::default(),
            sent_ahead: false,
            stripped: Vec::new(),
        }
    }

    /// Does `request`. A connection on which anything failed is not used again.
    fn ask<T>(&mut self, request: impl FnOnce(&Link) -> Result<T, Failure>) -> Result<T, Failure> {
        let link = self.link.take().ok_or_else(|| Failure::new("the connection was lost"))?;
        let answer = request(&link)?;
        self.link = Some(link);
        Ok(answer)
    }

    fn fetch(&mut self, from: u64, lock: bool) -> Result<Vec<Row>, Error> {
        let mut rows = self.ask(|link| link.rows(from, lock));
        // A connection may have died while it was idle. Outside the lock, nothing went with it.
        if rows.is_err() && !self.is_locked {
            self.identity = self.link.insert(self.database.link()?).identity;
            rows = self.ask(|link| link.rows(from, lock));
        }
        self.is_locked |= lock;
        rows.map_err(|failure| self.database.unavailable(&failure))
    }

    fn send(&self, link: &Link) -> Result<(), Failure> {
        if self.stripped.is_empty() {
            return link.insert(&self.pending, true);
        }
        link.insert(&self.pending, false)?;
        self.stripped.iter().try_for_each(|entry| link.strip(entry))?;
        link.insert(&Rows::default(), true)
    }

    /// Finds out how a commit that got no answer ended, and makes it again if nothing came between.
    fn recover(&self, lost: &Failure) -> Result<Link, Error> {
        let undone = || self.database.unavailable(&format_args!("the connection was lost: {lost}"));
        let (Some(&first), Some(entry)) = (self.pending.numbers.first(), self.pending.last_entry())
        else {
            return Err(undone());
        };
        let deadline = Instant::now() + RECOVERY;
        loop {
            // The lock is free only once the old transaction has ended, one way or the other.
            if let Ok(link) = self.database.link()
                && let Ok(found) = link.rows(first.cast_unsigned(), true)
            {
                if self.pending.lead(&found) {
                    // Only the lock is left to give up, which a lost connection does as well.
                    let _ = link.roll_back();
                    return Ok(link);
                }
                if self.sent_ahead || !found.is_empty() || link.identity != self.identity {
                    return Err(undone());
                }
                match self.send(&link) {
                    Ok(()) => return Ok(link),
                    Err(failure) if failure.refusal.is_some() => return Err(undone()),
                    Err(_) => {}
                }
            }
            if Instant::now() > deadline {
                let (database, id) = (&self.database, entry.id());
                return Err(Error::InDoubt(format!(
                    "{database} went away during the commit ({lost}), so entry {id:.12} may or may not be written"
                )));
            }
            thread::sleep(RETRY);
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
            self.ask(|link| link.insert(&full, false))
                .map_err(|it| self.database.unavailable(&it))?;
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
        self.ask(Link::clear).map_err(|failure| self.database.unavailable(&failure))
    }

    fn commit(mut self: Box<Self>) -> Result<(), Error> {
        let link = self
            .link
            .take()
            .ok_or_else(|| self.database.unavailable(&"the connection was lost"))?;
        self.database.put_back(match self.send(&link) {
            Ok(()) => link,
            Err(failure) if failure.refusal.is_some() => {
                return Err(self.database.unavailable(&failure));
            }
            Err(lost) => {
                drop(link);
                self.recover(&lost)?
            }
        });
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        if let Some(link) = self.link.take()
            && (!self.is_locked || link.roll_back().is_ok())
        {
            self.database.put_back(link);
        }
    }
}
