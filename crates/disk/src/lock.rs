//! Keeping other threads and processes out.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use crate::Error;
use crate::error::{Result, or_absent};

/// An advisory lock on a file, released when dropped or when its process dies.
#[derive(Debug)]
pub struct Lock(Option<File>);

impl Lock {
    /// Waits until nobody writes.
    pub fn shared(path: &Path) -> Result<Self> {
        Self::take(path, File::lock_shared)
    }

    /// Waits until nobody reads or writes.
    pub fn exclusive(path: &Path) -> Result<Self> {
        Self::take(path, File::lock)
    }

    /// Like [`exclusive`](Self::exclusive), but gives `None` instead of waiting.
    pub fn try_exclusive(path: &Path) -> Result<Option<Self>> {
        match Self::take(path, |file| Ok(file.try_lock()?)) {
            Err(error) if error.source.kind() == io::ErrorKind::WouldBlock => Ok(None),
            taken => taken.map(Some),
        }
    }

    fn take(path: &Path, lock: fn(&File) -> io::Result<()>) -> Result<Self> {
        let create = || OpenOptions::new().create(true).append(true).open(path);
        // A read-only directory can still be locked; one that lacks the file has no writers.
        let file = or_absent(create().or_else(|_| File::open(path)).map(Some));
        let held = Self(file.map_err(Error::during("open", path))?);
        held.0.iter().try_for_each(lock).map_err(Error::during("lock", path))?;
        Ok(held)
    }
}
