//! Every file operation that durability rests on. Nothing else in this crate changes the log.

use std::fs::{self, DirEntry, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{During, Result};

/// Creates a directory, and makes its name durable.
pub(crate) fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).during("create", path)?;
    sync_parent(path)
}

/// Adds `bytes` to the end of a file, creating it if need be. Not durable until [`sync`].
pub(crate) fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(bytes)).during("write", path)
}

/// Copies a file. Not durable until [`sync`].
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map(drop).during("write", to)
}

pub(crate) fn sync(path: &Path) -> Result<()> {
    writable(path).and_then(|file| file.sync_data()).during("sync", path)
}

/// Durably cuts a file to `len` bytes.
pub(crate) fn truncate(path: &Path, len: u64) -> Result<()> {
    writable(path).and_then(|file| file.set_len(len)).during("truncate", path)?;
    sync(path)
}

/// Moves a file or directory. Not durable until [`sync_parent`] of the destination.
pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).during("write", to)
}

/// Removes a file or a directory tree, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    or_absent(removed).during("remove", path)
}

/// Gives a file new content in one step: a crash leaves the old or the new, never a mixture.
/// `content` is handed the path of the file that will take its place.
pub(crate) fn replace(path: &Path, content: impl FnOnce(&Path) -> Vec<u8>) -> Result<()> {
    let next = path.with_added_extension("new");
    remove(&next)?;
    append(&next, b"")?;
    append(&next, &content(&next))?;
    sync(&next)?;
    rename(&next, path)
}

/// Writes over the start of a file. Not durable until [`sync`].
pub(crate) fn overwrite(path: &Path, bytes: &[u8]) -> Result<()> {
    writable(path).and_then(|mut file| file.write_all(bytes)).during("write", path)
}

/// Makes the names in a directory durable.
pub(crate) fn sync_dir(dir: &Path) -> Result<()> {
    // Windows cannot open a directory this way, and journals names by itself.
    if cfg!(unix) {
        File::open(dir).and_then(|dir| dir.sync_all()).during("sync", dir)?;
    }
    Ok(())
}

/// Makes the name of `path` durable.
pub(crate) fn sync_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), sync_dir)
}

/// What a directory holds; nothing, if it is not there.
pub(crate) fn list(dir: &Path) -> Result<Vec<DirEntry>> {
    or_absent(fs::read_dir(dir).and_then(Iterator::collect)).during("list", dir)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).during("read", path)
}

/// Something that survives renaming a file, but not copying it.
pub(crate) fn identify(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let born = metadata.created().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    #[cfg(unix)]
    let place = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let place = holo_identity::Digest::of(path.parent()?.as_os_str().as_encoded_bytes());
    Some(format!("{place}@{}", born.unwrap_or_default()))
}

/// An advisory lock on a store, released when dropped or when its process dies.
pub(crate) struct Lock(Option<File>);

impl Lock {
    /// Waits until nobody writes.
    pub(crate) fn shared(path: &Path) -> Result<Self> {
        Self::take(path, File::lock_shared)
    }

    /// Waits until nobody reads or writes.
    pub(crate) fn exclusive(path: &Path) -> Result<Self> {
        Self::take(path, File::lock)
    }

    fn take(path: &Path, lock: fn(&File) -> io::Result<()>) -> Result<Self> {
        let create = || OpenOptions::new().create(true).append(true).open(path);
        // A read-only store can still be locked; one that lacks the file has no writers.
        let file = or_absent(create().or_else(|_| File::open(path)).map(Some));
        let held = Self(file.during("open", path)?);
        held.0.iter().try_for_each(lock).during("lock", path)?;
        Ok(held)
    }
}

fn writable(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

fn or_absent<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
