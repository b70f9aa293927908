//! The list of operations by which holo changes a file that must survive a crash.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use crate::error::or_absent;

/// One operation. No content is durable before its `Sync`, and no name before its `SyncDir`.
#[derive(Debug, Clone, Copy)]
pub enum Op<'a> {
    /// Creates a directory in one that exists, unless it is there.
    CreateDir(&'a Path),
    /// Adds bytes to the end of a file, creating it if need be.
    Append(&'a Path, &'a [u8]),
    /// Writes over the start of a file.
    Overwrite(&'a Path, &'a [u8]),
    /// Copies the first file to the second.
    Copy(&'a Path, &'a Path),
    /// Gives the second file the permissions of the first.
    CopyPermissions(&'a Path, &'a Path),
    /// Cuts a file to this length.
    Truncate(&'a Path, u64),
    /// Sets when a file was last modified.
    SetModified(&'a Path, SystemTime),
    /// Moves the first file or directory to the second name.
    Rename(&'a Path, &'a Path),
    /// Removes a file or a directory tree, if it is there.
    Remove(&'a Path),
    /// Makes a file's content durable, whoever wrote it.
    Sync(&'a Path),
    /// The same, with its time of modification.
    SyncAll(&'a Path),
    /// Makes the names in a directory durable.
    SyncDir(&'a Path),
}

impl<'a> Op<'a> {
    /// Does it, on the real file system.
    pub fn perform(self) -> io::Result<()> {
        let writable = |path| OpenOptions::new().write(true).open(path);
        match self {
            Self::CreateDir(path) => fs::create_dir_all(path),
            Self::Append(path, bytes) => {
                OpenOptions::new().create(true).append(true).open(path)?.write_all(bytes)
            }
            Self::Overwrite(path, bytes) => writable(path)?.write_all(bytes),
            Self::Copy(from, to) => fs::copy(from, to).map(drop),
            Self::CopyPermissions(from, to) => {
                fs::set_permissions(to, from.metadata()?.permissions())
            }
            Self::Truncate(path, len) => writable(path)?.set_len(len),
            Self::SetModified(path, time) => writable(path)?.set_modified(time),
            Self::Rename(from, to) => fs::rename(from, to),
            Self::Remove(path) if path.is_dir() => or_absent(fs::remove_dir_all(path)),
            Self::Remove(path) => or_absent(fs::remove_file(path)),
            Self::Sync(path) => writable(path).or_else(|_| File::open(path))?.sync_data(),
            Self::SyncAll(path) => writable(path)?.sync_all(),
            Self::SyncDir(path) if cfg!(unix) => File::open(path)?.sync_all(),
            // Windows cannot open a directory this way, and journals names by itself.
            Self::SyncDir(_) => Ok(()),
        }
    }

    /// The file or directory that it changes.
    pub fn path(self) -> &'a Path {
        self.describe().1
    }

    pub(crate) fn describe(self) -> (&'static str, &'a Path) {
        match self {
            Self::CreateDir(path) => ("create", path),
            Self::Append(path, _)
            | Self::Overwrite(path, _)
            | Self::SetModified(path, _)
            | Self::Copy(_, path)
            | Self::CopyPermissions(_, path)
            | Self::Rename(_, path) => ("write", path),
            Self::Truncate(path, _) => ("truncate", path),
            Self::Remove(path) => ("remove", path),
            Self::Sync(path) | Self::SyncAll(path) | Self::SyncDir(path) => ("sync", path),
        }
    }
}
