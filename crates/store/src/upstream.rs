//! The interface to an upstream log: one that is kept elsewhere, such as in a database, and shared
//! by many hosts.
//!
//! The contract is small: rows numbered from 1 without a gap, and one lock under which they are
//! added. A row is numbered under that lock and is visible before the lock is free, so none can
//! turn up behind a reader. A mirror of `n` entries therefore holds rows 1 to `n`, and needs no
//! other bookmark.

use std::fmt;

use holo_chain::{Entry, Strand};

use crate::error::Result;

/// Where the log really is. It is shown to people, so it must display no secret.
pub trait Upstream: fmt::Display + Send + Sync {
    /// Opens a session, for one thread.
    fn session(&self) -> Result<Box<dyn Session>>;

    /// The [`Session::identity`] that it was last seen to have. This is asked for under the lock.
    fn identity(&self) -> Result<Strand>;
}

/// A connection to an [`Upstream`]. Dropping it gives up the lock, and what was not committed.
pub trait Session: Send {
    /// A name that this log has from every host, and that a copy of it does not have.
    fn identity(&self) -> Strand;

    /// The rows numbered `from` and up, in order: [`Row::PAGE`] of them, or all that there are.
    fn rows(&mut self, from: u64) -> Result<Vec<Row>>;

    /// Waits for the write lock, and then does the same.
    fn lock(&mut self, from: u64) -> Result<Vec<Row>>;

    /// Adds `entry` as row `number`. This and what follows need the lock.
    fn push(&mut self, number: u64, entry: &Entry) -> Result<()>;

    /// Takes the body out of the row that holds `entry`.
    fn strip(&mut self, entry: &Entry) -> Result<()>;

    /// Removes every row, so that a repaired log can be written in their place.
    fn clear(&mut self) -> Result<()>;

    /// Makes all of the changes durable, or none.
    fn commit(self: Box<Self>) -> Result<()>;
}

/// One line of an upstream log, as it was found there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// Its place, counted from 1.
    pub number: u64,
    /// What should be an entry.
    pub line: String,
}

impl Row {
    /// How many rows are fetched at a time.
    pub const PAGE: usize = 512;
}

/// Visits `page` and every row after it.
pub(crate) fn walk(
    session: &mut dyn Session,
    mut page: Vec<Row>,
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    loop {
        let next = page.last().filter(|_| page.len() >= Row::PAGE).map(|row| row.number + 1);
        page.into_iter().try_for_each(&mut visit)?;
        let Some(from) = next else { return Ok(()) };
        page = session.rows(from)?;
    }
}
