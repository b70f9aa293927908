//! What a sync is asked to do, and what it reports.

use std::collections::BTreeSet;
use std::time::Duration;

use holo_chain::EntryId;
use serde::Serialize;

use crate::Remnant;

/// How to sync.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Receive, and send nothing.
    pub pull_only: bool,
    /// Destroy the text under every erasure, held or arriving. Only a person should decide that.
    pub accept_erasures: bool,
    /// Nobody is watching: git may not prompt and is stopped after this long, a sync that is
    /// already running is left to it, and a first push is not made.
    pub unattended: Option<Duration>,
}

/// What a store is about to send to a remote that it has never sent to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Publication {
    /// How many of the entries are claims.
    pub claims: u64,
    /// How many entries go.
    pub entries: u64,
    /// How many private entries stay.
    pub private: u64,
    /// Where they go, without any password.
    pub to: String,
}

/// What a sync did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Synced {
    /// The claims that it brought a new version of, and that are now conflicted.
    pub conflicted: BTreeSet<EntryId>,
    /// The claims whose text it destroyed, at either end.
    pub erased: BTreeSet<EntryId>,
    /// What was announced, if this was the first push to this remote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_push: Option<Publication>,
    /// The claims whose text an erasure hides, and that wait for a person before it is destroyed.
    pub held: BTreeSet<EntryId>,
    /// How many entries were new here.
    pub received: u64,
    /// Where erased text still is, at this remote or any other, or in this clone's refs.
    pub remains: Vec<Remnant>,
    /// The remote, without any password.
    pub remote: String,
    /// How many entries were new there.
    pub sent: u64,
    /// Whether nothing was done, because another sync was running.
    pub skipped: bool,
    /// How many shared entries the remote still lacks.
    pub unsent: u64,
    /// Forks, damage at the remote, and whatever else was out of the ordinary.
    pub warnings: Vec<String>,
}
