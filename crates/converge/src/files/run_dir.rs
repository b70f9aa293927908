//! The directory in which runs keep receipts, attempts, backups and the changes that a checkpoint
//! names. These hold source code and output, and are never synced.

use std::path::{Path, PathBuf};

use holo_agent::host;
use holo_disk::Disk;
use holo_gates::receipt::Receipt;
use holo_identity::Digest;
use holo_receipts::receipt::Transformation;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::changes::Changes;
use crate::Attempt;
use crate::error::{Error, Result};

/// The directory of one workspace's engine. Writing to it needs the engine's lock.
pub(crate) struct RunDir {
    pub(crate) dir: PathBuf,
    pub(crate) disk: Disk,
}

impl RunDir {
    pub(crate) fn of(home: &host::Home) -> Self {
        Self { dir: home.dir().to_owned(), disk: Disk::default() }
    }

    pub(crate) fn put_attempt(&self, run: &str, attempt: &Attempt) -> Result<()> {
        self.write(&self.attempt_file(run, attempt.round), &encode(attempt)?)
    }

    pub(crate) fn attempt(&self, run: &str, round: u32) -> Option<Attempt> {
        load(&self.attempt_file(run, round)).ok()
    }

    /// An unused path at which to keep a version of the user's file at `relative`.
    pub(crate) fn free_backup_path(&self, relative: &Path) -> PathBuf {
        let (mut place, mut number) = (self.dir.join("originals").join(relative), 1);
        while place.symlink_metadata().is_ok() {
            number += 1;
            place = self.dir.join(format!("originals-{number}")).join(relative);
        }
        place
    }

    pub(crate) fn receipts(&self) -> PathBuf {
        self.dir.join("receipts")
    }

    pub(crate) fn put_receipt(&self, receipt: &Receipt<Transformation>) -> Result<()> {
        self.write(&self.receipts().join(format!("{}.json", receipt.id())), receipt.bytes())
    }

    pub(crate) fn put_changes(&self, changes: &Changes) -> Result<Digest> {
        let bytes = encode(changes)?;
        let digest = Digest::of(&bytes);
        self.write(&self.changes_file(digest), &bytes).map(|()| digest)
    }

    pub(crate) fn changes(&self, digest: Digest) -> Result<Changes> {
        load(&self.changes_file(digest))
    }

    /// Removes all changes but those that the checkpoint names.
    pub(crate) fn remove_changes_except(&self, kept: Option<Digest>) -> Result<()> {
        let kept = kept.map(|digest| self.changes_file(digest));
        for file in holo_disk::list(&self.dir.join("changes"))? {
            if Some(file.path()) != kept {
                self.disk.remove(&file.path())?;
            }
        }
        Ok(())
    }

    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let disk = self.disk.private();
        disk.create_dir(path.parent().unwrap_or(&self.dir))?;
        disk.replace(path, |_| bytes.to_vec())?;
        Ok(disk.sync_parent(path)?)
    }

    fn attempt_file(&self, run: &str, round: u32) -> PathBuf {
        self.dir.join(format!("attempts/{run}-{round}.json"))
    }

    fn changes_file(&self, digest: Digest) -> PathBuf {
        self.dir.join(format!("changes/{digest}.json"))
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Error::Halted(error.to_string()))
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let damaged = |why: String| host::Error::Damaged { path: path.to_owned(), why }.into();
    serde_json::from_slice(&holo_disk::read(path)?).map_err(|error| damaged(error.to_string()))
}
