//! Reads files and directories. Reads cannot be damaged by a crash, so they bypass the
//! [`Disk`](crate::Disk).

use std::fs::{self, DirEntry};
use std::path::Path;

use crate::Error;
use crate::error::{Result, or_absent};

/// What a directory holds; nothing, if it is not there.
pub fn list(dir: &Path) -> Result<Vec<DirEntry>> {
    or_absent(fs::read_dir(dir).and_then(Iterator::collect)).map_err(Error::during("list", dir))
}

/// The whole of a file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::during("read", path))
}

/// The same, or nothing if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    or_absent(fs::read(path).map(Some)).map_err(Error::during("read", path))
}

/// An identifier of a file that survives renaming it, but not copying it.
pub fn identify(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let born = metadata.created().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    #[cfg(unix)]
    let place = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let place = holo_identity::Digest::of(path.parent()?.as_os_str().as_encoded_bytes());
    Some(format!("{place}@{}", born.unwrap_or_default()))
}
