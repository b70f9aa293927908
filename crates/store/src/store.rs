//! The [`Store`] handle: opening it, locking it, and bringing its index up to date.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use holo_chain::{Anchor, EntryId, Strand};
use holo_disk::{Disk, Heartbeat, Holder, Lock, Wait};

use crate::error::{During, Result};
use crate::files::log::LogFile;
use crate::files::vectors::{self, Vectors};
use crate::files::{Batch, HeadFile, Layout, log, privacy, set_aside};
use crate::index::{Index, IndexPool};
use crate::progress::Reporter;
use crate::{Error, Progress, Upstream};

/// A ledger in a directory, or mirrored in one. Any number of threads and processes may share one.
#[derive(Clone)]
pub struct Store {
    pub(crate) layout: Layout,
    pub(crate) progress: Reporter,
    /// The longest wait for the lock, even if its holder is making progress.
    lock_limit: Duration,
    pub(crate) pool: IndexPool,
    pub(crate) vectors: Arc<Mutex<Vectors>>,
    /// The disk for what others keep beside the log. A mirror takes less care of its own files.
    pub(crate) other_files: Disk,
    /// The log that these files mirror, if they are not the log themselves.
    pub(crate) upstream: Option<Arc<dyn Upstream>>,
    pub(crate) hides_private: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read,
    Write,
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
            if !layout.head_file().exists() {
                HeadFile::write(&layout, &[], None)?;
            }
        }
        // Also if it is there: whoever made it may have died before its name was durable.
        layout.disk.create_dir(&layout.log())?;
        Ok(Self::at(layout))
    }

    /// Opens the store in `dir`. One whose `log/` was deleted is damaged, not absent.
    pub fn open(dir: &Path) -> Result<Self> {
        let layout = Layout::new(std::path::absolute(dir).during("open", dir)?, Disk::default());
        if !layout.log().is_dir() && !layout.head_file().is_file() {
            return Err(Error::NotFound(layout.root().to_owned()));
        }
        Ok(Self::at(layout))
    }

    /// Reports long work to `progress`.
    pub fn with_progress(mut self, progress: Arc<dyn Progress>) -> Self {
        self.progress.watcher = progress;
        self
    }

    /// Waits no longer than `limit` for the lock. Otherwise only a holder that stalls is given up on.
    pub fn with_lock_limit(self, limit: Duration) -> Self {
        Self { lock_limit: limit, ..self }
    }

    /// Whoever watches this store's work.
    pub fn progress(&self) -> &dyn Progress {
        &*self.progress.watcher
    }

    /// The strand that this copy appends to. There is none before its first write, or in a database.
    pub fn own_strand(&self) -> Option<Strand> {
        HeadFile::read(&self.layout)?.strand.filter(|_| !self.is_mirror())
    }

    /// The shared strands that this copy wrote, also before it was moved, restored or repaired.
    /// A database has none, as all of its hosts write the same one.
    pub fn own_strands(&self) -> BTreeSet<Strand> {
        if self.is_mirror() { BTreeSet::new() } else { HeadFile::own_strands(&self.layout) }
    }

    /// The head as last recorded, which takes no lock. It shows cheaply that a write has been made.
    pub fn recorded_head(&self) -> Vec<EntryId> {
        self.anchors().into_iter().map(|anchor| anchor.id).collect()
    }

    /// The same store, whose [`read`](Self::read) finds no entry of the private log.
    pub fn hiding_private(self) -> Self {
        Self { hides_private: true, ..self }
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
        &self.other_files
    }

    /// A directory for data that can be recomputed. It may vanish at any time, as on erasure.
    pub fn cache_dir(&self) -> PathBuf {
        self.layout.cache()
    }

    /// A directory for conversations. Erasure ends each file there before its first line that names
    /// the erased root or quotes its text as JSON. Write there only while holding a
    /// [`Snapshot`](crate::Snapshot).
    pub fn conversations_dir(&self) -> PathBuf {
        self.layout.conversations()
    }

    /// A directory for the state of agents, which is closed to other users.
    pub fn agents_dir(&self) -> PathBuf {
        self.layout.agents()
    }

    /// The torn lines and damaged segments that were taken out of the log.
    pub fn set_aside(&self) -> Result<Vec<PathBuf>> {
        set_aside::list(&self.layout)
    }

    /// Whether this store was copied from another and has not been written to since.
    pub fn is_fresh_copy(&self) -> bool {
        let as_written = holo_disk::read(&self.layout.head_file()).ok();
        let as_written = as_written.and_then(|bytes| holo_identity::parse::<HeadFile>(&bytes).ok());
        as_written.is_some_and(|head_file| head_file.strand.is_some())
            && HeadFile::read(&self.layout).is_some_and(|head_file| head_file.strand.is_none())
    }

    /// Whether these files only mirror a log that lives elsewhere.
    pub fn is_mirror(&self) -> bool {
        self.upstream.is_some()
    }

    /// The name of the log that is mirrored, which is the same however its address is spelled.
    pub fn mirrored(&self) -> Result<Option<Strand>> {
        self.upstream.as_deref().map(Upstream::identity).transpose()
    }

    /// The exclusive lock, on a log with no commit half applied.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let lock = self.lock_without_recovery()?;
        Batch::recover(&self.layout)?;
        Ok(lock)
    }

    /// The exclusive lock, whatever state the files are in.
    pub(crate) fn lock_without_recovery(&self) -> Result<Lock> {
        self.wait_for(Access::Write)
    }

    pub(crate) fn wait_for(&self, access: Access) -> Result<Lock> {
        let notify = |holder: &Holder| self.progress().waiting(holder);
        let wait = Wait { limit: self.lock_limit, notify: &notify, ..Wait::default() };
        let lock = match access {
            Access::Read => wait.shared(&self.layout.lock())?,
            Access::Write => wait.exclusive(&self.layout.lock())?,
        };
        self.progress.heartbeat.restart();
        Ok(lock)
    }

    pub(crate) fn files(&self) -> Result<Vec<LogFile>> {
        log::list_both(&self.layout)
    }

    pub(crate) fn anchors(&self) -> Vec<Anchor> {
        HeadFile::read(&self.layout).unwrap_or_default().head
    }

    /// Verifies the log and replaces the index. If the log is damaged, the old index is kept.
    pub(crate) fn rebuild(&self) -> Result<Index> {
        self.build_on_disk(&self.verified()?)
    }

    /// Where the disk is read-only or full, each step is done in memory instead.
    pub(crate) fn current_index(&self, files: &[LogFile]) -> Result<Index> {
        let anchors = self.anchors();
        let catch_up = |mut index: Index| -> Result<Option<Index>> {
            let is_current = index.is_current(files, &anchors)
                || index.catch_up(files, &anchors, None, &self.progress)?;
            is_current.then(|| index.save().map(|()| index)).transpose()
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
        let index = self.build_on_disk(&lost).or_else(|_| self.build(None, &lost))?;
        if index.count(holo_chain::ERASURE) > 0 {
            // Another user's erasure removes our index, but cannot reach into our cache.
            let _ = self.layout.empty_cache();
            // Nor does an erasure know of vectors if an earlier release made it.
            let _ = vectors::retain(&self.layout, &index.text_keys()?);
        }
        Ok(index)
    }

    /// Verifies the log, and returns the entries that it records as lost.
    pub(crate) fn verified(&self) -> Result<BTreeSet<EntryId>> {
        let report = log::verify(&self.files()?, &self.anchors(), &self.progress)?;
        if report.is_ok() { Ok(report.lost) } else { Err(Error::Damaged(report.problems)) }
    }

    pub(crate) fn open_index(&self) -> Option<Index> {
        self.pool.take().or_else(|| Index::open(&self.layout))
    }

    fn at(layout: Layout) -> Self {
        privacy::protect(&layout);
        let heartbeat = Arc::new(Heartbeat::new(layout.lock()));
        Self {
            other_files: layout.disk.clone(),
            layout,
            progress: Reporter { watcher: Arc::new(()), heartbeat },
            lock_limit: Duration::MAX,
            pool: IndexPool::default(),
            vectors: Arc::default(),
            upstream: None,
            hides_private: false,
        }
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
        if !index.catch_up(&self.files()?, &self.anchors(), Some(lost), &self.progress)? {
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
