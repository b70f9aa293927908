//! Replaces a file in one step, so that a reader or a crash finds the old content or the new.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::{Disk, Op};

/// A temporary file that will take the place of another. Dropping it removes it.
///
/// It ends up with the other's permissions, unless its disk is [private](Disk::private).
#[derive(Debug)]
pub struct Replacement {
    disk: Disk,
    path: PathBuf,
    temporary: PathBuf,
    keeps_permissions: bool,
    is_in_place: bool,
}

impl Disk {
    /// Gives a file this content, durably. It needs no lock: of two racing writers, the later wins.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stage(path, bytes)?.commit()?;
        self.sync_parent(path)
    }

    /// Replaces a file by way of `PATH.new`, whose path `content` is handed. That needs the caller's
    /// lock, and the new content is certain only once the parent is synced.
    pub fn replace(&self, path: &Path, content: impl FnOnce(&Path) -> Vec<u8>) -> Result<()> {
        let replacement = self.stage_as(path, path.with_added_extension("new"), b"")?;
        self.append(replacement.temporary(), &content(replacement.temporary()))?;
        replacement.commit()
    }

    /// Starts to replace `path`, with a file beside it that has a random name and holds `bytes`.
    pub fn stage(&self, path: &Path, bytes: &[u8]) -> Result<Replacement> {
        let name = format!(".holo-{:016x}.tmp", RandomState::new().hash_one(path));
        self.stage_as(path, path.with_file_name(name), bytes)
    }

    /// The same under a name that the caller can look for after a crash. It needs the caller's lock.
    pub fn stage_as(&self, path: &Path, temporary: PathBuf, bytes: &[u8]) -> Result<Replacement> {
        let keeps_permissions = !self.is_private && path.exists();
        // The old file may be closed to others, so the new one starts out that way.
        let disk = if keeps_permissions { self.private() } else { self.clone() };
        let path = path.to_owned();
        let staged = Replacement { disk, path, temporary, keeps_permissions, is_in_place: false };
        staged.disk.remove(&staged.temporary)?;
        staged.disk.append(&staged.temporary, bytes)?;
        Ok(staged)
    }
}

impl Replacement {
    /// Where the new content is until it is committed.
    pub fn temporary(&self) -> &Path {
        &self.temporary
    }

    /// Syncs the new content and puts it in place. That is certain once the parent is synced.
    pub fn commit(self) -> Result<()> {
        self.disk.sync(&self.temporary)?;
        self.commit_unsynced()
    }

    /// Puts the new content in place without a sync, for a file that a crash may damage.
    pub fn commit_unsynced(mut self) -> Result<()> {
        if self.keeps_permissions {
            self.disk.apply(Op::CopyPermissions(&self.path, &self.temporary))?;
        }
        self.disk.rename(&self.temporary, &self.path)?;
        self.is_in_place = true;
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if !self.is_in_place {
            let _ = self.disk.remove(&self.temporary);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn permissions_are_kept_unless_the_disk_is_private_and_nothing_shows_early_or_stays_behind() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("file");
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o754)).unwrap();

        let abandoned = Disk::default().stage(&path, b"abandoned").unwrap();
        assert_eq!(mode(abandoned.temporary()), 0o600);
        drop(abandoned);
        assert_eq!(fs::read(&path).unwrap(), b"old");

        for (disk, expected) in [(Disk::default(), 0o754), (Disk::default().private(), 0o600)] {
            disk.write(&path, b"new").unwrap();
            assert_eq!((fs::read(&path).unwrap(), mode(&path)), (b"new".into(), expected));
        }
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }
}
