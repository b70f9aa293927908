//! Commits a writer's entries: to the upstream log if there is one, then to the log's files,
//! `head.json` and the index.

use holo_chain::Entry;

use super::writer::{Mended, Writer};
use crate::error::Result;
use crate::files::HeadFile;
use crate::read::Snapshot;

impl Writer {
    /// Makes everything added durable, and destroys the text that erasures cover.
    ///
    /// After an error the entries may be on disk all the same. Look before trying again.
    pub fn commit(self) -> Result<Vec<Mended>> {
        Ok(self.commit_and_read()?.0)
    }

    /// Commits, and keeps the view for reading that other hosts need not wait for.
    /// There is none if the index could not take in what is now durable.
    pub fn commit_and_read(mut self) -> Result<(Vec<Mended>, Option<Snapshot>)> {
        self.check_gaps()?;
        let awaiting_erasure = self.settle_holds()?;
        let is_indexed = if let Some(mut session) = self.session.take() {
            awaiting_erasure.iter().try_for_each(|entry| session.strip(entry))?;
            session.commit()?;
            // It is durable now. Whatever the mirror misses, it fetches again.
            self.commit_files(&awaiting_erasure).unwrap_or_else(|error| {
                self.mended.push(Mended::MirrorBehind(error.to_string()));
                false
            })
        } else {
            self.commit_files(&awaiting_erasure)?
        };
        self.index.start_reading();
        Ok((self.mended, is_indexed.then_some(self.view)))
    }

    /// Returns whether the index kept up.
    fn commit_files(&mut self, awaiting_erasure: &[Entry]) -> Result<bool> {
        if self.refilled {
            self.index.distrust()?;
        }
        self.view.batch.commit()?;
        let head = self.index.head();
        if (&head, self.strand) != (&self.recorded.0, self.recorded.1)
            && let Err(error) = HeadFile::write(&self.store.layout, &head, self.strand)
        {
            self.mended.push(Mended::HeadNotRecorded(error.to_string()));
        }
        // The entries are safe. An index that cannot keep up stays unsealed, and is rebuilt.
        let layout = &self.view.store.layout;
        let saved = self.view.index.restamp(layout).and_then(|()| self.view.index.save());
        if !self.erased.is_empty() {
            self.purge(awaiting_erasure)?;
        }
        Ok(saved.is_ok())
    }
}
