//! A [`Disk`] performs file operations, and combines them into durable steps. A [`Device`] lets a
//! test intercept them.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::error::Result;
use crate::{Error, Op};

/// Receives each file operation in place of the file system.
pub trait Device: Send + Sync {
    /// Performs `op`, or fails it.
    fn apply(&self, op: Op<'_>) -> io::Result<()>;
}

/// Where operations go: by default, to the real file system.
#[derive(Clone, Default)]
pub struct Disk {
    device: Option<Arc<dyn Device>>,
    pub(crate) is_private: bool,
}

impl Disk {
    /// A disk that hands every operation to `device`.
    pub fn on(device: Arc<dyn Device>) -> Self {
        Self { device: Some(device), is_private: false }
    }

    /// The same disk, on which what is created is closed to other users, whatever the umask.
    pub fn private(&self) -> Self {
        Self { is_private: true, ..self.clone() }
    }

    /// Does one operation.
    pub fn apply(&self, op: Op<'_>) -> Result<()> {
        let (action, path) = op.describe();
        let is_created =
            matches!(op, Op::CreateDir(_) | Op::Append(..)) && self.is_private && !path.exists();
        if is_created && self.device.is_none() && matches!(op, Op::Append(..)) {
            crate::create_private(path)?;
        }
        let done = self.device.as_ref().map_or_else(|| op.perform(), |device| device.apply(op));
        if is_created {
            crate::make_private(path);
        }
        done.map_err(Error::during(action, path))
    }

    /// Creates a directory and any missing above it, and makes their names durable.
    pub fn create_dir(&self, path: &Path) -> Result<()> {
        let is_missing = |dir: &&Path| !dir.as_os_str().is_empty() && !dir.exists();
        path.parent().filter(is_missing).into_iter().try_for_each(|dir| self.create_dir(dir))?;
        self.apply(Op::CreateDir(path))?;
        self.sync_parent(path)
    }

    /// The same for a directory that only its owner may look into.
    pub fn create_private_dir(&self, path: &Path) -> Result<()> {
        self.create_dir(path)?;
        crate::make_private(path);
        Ok(())
    }

    /// Adds `bytes` to the end of a file, creating it if need be. Not durable until synced.
    pub fn append(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.apply(Op::Append(path, bytes))
    }

    /// Durably cuts a file to `len` bytes.
    pub fn truncate(&self, path: &Path, len: u64) -> Result<()> {
        self.apply(Op::Truncate(path, len))?;
        self.sync(path)
    }

    /// Moves a file or directory. Not durable until the destination's parent is synced.
    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.apply(Op::Rename(from, to))
    }

    /// Removes a file or a directory tree, if it is there.
    pub fn remove(&self, path: &Path) -> Result<()> {
        self.apply(Op::Remove(path))
    }

    /// Makes a file's content durable.
    pub fn sync(&self, path: &Path) -> Result<()> {
        self.apply(Op::Sync(path))
    }

    /// Makes the names in a directory durable.
    pub fn sync_dir(&self, dir: &Path) -> Result<()> {
        self.apply(Op::SyncDir(dir))
    }

    /// Makes the name of `path` durable.
    pub fn sync_parent(&self, path: &Path) -> Result<()> {
        let named = |dir| if dir == Path::new("") { Path::new(".") } else { dir };
        path.parent().map(named).map_or(Ok(()), |dir| self.sync_dir(dir))
    }
}

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.device.is_some() { "Disk(device)" } else { "Disk(system)" })
    }
}
