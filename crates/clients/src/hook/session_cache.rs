//! Remembers which stale claims a session has been told of, so that each is reported once.
//!
//! It is a cache of ids and paths. Losing it repeats a notice, and changes no claim's status.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use holo_identity::Digest;
use holo_ledger::{ClaimView, Ledger};
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use super::Call;

/// Clients do not say when a session is over for good.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

pub(super) struct SessionCache {
    dir: PathBuf,
    /// Locked, because a client runs the hooks of parallel edits at once. None if it cannot be had.
    file: Option<File>,
    reported: Reported,
}

#[derive(Default, Serialize, Deserialize)]
struct Reported {
    /// The claims known to be stale, each with the files to watch for its recovery.
    stale: BTreeMap<String, Vec<WorkspacePath>>,
    was_warned: bool,
}

impl SessionCache {
    pub(super) fn open(ledger: &Ledger, call: &Call) -> Self {
        let dir = ledger.cache_dir().join("sessions");
        let session = format!("{}\0{}", ledger.workspace().root().display(), call.session());
        let file = locked(&dir, &Digest::of(session.as_bytes()).to_string()).ok();
        let reported =
            file.as_ref().and_then(|file| serde_json::from_reader(io::BufReader::new(file)).ok());
        Self { dir, file, reported: reported.unwrap_or_default() }
    }

    /// Whether what is noted now will be known to the next call.
    pub(super) fn is_saved(&self) -> bool {
        self.file.is_some()
    }

    /// Starts over, with `stale` counted as already reported.
    pub(super) fn restart<'a>(mut self, stale: impl Iterator<Item = &'a ClaimView>) {
        let stale = stale.map(|claim| (key(claim), Vec::new())).collect();
        self.reported = Reported { stale, was_warned: false };
        for entry in fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            if age > Some(KEPT_FOR) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Notes that `claim` is stale, and returns whether that is new.
    pub(super) fn mark_stale(&mut self, claim: &ClaimView) -> bool {
        let files = claim.citations.iter().filter_map(|citation| citation.path.clone());
        self.reported.stale.insert(key(claim), files.collect()).is_none()
    }

    /// Notes that `claim` holds, so that it is reported if it goes stale again.
    pub(super) fn forget(&mut self, claim: &ClaimView) {
        self.reported.stale.remove(&key(claim));
    }

    pub(super) fn watched(&self) -> impl Iterator<Item = WorkspacePath> {
        self.reported.stale.values().flatten().cloned()
    }

    /// Notes that the store is unavailable, and returns whether that is new.
    pub(super) fn mark_warned(&mut self) -> bool {
        !std::mem::replace(&mut self.reported.was_warned, true)
    }

    fn save(&self) -> io::Result<()> {
        let Some(mut file) = self.file.as_ref() else { return Ok(()) };
        file.rewind()?;
        file.set_len(0)?;
        file.write_all(&serde_json::to_vec(&self.reported)?)
    }
}

impl Drop for SessionCache {
    fn drop(&mut self) {
        let _ = self.save();
    }
}

/// A version with its evidence: one that was confirmed can go stale anew.
fn key(claim: &ClaimView) -> String {
    format!("{} {}", claim.id, claim.confirmed.unwrap_or(claim.time))
}

fn locked(dir: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let file =
        File::options().read(true).write(true).create(true).truncate(false).open(dir.join(name))?;
    file.lock()?;
    Ok(file)
}
