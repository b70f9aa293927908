//! The state of a sync under way, and the steps that git remotes and stores share.

use std::collections::BTreeSet;

use holo_chain::EntryId;
use holo_store::{AcceptedErasures, Snapshot, Store, Tag};

use crate::delivery::{Delivered, Delivery};
use crate::error::Result;
use crate::memo::{LocalMemo, Memo};
use crate::parcel::Parcel;
use crate::{Options, Owner, Publication, Replica, Synced, memo};

pub(super) struct Session<'a> {
    pub(super) replica: &'a Replica<'a>,
    pub(super) owner: &'a dyn Owner,
    pub(super) how: &'a Options,
    pub(super) report: Synced,
    pub(super) local: LocalMemo,
    /// The claims that gained a version at either end, and so may now be in conflict.
    pub(super) revised: BTreeSet<EntryId>,
    pub(super) announce: &'a mut dyn FnMut(&Publication) -> bool,
}

impl Session<'_> {
    pub(super) fn parcel(&self) -> Parcel {
        Parcel::new(&memo::dir(self.replica.store))
    }

    /// An earlier sync may have died between merging an erasure and destroying its text.
    pub(super) fn finish_erasures(&self, store: &Store) -> Result<()> {
        if store.read()?.has(Tag::AwaitingErasure)? {
            store.write(self.owner.fresh_strand())?.commit()?;
        }
        Ok(())
    }

    /// Merges into our own store a parcel from a place that says it has `head`.
    pub(super) fn receive(
        &mut self,
        parcel: &mut Parcel,
        from: &str,
        head: &[EntryId],
    ) -> Result<()> {
        let accepted =
            if self.how.accept_erasures { AcceptedErasures::All } else { AcceptedErasures::None };
        let delivered =
            Delivery { parcel, from, head, accepted }.merge_into(self.replica.store, self.owner)?;
        self.report.received += self.record(delivered);
        Ok(())
    }

    /// Takes note of a delivery in either direction, and returns how many entries were new.
    pub(super) fn record(&mut self, delivered: Delivered) -> u64 {
        self.report.erased.extend(delivered.erased);
        self.revised.extend(delivered.revised);
        for warning in delivered.warnings {
            self.warn(warning);
        }
        delivered.new
    }

    /// Whether anything could be sent to the remote of this `memo`.
    pub(super) fn may_send(&self, memo: &Memo) -> bool {
        !self.how.pull_only && (memo.announced || self.how.unattended.is_none())
    }

    /// Announces a first push, and says whether to go on. `private` entries stay behind.
    pub(super) fn announce(
        &mut self,
        memo: &mut Memo,
        to: &str,
        parcel: &Parcel,
        private: u64,
    ) -> bool {
        if !memo.announced {
            let claims = parcel.chunks.iter().map(|chunk| chunk.claims).sum();
            let publication =
                Publication { claims, entries: parcel.entries(), private, to: to.into() };
            memo.announced = (self.announce)(&publication);
            if memo.announced {
                self.report.first_push.get_or_insert(publication);
            }
        }
        memo.announced
    }

    /// Says it once, however often a race makes us look.
    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.report.warnings.contains(&warning) {
            self.report.warnings.push(warning);
        }
    }
}

pub(super) fn private_entries(snapshot: &Snapshot) -> u64 {
    let is_private = |name: &str| name.parse().is_ok_and(holo_chain::Strand::is_private);
    let private = snapshot.strands().into_iter().filter(|strand| is_private(&strand.name));
    private.map(|strand| strand.entries).sum()
}
