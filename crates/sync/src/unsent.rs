//! Counts the entries that no remote has yet, without asking any.

use std::fmt;
use std::path::Path;

use holo_store::Holdings;
use serde::Serialize;

use crate::error::Result;
use crate::memo::{Address, Memo};
use crate::{Replica, git};

/// The reply to [`Replica::unsent`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unsent {
    /// How many shared entries exist only in this copy, as far as it knows.
    pub entries: u64,
    /// Whether it has never synced with anything.
    pub never_synced: bool,
}

impl fmt::Display for Unsent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entries {
            1 => f.write_str("1 entry is not synced, and exists only in this clone"),
            count => write!(f, "{count} entries are not synced, and exist only in this clone"),
        }
    }
}

impl Replica<'_> {
    /// How many shared entries no remote was last seen to have. There is no answer for a database,
    /// or where there is nothing to sync with.
    pub fn unsent(&self) -> Result<Option<Unsent>> {
        let mut memos = Memo::all(self.store);
        memos.retain(|memo| match &memo.address {
            Some(Address::Directory(dir)) => Path::new(dir).is_dir(),
            _ => memo.announced || memo.had_entries(),
        });
        let never_synced = memos.is_empty();
        if self.store.is_mirror() || never_synced && !git::has_remote(self) {
            return Ok(None);
        }
        let elsewhere = Holdings::default().with(memos.into_iter().flat_map(|memo| memo.holdings));
        Ok(Some(Unsent { entries: self.store.read()?.count_beyond(&elsewhere)?, never_synced }))
    }
}
