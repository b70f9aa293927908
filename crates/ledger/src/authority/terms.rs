//! What a permit is to allow, before it is signed.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use holo_identity::Digest;
use holo_permits::{Action, scripted_target};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// What a permit is to allow, and on which conditions.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// What is allowed.
    pub action: Action,
    /// On what.
    pub target: Digest,
    /// The target in words. It outlives erasure, so it must not hold a claim's text.
    pub summary: Option<String>,
    /// When it starts, if not now.
    pub not_before: Option<Timestamp>,
    /// How long it lasts from then.
    pub ttl: SignedDuration,
    /// How many times it can be used.
    pub uses: NonZeroU32,
    /// The ids of claims that must still hold, on the evidence they have now.
    pub given: Vec<String>,
    /// Whether the ledger must stay as it is now, bookkeeping aside.
    pub at_head: bool,
    pub(crate) coverage: Option<Coverage>,
}

impl Terms {
    /// One use, within ten minutes, with no conditions.
    pub fn new(action: Action, target: Digest) -> Self {
        Self {
            action,
            target,
            summary: None,
            not_before: None,
            ttl: SignedDuration::from_mins(10),
            uses: NonZeroU32::MIN,
            given: Vec::new(),
            at_head: false,
            coverage: None,
        }
    }

    /// The files whose content is part of the target, by their paths from the workspace's root.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.coverage.iter().flat_map(Coverage::paths)
    }

    /// A signer may also have allowed the command whatever its scripts hold.
    pub(crate) fn accepts(&self, signed: Digest) -> bool {
        let bare = self.coverage.as_ref().map(|coverage| coverage.command);
        signed == self.target || Some(signed) == bare
    }
}

/// What the target of a command that names scripts is made of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Coverage {
    /// The digest of the directory and the arguments.
    pub(super) command: Digest,
    pub(super) scripts: BTreeMap<String, Digest>,
}

impl Coverage {
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.scripts.keys().map(String::as_str)
    }

    pub(crate) fn target(&self) -> Digest {
        scripted_target(self.command, &self.scripts)
    }

    pub(crate) fn differences(&self, other: &Self) -> BTreeSet<String> {
        let differs = |path: &&str| self.scripts.get(*path) != other.scripts.get(*path);
        self.paths().chain(other.paths()).filter(differs).map(str::to_owned).collect()
    }
}
