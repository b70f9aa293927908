//! The paths of the files inside a store's directory.
//!
//! What can hold private text is closed to other users. Where several share a store, the first to
//! make such a file has its plain name, and each of the others adds their user id: `cache-1001`.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use holo_disk::Disk;

use crate::error::Result;
use crate::segment_name::is_private;

const PRIVATE: &str = "private";
const VECTORS: &str = "index.vectors";
const HEAD_FILE: &str = "head.json";

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    root: PathBuf,
    /// Every change to these files goes through it.
    pub(crate) disk: Disk,
}

impl Layout {
    pub(crate) fn new(root: PathBuf, disk: Disk) -> Self {
        Self { root, disk }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The segments of the shared log.
    pub(crate) fn log(&self) -> PathBuf {
        self.root.join("log")
    }

    /// The second log, for private strands.
    pub(crate) fn private(&self) -> PathBuf {
        self.own(PRIVATE)
    }

    pub(crate) fn segment(&self, name: &str) -> PathBuf {
        if is_private(name) { self.private() } else { self.log() }.join(name)
    }

    /// The roots whose text an erasure hides, and may not yet destroy.
    pub(crate) fn held(&self) -> PathBuf {
        self.root.join("held.json")
    }

    /// The head as last acknowledged, and this copy's strand.
    pub(crate) fn head_file(&self) -> PathBuf {
        self.numbered(HEAD_FILE, self.user_suffix(PRIVATE))
    }

    /// The same for the user who has the plain `private/`, if that is someone else.
    pub(crate) fn first_users_head_file(&self) -> Option<PathBuf> {
        self.user_suffix(PRIVATE).map(|_| self.root.join(HEAD_FILE))
    }

    pub(crate) fn lock(&self) -> PathBuf {
        self.root.join("lock")
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.own("index.sqlite")
    }

    /// An index that is being rebuilt.
    pub(crate) fn next_index(&self) -> PathBuf {
        self.own("index.new")
    }

    /// Every user's index, finished or not.
    pub(crate) fn indexes(&self) -> Result<Vec<PathBuf>> {
        self.named(|name| name.starts_with("index.sqlite") || name.starts_with("index.new"))
    }

    /// An empty file, which says that this user searches by meaning.
    pub(crate) fn semantic(&self) -> PathBuf {
        self.own("index.semantic")
    }

    pub(crate) fn vectors(&self) -> PathBuf {
        self.own(VECTORS)
    }

    /// Other users' vectors, and any that were being rewritten.
    pub(crate) fn other_vectors(&self) -> Result<Vec<PathBuf>> {
        let own = self.vectors();
        self.named(|name| name.starts_with(VECTORS) && !own.ends_with(name))
    }

    /// Segments being prepared. Whatever a crash leaves here is discarded.
    pub(crate) fn staging(&self) -> PathBuf {
        self.root.join("staging")
    }

    /// Segments that are committed. Whatever a crash leaves here is moved into the log.
    pub(crate) fn committed(&self) -> PathBuf {
        self.root.join("committed")
    }

    /// Torn lines and damaged segments, kept for a person to look at.
    pub(crate) fn set_aside(&self) -> PathBuf {
        self.own("set-aside")
    }

    /// In a mirror: which run of the machine last wrote to it.
    pub(crate) fn boot(&self) -> PathBuf {
        self.root.join("boot")
    }

    /// In a mirror: where the upstream log is laid out while it is being repaired.
    pub(crate) fn repair_dir(&self) -> PathBuf {
        self.root.join("workbench")
    }

    /// One file for each conversation. Erasure cuts them short.
    pub(crate) fn conversations(&self) -> PathBuf {
        self.own("conversations")
    }

    /// The state of agents, each in a directory of its own.
    pub(crate) fn agents(&self) -> PathBuf {
        self.own("agent")
    }

    /// Scratch space for the layers above. Erasure empties it.
    pub(crate) fn cache(&self) -> PathBuf {
        self.own("cache")
    }

    /// The directory stays, or whoever next wrote there would make one that others can read.
    pub(crate) fn empty_cache(&self) -> Result<()> {
        let cache = self.cache();
        if !cache.is_dir() || cache.is_symlink() {
            return Ok(self.disk.remove(&cache)?);
        }
        holo_disk::list(&cache)?.iter().try_for_each(|entry| self.disk.remove(&entry.path()))?;
        Ok(self.disk.sync_dir(&cache)?)
    }

    fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let mut entries = holo_disk::list(&self.root)?;
        entries.retain(|entry| entry.file_name().to_str().is_some_and(&is_wanted));
        Ok(entries.iter().map(DirEntry::path).collect())
    }

    fn own(&self, name: &str) -> PathBuf {
        self.numbered(name, self.user_suffix(name))
    }

    /// This user's id, if the plain `name` belongs or once belonged to another user.
    fn user_suffix(&self, name: &str) -> Option<u32> {
        let has_own = |&user: &u32| self.numbered(name, Some(user)).exists();
        holo_disk::user_number()
            .filter(has_own)
            .or_else(|| holo_disk::shut_out_user(&self.root.join(name)))
    }

    fn numbered(&self, name: &str, user: Option<u32>) -> PathBuf {
        self.root.join(user.map_or_else(|| name.to_owned(), |user| format!("{name}-{user}")))
    }
}
