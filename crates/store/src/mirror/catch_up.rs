//! Brings a mirror up to date with its upstream log, before each read and write.

use std::collections::BTreeSet;

use holo_chain::Entry;

use crate::error::Result;
use crate::read::Snapshot;
use crate::upstream::walk;
use crate::write::Writer;
use crate::{Error, Row, Session, Store, Upstream};

impl Store {
    /// A view of everything that had been committed when this was called.
    pub(crate) fn read_mirror(&self, upstream: &dyn Upstream) -> Result<Snapshot> {
        let mut session = upstream.session()?;
        if let Ok(view) = self.read_files()
            && let rows = session.rows(view.entries())?
            && rows.iter().map(|row| view.ends_with(row)).eq((view.entries() > 0).then_some(true))
        {
            return Ok(view);
        }
        self.follow(&mut *session)?;
        self.read_files()
    }

    /// Takes this host's lock and then everybody's, and catches up under both.
    pub(crate) fn write_mirror(&self, upstream: &dyn Upstream) -> Result<Writer> {
        let attempt = |most: usize| {
            let mut session = upstream.session()?;
            let mut writer = self.write_files(session.identity())?;
            let rows = session.lock(writer.entries())?;
            if rows.len() > most {
                return Ok(None);
            }
            writer.pull(&mut *session, rows)?;
            Ok(Some(writer.with_session(session)))
        };
        // A mirror that is far behind, or wrong, catches up without keeping other hosts waiting.
        match attempt(Row::PAGE - 1) {
            Ok(Some(writer)) => return Ok(writer),
            Ok(None) | Err(Error::Damaged(_) | Error::Diverged { .. }) => {}
            Err(error) => return Err(error),
        }
        self.follow(&mut *upstream.session()?)?;
        Ok(attempt(Row::PAGE)?.expect("a page is never longer than that"))
    }

    /// Catches up. A mirror that cannot is rebuilt, unless it holds what the log has lost.
    pub(crate) fn follow(&self, session: &mut dyn Session) -> Result<()> {
        match self.fetch(session) {
            Err(Error::Damaged(_) | Error::Diverged { .. }) => {
                if let Some(problem) = self.audit(session)?.problems.first() {
                    let why = problem.fault.to_string();
                    return Err(Error::Diverged { row: problem.line, why });
                }
                self.clear_mirror()?;
                self.fetch(session)
            }
            fetched => fetched,
        }
    }

    fn fetch(&self, session: &mut dyn Session) -> Result<()> {
        let mut writer = self.write_files(session.identity())?;
        let rows = session.rows(writer.entries())?;
        writer.pull(session, rows)?;
        writer.commit().map(drop)
    }
}

impl Snapshot {
    /// Whether `row` is the last that this mirror holds.
    fn ends_with(&self, row: &Row) -> bool {
        let entry = Entry::parse(row.line.as_bytes());
        row.number == self.entries() && entry.is_ok_and(|entry| self.head().contains(&entry.id()))
    }
}

impl Writer {
    /// Merges the rows after `page`'s first, which must be the last one mirrored.
    fn pull(&mut self, session: &mut dyn Session, page: Vec<Row>) -> Result<()> {
        let held = self.entries();
        if held > 0 && !page.first().is_some_and(|row| self.ends_with(row)) {
            return Err(Error::Diverged { row: held, why: "it is not what it was".into() });
        }
        walk(session, page, |row| if row.number > held { self.take(&row) } else { Ok(()) })?;
        self.check_gaps().map_err(|error| as_diverged(self.entries(), error))
    }

    fn take(&mut self, row: &Row) -> Result<()> {
        let number = self.entries() + 1;
        let refuse = |why: &str| Err(Error::Diverged { row: number, why: why.to_owned() });
        if row.number != number {
            return refuse("it is missing");
        }
        let merged = Entry::parse(row.line.as_bytes()).map_err(Error::from).and_then(|entry| {
            match self.merge(&entry, &BTreeSet::new()) {
                // A loss entry comes after the gap that it explains. `check_gaps` demands it.
                Err(Error::Unlinked { .. }) => {
                    self.merge(&entry, &entry.header().links().collect())
                }
                merged => merged,
            }
        });
        if merged.map_err(|error| as_diverged(number, error))? {
            Ok(())
        } else {
            refuse("it is repeated")
        }
    }
}

/// An entry that does not fit is the log's fault. Anything else is the mirror's.
fn as_diverged(row: u64, error: Error) -> Error {
    match error {
        Error::Entry(_) | Error::Unlinked { .. } | Error::Unsound(_) | Error::Private(_) => {
            Error::Diverged { row, why: error.to_string() }
        }
        other => other,
    }
}
