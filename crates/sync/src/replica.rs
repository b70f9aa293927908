//! This copy of a ledger, and what a sync needs from whoever owns it.

use std::collections::BTreeSet;

use holo_chain::{EntryId, Strand};
use holo_git::Git;
use holo_store::{AcceptedErasures, Store, Writer};
use jiff::Timestamp;

use crate::error::Result;

/// The copy of a ledger that is to be synced.
#[derive(Debug, Clone, Copy)]
pub struct Replica<'a> {
    /// Its entries.
    pub store: &'a Store,
    /// The work tree whose remotes it can sync with.
    pub git: Option<&'a Git>,
}

/// Supplies a sync with the time, randomness, and the rule for erasures.
pub trait Owner {
    /// The time to put on a commit.
    fn now(&self) -> Timestamp;

    /// Random bytes, which spread out the retries of copies that race.
    fn random(&self) -> [u8; 16];

    /// The name for a new strand, should a store need one.
    fn fresh_strand(&self) -> Strand;

    /// Holds or releases each erasure that `writer` has merged into `store`, which may be a peer's.
    /// Returns the roots whose text the commit will destroy.
    fn settle_erasures(
        &self,
        store: &Store,
        writer: &mut Writer,
        accepted: AcceptedErasures,
    ) -> Result<BTreeSet<EntryId>>;
}
