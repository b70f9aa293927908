//! A store's main operations. Each works on the local files, or on the upstream log if they mirror
//! one.

use holo_chain::{Draft, Notice, Report, Strand};
use holo_disk::Lock;

use crate::error::Result;
use crate::files::log::LogFile;
use crate::files::{HeadFile, log};
use crate::read::Snapshot;
use crate::store::Access;
use crate::write::Writer;
use crate::{Loss, Progress, Repair, Store};

/// What [`Store::verify`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The state of the log.
    pub report: Report,
    /// Whether the store's record of its own head was there. Without it, a cut tail cannot show.
    pub anchored: bool,
}

impl Store {
    /// A consistent view, which keeps writers waiting until it is dropped.
    /// It works on a read-only store too.
    pub fn read(&self) -> Result<Snapshot> {
        let log = self.upstream.as_deref();
        let mut snapshot = log.map_or_else(|| self.read_files(), |log| self.read_mirror(log))?;
        snapshot.hides_private = self.hides_private;
        Ok(snapshot)
    }

    /// Takes the write lock and catches up. `fresh` is the strand to start if this copy needs one.
    pub fn write(&self, fresh: Strand) -> Result<Writer> {
        self.upstream
            .as_deref()
            .map_or_else(|| self.write_files(fresh), |log| self.write_mirror(log))
    }

    /// Repairs the log, refilling from `donors` where it can. `draft_loss` drafts the loss entries, on
    /// the strand `fresh`. If it fails, the log stays as it was.
    pub fn repair_from(
        &self,
        donors: &[&Store],
        fresh: Strand,
        draft_loss: impl FnMut(Loss) -> Result<Draft>,
    ) -> Result<Repair> {
        for mirror in donors.iter().filter(|donor| donor.is_mirror()) {
            mirror.read()?;
        }
        match self.upstream.as_deref() {
            Some(upstream) => self.repair_upstream(upstream, donors, fresh, draft_loss),
            None => self.repair_files(donors, fresh, draft_loss),
        }
    }

    /// Checks every byte and link of the log, without the index.
    pub fn verify(&self) -> Result<Verification> {
        let Some(upstream) = &self.upstream else { return self.verify_files() };
        Ok(Verification { report: self.audit(&mut *upstream.session()?)?, anchored: true })
    }

    /// Verifies the log and rebuilds its index. Returns the number of entries.
    pub fn reindex(&self) -> Result<u64> {
        self.upstream.iter().try_for_each(|log| self.read_mirror(&**log).map(drop))?;
        let _lock = self.lock()?;
        self.layout.empty_cache()?;
        Ok(self.rebuild()?.len())
    }

    /// Lets writers go on meanwhile: it reads each file only as far as it went at the start. An
    /// erasure or a repair can still upset that, so what looks wrong is checked again under the lock.
    fn verify_files(&self) -> Result<Verification> {
        let verify = |files: &[LogFile], head_file: Option<HeadFile>, progress: &dyn Progress| {
            let anchored = head_file.is_some();
            let report = log::verify(files, &head_file.unwrap_or_default().head, progress)?;
            Ok(Verification { report, anchored })
        };
        let lock = self.lock_for_reading()?;
        let (files, head_file) = (self.files()?, HeadFile::read(&self.layout));
        drop(lock);
        let found: Result<_> = verify(&files, head_file, self.progress());
        let is_torn = |notice: &Notice| matches!(notice, Notice::Torn { .. });
        let is_clean = |report: &Report| report.is_ok() && !report.notices.iter().any(is_torn);
        if found.as_ref().is_ok_and(|found| is_clean(&found.report)) {
            return found;
        }
        let _lock = self.lock_for_reading()?;
        match self.files()? {
            now if now == files => found,
            now => verify(&now, HeadFile::read(&self.layout), &self.progress),
        }
    }

    /// A lock that keeps writers out, on a log with no commit half applied.
    fn lock_for_reading(&self) -> Result<Lock> {
        let lock = self.wait_for(Access::Read)?;
        if !self.layout.committed().exists() {
            return Ok(lock);
        }
        drop(lock);
        self.lock()
    }
}
