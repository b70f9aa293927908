//! Opening a store, and getting a current view of it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use holo_chain::{Anchor, Draft, EntryId, Report, Strand};
use holo_disk::{Disk, Lock};

use crate::batch::Batch;

use crate::error::{During, Error, Result};
use crate::index::{Index, Shelf};
use crate::layout::Layout;
use crate::log::{self, LogFile};
use crate::witness::Witness;
use crate::{Loss, Progress, Repair, Snapshot, Upstream, Writer, aside};

/// A ledger in a directory, or mirrored in one. Any number of threads and processes may share one.
#[derive(Clone)]
pub struct Store {
    pub(crate) layout: Layout,
    pub(crate) progress: Arc<dyn Progress>,
    pub(crate) shelf: Shelf,
    /// The disk for what others keep beside the log. A mirror takes less care of its own files.
    pub(crate) beside: Disk,
    /// The log that these files mirror, if they are not the log themselves.
    pub(crate) upstream: Option<Arc<dyn Upstream>>,
}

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
    /// Opens the store in `dir`, creating it if there is none.
    pub fn create(dir: &Path) -> Result<Self> {
        Self::create_on(Disk::default(), dir)
    }

    /// The same, with every change to its files going through `disk`.
    pub fn create_on(disk: Disk, dir: &Path) -> Result<Self> {
        let layout = Layout::new(std::path::absolute(dir).during("create", dir)?, disk);
        if !layout.log().is_dir() {
            layout.disk.create_dir(layout.root())?;
            let _lock = Lock::exclusive(&layout.lock())?;
            if !layout.witness().exists() {
                Witness::write(&layout, &[], None)?;
            }
        }
        // Also if it is there: whoever made it may have died before its name was durable.
        layout.disk.create_dir(&layout.log())?;
        Ok(Self::at(layout))
    }

    /// Opens the store in `dir`. One whose `log/` was deleted is damaged, not absent.
    pub fn open(dir: &Path) -> Result<Self> {
        let layout = Layout::new(std::path::absolute(dir).during("open", dir)?, Disk::default());
        if !layout.log().is_dir() && !layout.witness().is_file() {
            return Err(Error::NotFound(layout.root().to_owned()));
        }
        Ok(Self::at(layout))
    }

    /// Reports long work to `progress`.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    /// The directory that holds `log/`.
    pub fn dir(&self) -> &Path {
        self.layout.root()
    }

    /// Where the log is, for people: the directory, or a database's URL without its password.
    pub fn location(&self) -> String {
        self.upstream.as_ref().map_or_else(|| self.dir().display().to_string(), ToString::to_string)
    }

    /// The disk for whatever is kept beside the log.
    pub fn disk(&self) -> &Disk {
        &self.beside
    }

    /// A directory for data that can be recomputed. It may vanish at any time, as on erasure.
    pub fn cache_dir(&self) -> PathBuf {
        self.layout.cache()
    }

    /// A directory for conversations. Erasure ends each file there before its first line that names
    /// the erased root or quotes its text as JSON. Write there only while holding a [`Snapshot`].
    pub fn conversations_dir(&self) -> PathBuf {
        self.layout.conversations()
    }

    /// The torn lines and damaged segments that were taken out of the log.
    pub fn set_aside(&self) -> Result<Vec<PathBuf>> {
        aside::list(&self.layout)
    }

    /// A consistent view, which keeps writers waiting until it is dropped.
    /// It works on a read-only store too.
    pub fn read(&self) -> Result<Snapshot> {
        self.upstream.as_deref().map_or_else(|| self.read_files(), |log| self.read_mirror(log))
    }

    /// Takes the write lock and catches up. `fresh` is the strand to start if this copy needs one.
    pub fn write(&self, fresh: Strand) -> Result<Writer> {
        self.upstream
            .as_deref()
            .map_or_else(|| self.write_files(fresh), |log| self.write_mirror(log))
    }

    /// Repairs the log, refilling from `donor` where it can. `admit` drafts the loss entries, on
    /// the strand `fresh`.
    pub fn repair(
        &self,
        donor: Option<&Store>,
        fresh: Strand,
        admit: impl FnMut(Loss) -> Result<Draft>,
    ) -> Result<Repair> {
        if let Some(mirror) = donor.filter(|donor| donor.upstream.is_some()) {
            mirror.read()?;
        }
        match self.upstream.as_deref() {
            Some(upstream) => self.repair_upstream(upstream, donor, fresh, admit),
            None => self.repair_files(donor, fresh, admit),
        }
    }

    /// Checks every byte and link of the log, without the index.
    pub fn verify(&self) -> Result<Verification> {
        let Some(upstream) = &self.upstream else { return self.verify_files() };
        Ok(Verification { report: self.audit(&mut *upstream.session()?)?, anchored: true })
    }

    /// Verifies the log and builds its index anew. Returns the number of entries.
    pub fn reindex(&self) -> Result<u64> {
        self.upstream.iter().try_for_each(|log| self.read_mirror(&**log).map(drop))?;
        let _lock = self.lock()?;
        self.layout.disk.remove(&self.layout.cache())?;
        Ok(self.rebuild()?.len())
    }

    pub(crate) fn read_files(&self) -> Result<Snapshot> {
        let lock = Lock::shared(&self.layout.lock())?;
        if !self.layout.committed().exists()
            && let Some(index) = self.open_index()
            && index.is_current(&self.files()?, &self.anchors())
        {
            return Ok(Snapshot::new(self.clone(), index, lock));
        }
        drop(lock);
        Ok(self.exclusive()?.0)
    }

    pub(crate) fn write_files(&self, fresh: Strand) -> Result<Writer> {
        let (view, files) = self.exclusive()?;
        Writer::new(view, &files, fresh)
    }

    fn verify_files(&self) -> Result<Verification> {
        let mut lock = Lock::shared(&self.layout.lock())?;
        if self.layout.committed().exists() {
            drop(lock);
            lock = self.lock()?;
        }
        let witness = Witness::read(&self.layout);
        let anchors = witness.as_ref().map_or(&[][..], |witness| &witness.head);
        let report = log::verify(&self.files()?, anchors, &*self.progress)?;
        drop(lock);
        Ok(Verification { report, anchored: witness.is_some() })
    }

    fn at(layout: Layout) -> Self {
        Self {
            beside: layout.disk.clone(),
            layout,
            progress: Arc::new(()),
            shelf: Shelf::default(),
            upstream: None,
        }
    }

    /// The exclusive lock, on a log with no commit half applied.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let lock = Lock::exclusive(&self.layout.lock())?;
        Batch::recover(&self.layout)?;
        Ok(lock)
    }

    pub(crate) fn files(&self) -> Result<Vec<LogFile>> {
        log::list_both(&self.layout)
    }

    pub(crate) fn anchors(&self) -> Vec<Anchor> {
        Witness::read(&self.layout).unwrap_or_default().head
    }

    /// Verifies the log and replaces the index. If the log is damaged, the old index is kept.
    pub(crate) fn rebuild(&self) -> Result<Index> {
        self.build_on_disk(&self.verified()?)
    }

    /// A view under the exclusive lock, and the files that it is level with.
    fn exclusive(&self) -> Result<(Snapshot, Vec<LogFile>)> {
        let (lock, files) = (self.lock()?, self.files()?);
        Ok((Snapshot::new(self.clone(), self.current_index(&files)?, lock), files))
    }

    /// Where the disk is read-only or full, each step is done in memory instead.
    pub(crate) fn current_index(&self, files: &[LogFile]) -> Result<Index> {
        let anchors = self.anchors();
        let catch_up = |mut index: Index| -> Result<Option<Index>> {
            let level = index.is_current(files, &anchors)
                || index.catch_up(files, &anchors, None, &*self.progress)?;
            level.then(|| index.save().map(|()| index)).transpose()
        };

        let caught_up =
            self.open_index().map_or(Ok(None), catch_up).or_else(|_| match self.open_index() {
                Some(index) => catch_up(index.in_memory()?),
                None => Ok(None),
            });
        if let Ok(Some(index)) = caught_up {
            return Ok(index);
        }
        let lost = self.verified()?;
        self.build_on_disk(&lost).or_else(|_| self.build(None, &lost))
    }

    /// The entries that the log admits to have lost, if it verifies.
    pub(crate) fn verified(&self) -> Result<BTreeSet<EntryId>> {
        let report = log::verify(&self.files()?, &self.anchors(), &*self.progress)?;
        if report.is_ok() { Ok(report.lost) } else { Err(Error::Damaged(report.problems)) }
    }

    fn open_index(&self) -> Option<Index> {
        self.shelf.take().or_else(|| Index::open(&self.layout))
    }

    fn build_on_disk(&self, lost: &BTreeSet<EntryId>) -> Result<Index> {
        let (next, path) = (self.layout.next_index(), self.layout.index());
        self.layout.disk.remove(&next)?;
        self.build(Some(&next), lost)
            .map(drop)
            .inspect_err(|_| drop(self.layout.disk.remove(&next)))?;
        self.layout.disk.remove(&path)?;
        self.layout.disk.rename(&next, &path)?;
        Index::open_unchecked(&self.layout)
            .ok_or_else(|| Error::Index("it cannot be reopened".into()))
    }

    fn build(&self, path: Option<&Path>, lost: &BTreeSet<EntryId>) -> Result<Index> {
        let mut index = Index::create(path, self.layout.disk.clone())?;
        if !index.catch_up(&self.files()?, &self.anchors(), Some(lost), &*self.progress)? {
            return Err(Error::Damaged(Vec::new()));
        }
        index.save()?;
        Ok(index)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.location()).finish()
    }
}
