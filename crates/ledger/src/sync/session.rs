//! One sync from start to end: what is the same whatever the remote.

use std::collections::BTreeSet;

use holo_claims::{Claim, State};
use holo_disk::Lock;
use holo_store::{Snapshot, Store, Tag};

use super::deliver::{Delivered, Delivery};
use super::memo::{self, Memo};
use super::parcel::Parcel;
use super::remote::Via;
use super::{Options, Publication, Remote, Synced, git, peer};
use crate::error::Result;
use crate::{EntryId, Ledger};

pub(super) struct Session<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) how: &'a Options,
    pub(super) report: Synced,
    /// The claims that gained a version at either end, and so may now be in conflict.
    revised: BTreeSet<EntryId>,
    announce: &'a mut dyn FnMut(&Publication) -> bool,
}

impl Ledger {
    /// Receives the entries that this ledger lacks, and sends those that `remote` lacks.
    ///
    /// Before the first push to a remote, `announce` is told what is about to be published, and
    /// says whether to go on. Private entries are never sent.
    pub fn sync(
        &self,
        remote: &Remote,
        how: &Options,
        mut announce: impl FnMut(&Publication) -> bool,
    ) -> Result<Synced> {
        let report = Synced { remote: remote.to_string(), ..Synced::default() };
        let Some(_turn) = take_turn(&self.store, how).map_err(holo_store::Error::from)? else {
            return Ok(Synced { skipped: true, ..report });
        };
        let (revised, announce) = (BTreeSet::new(), &mut announce);
        let mut session = Session { ledger: self, how, report, revised, announce };
        if self.store.is_fresh_copy() {
            session.warn("this store is a copy of another, so it will write to a new strand");
        }
        session.finish_erasures(&self.store)?;
        if how.accept_erasures {
            // A person's word counts even if the remote then turns out to be out of reach.
            session.receive(&mut session.parcel(), "", &[])?;
        }
        match &remote.via {
            Via::Git { branch } => git::sync(&mut session, &remote.name, branch.as_deref())?,
            Via::Store(store) => peer::sync(&mut session, store)?,
        }
        session.finish()
    }
}

impl Session<'_> {
    pub(super) fn parcel(&self) -> Parcel {
        Parcel::new(&memo::dir(&self.ledger.store))
    }

    /// An earlier sync may have died between merging an erasure and destroying its text.
    pub(super) fn finish_erasures(&self, store: &Store) -> Result<()> {
        if store.read()?.has(Tag::Doomed)? {
            store.write(self.ledger.fresh_strand())?.commit()?;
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
        let delivery = Delivery { parcel, from, head, accept_erasures: self.how.accept_erasures };
        let delivered = delivery.to(self.ledger)?;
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
            self.report.first_push = memo.announced.then_some(publication);
        }
        memo.announced
    }

    fn finish(mut self) -> Result<Synced> {
        let snapshot = self.ledger.store.read()?;
        let claims = snapshot.histories(self.revised)?.into_iter().filter_map(Claim::fold);
        let conflicted = claims.filter(|claim| claim.state() == State::Conflicted);
        self.report.conflicted = conflicted.map(|claim| claim.root()).collect();
        self.report.held.extend(snapshot.held()?);
        Ok(self.report)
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
    snapshot.strands().iter().filter(|it| is_private(&it.name)).map(|it| it.entries).sum()
}

/// One sync of a store at a time. This lock keeps no reader or writer waiting.
fn take_turn(store: &Store, how: &Options) -> Result<Option<Lock>, holo_disk::Error> {
    let dir = memo::dir(store);
    if !dir.is_dir() {
        store.disk().create_dir(&dir)?;
    }
    match how.unattended {
        Some(_) => Lock::try_exclusive(&dir.join("lock")),
        None => Lock::exclusive(&dir.join("lock")).map(Some),
    }
}
