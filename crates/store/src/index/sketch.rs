//! A sketch is a copy of a simple claim's citations, which is much quicker to read than the log.
//!
//! A packet has room for a few dozen claims, yet must count the stale ones among thousands.
//! Sketches say which claims are worth reading. A claim is always read from the log before it is
//! shown.

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::Citation;
use rusqlite::types::FromSqlError;

use super::Index;
use super::query::Row;
use super::tag::is_sketched;
use crate::Error;
use crate::error::Result;

/// The first version of a claim that rests on citations and nothing else.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sketch {
    /// The version.
    pub id: EntryId,
    /// The commit that was checked out when it was written.
    pub commit: Option<String>,
    /// Its evidence.
    pub citations: Vec<Citation>,
}

impl Index {
    pub(super) fn sketch(&self, event: &Event, n: i64) -> Result<()> {
        if !is_sketched(event) {
            return Ok(());
        }
        let commit = event.by().and_then(|by| by.commit.as_deref());
        let bytes = serde_json::to_vec(&(commit, event.citations()));
        let bytes = bytes.map_err(|error| Error::Index(error.to_string()))?;
        self.execute("INSERT INTO sketches VALUES (?, ?)", (n, bytes))
    }

    /// The sketches of the rows that are `wanted`, latest first.
    pub(crate) fn sketches(&self, wanted: impl Fn(&Row) -> bool) -> Result<Vec<Sketch>> {
        let sql = "SELECT n, id, segment, offset, len, sketch
                   FROM sketches CROSS JOIN entries USING (n) ORDER BY n DESC";
        let read = |columns: &rusqlite::Row| {
            let row = Row::read(columns)?;
            let decoded = serde_json::from_slice(columns.get_ref(5)?.as_blob()?);
            let (commit, citations) = decoded.map_err(|error| FromSqlError::Other(error.into()))?;
            Ok(wanted(&row).then_some(Sketch { id: row.id, commit, citations }))
        };
        Ok(self.collect(sql, [], read)?.into_iter().flatten().collect())
    }
}
