//! Remembers what one agent in a session has been told, so that it is told each thing once.
//!
//! It is a cache of ids and paths. Losing it repeats a notice, and changes no claim's status.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use holo_identity::Digest;
use holo_ledger::{ClaimView, Ledger};
use holo_notes::Finding;
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use super::checkout::Checkout;
use super::{Call, cache_files};

/// Clients do not say when a session is over for good.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

pub(super) struct SessionCache {
    dir: PathBuf,
    /// Locked, because a client runs the hooks of parallel tools at once. None if it cannot be had.
    file: Option<File>,
    as_read: Vec<u8>,
    pub(super) session: Session,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Session {
    /// The claims that are in the agent's context, each with whether it was usable then.
    told: BTreeMap<String, bool>,
    /// Those of them that came with a prompt.
    prompted: BTreeSet<String>,
    /// The claims known to be stale, so that no later edit is blamed for them.
    stale: BTreeSet<String>,
    /// The outdated lines that were reported, each with the file that it is about.
    outdated: BTreeMap<Digest, Option<WorkspacePath>>,
    was_warned: bool,
    /// The work tree after the last command.
    pub(super) checkout: Option<Checkout>,
    /// The workspace's instruction files, which take a listing of it to find.
    pub(super) documents: Option<Vec<WorkspacePath>>,
}

impl SessionCache {
    pub(super) fn open(ledger: &Ledger, call: &Call) -> Self {
        let dir = ledger.cache_dir().join("sessions");
        let root = ledger.workspace().root().display();
        let name = Digest::of(format!("{root}\0{}\0{}", call.session(), call.agent()).as_bytes());
        let (file, as_read) = locked(&dir, &name.to_string()).ok().unzip();
        let as_read = as_read.unwrap_or_default();
        let session = serde_json::from_slice(&as_read).unwrap_or_default();
        Self { dir, file, as_read, session }
    }

    /// Whether what is noted now will be known to the next call.
    pub(super) fn is_saved(&self) -> bool {
        self.file.is_some()
    }

    pub(super) fn remove_old_sessions(&self) {
        cache_files::remove_old(&self.dir, KEPT_FOR);
    }

    fn save(&self) -> io::Result<()> {
        let bytes = serde_json::to_vec(&self.session)?;
        let Some(mut file) = self.file.as_ref().filter(|_| bytes != self.as_read) else {
            return Ok(());
        };
        file.rewind()?;
        file.write_all(&bytes)?;
        // Emptying it first would make some file systems sync it when it is closed.
        file.set_len(bytes.len() as u64)
    }
}

impl Session {
    /// Notes that the agent's context is gone, and with it all that it was told.
    pub(super) fn forget_context(&mut self) {
        self.told.clear();
        self.prompted.clear();
        self.outdated.clear();
        self.was_warned = false;
    }

    /// Whether the agent has been told of `claim` as it now stands.
    pub(super) fn knows(&self, claim: &ClaimView) -> bool {
        self.told.get(&key(claim)) == Some(&claim.status.is_usable())
    }

    pub(super) fn mark_told(&mut self, claim: &ClaimView) {
        self.told.insert(key(claim), claim.status.is_usable());
    }

    pub(super) fn came_with_a_prompt(&self, claim: &ClaimView) -> bool {
        self.prompted.contains(&key(claim))
    }

    pub(super) fn mark_prompted(&mut self, claim: &ClaimView) {
        self.prompted.insert(key(claim));
    }

    /// Notes that `stale` are all the claims that are stale so far.
    pub(super) fn start_with<'a>(&mut self, stale: impl Iterator<Item = &'a ClaimView>) {
        self.stale = stale.map(key).collect();
    }

    /// Notes that `claim` is stale, and returns whether that is news to the agent.
    pub(super) fn mark_stale(&mut self, claim: &ClaimView) -> bool {
        self.stale.insert(key(claim)) && !self.knows(claim)
    }

    /// Notes that `claim` holds, so that it is reported if it goes stale again.
    pub(super) fn mark_holding(&mut self, claim: &ClaimView) {
        self.stale.remove(&key(claim));
        if !self.knows(claim) {
            self.told.remove(&key(claim));
        }
    }

    /// Notes that `findings` are all the outdated lines about `files`, and keeps those that are new.
    pub(super) fn mark_outdated(&mut self, files: &[WorkspacePath], findings: &mut Vec<Finding>) {
        let is_about_them =
            |subject: &WorkspacePath| files.iter().any(|file| file.is_within(subject));
        let earlier =
            self.outdated.extract_if(.., |_, subject| subject.as_ref().is_some_and(is_about_them));
        let earlier: BTreeMap<_, _> = earlier.collect();
        findings.retain(|Finding { file, term, source_line, subject, .. }| {
            // Not by its number, which changes with every line above it.
            let line = Digest::of(format!("{file}\0{term}\0{source_line}").as_bytes());
            self.outdated.insert(line, subject.clone());
            !earlier.contains_key(&line)
        });
    }

    /// Notes that the store is unavailable, and returns whether that is new.
    pub(super) fn mark_warned(&mut self) -> bool {
        !std::mem::replace(&mut self.was_warned, true)
    }
}

impl Drop for SessionCache {
    fn drop(&mut self) {
        let _ = self.save();
    }
}

/// A version with its evidence: one that was confirmed can go stale anew.
fn key(claim: &ClaimView) -> String {
    format!("{:.16} {}", claim.id, claim.confirmed.unwrap_or(claim.time).as_millisecond())
}

/// The locked file, and what it holds.
fn locked(dir: &Path, name: &str) -> io::Result<(File, Vec<u8>)> {
    let mut file = cache_files::lock(dir, name)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, bytes))
}
