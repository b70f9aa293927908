//! One sync from start to end: what is the same whatever the remote.

use std::collections::BTreeSet;
use std::time::Duration;

use holo_chain::EntryId;
use holo_claims::{Claim, State};
use holo_disk::{Holder, Lock, Wait};
use holo_receipts::Kind;
use holo_store::{Accepted, Snapshot, Store, Tag};

use super::deliver::{Delivered, Delivery};
use super::memo::{self, LocalMemo, Memo};
use super::parcel::Parcel;
use super::refill::{Donors, lost_bodies};
use super::remote::Via;
use super::{Options, Publication, Remote, Synced, git, peer};
use crate::error::Result;
use crate::{Owner, Replica, SyncError};

/// How long to wait for another sync of this store, which may itself be waiting on the network.
const TURN_TIMEOUT: Duration = Duration::from_secs(30);
/// How many notices unattended syncs leave. The earliest make way.
const MAX_UNREAD: usize = 20;

pub(super) struct Session<'a> {
    pub(super) replica: &'a Replica<'a>,
    pub(super) owner: &'a dyn Owner,
    pub(super) how: &'a Options,
    pub(super) report: Synced,
    pub(super) local: LocalMemo,
    /// The claims that gained a version at either end, and so may now be in conflict.
    revised: BTreeSet<EntryId>,
    announce: &'a mut dyn FnMut(&Publication) -> bool,
}

impl Replica<'_> {
    /// Receives the entries that this store lacks, and sends those that `remote` lacks.
    ///
    /// Before the first push to a remote, `announce` is told what is about to be published, and
    /// says whether to go on. Private entries are never sent.
    pub fn sync(
        &self,
        owner: &dyn Owner,
        remote: &Remote,
        how: &Options,
        mut announce: impl FnMut(&Publication) -> bool,
    ) -> Result<Synced> {
        let report = Synced { remote: remote.to_string(), ..Synced::default() };
        let Some(_turn) = take_turn(self.store, how).map_err(holo_store::Error::from)? else {
            return Ok(Synced { skipped: true, ..report });
        };
        let (revised, announce) = (BTreeSet::new(), &mut announce);
        let local = LocalMemo::load(self.store);
        let mut session = Session { replica: self, owner, how, report, local, revised, announce };
        let outcome = session.run(remote);
        session.pass_on_word(outcome.as_ref().err());
        session.local.save(self.store);
        outcome?;
        Ok(Synced { remains: self.open_erasures()?.remnants, ..session.report })
    }
}

impl Session<'_> {
    fn run(&mut self, remote: &Remote) -> Result<()> {
        let store = self.replica.store;
        if store.is_fresh_copy() {
            self.warn("this store is a copy of another, so it will write to a new strand");
        }
        match self.finish_erasures(store) {
            Err(damage @ SyncError::Store(holo_store::Error::Damaged(_))) => {
                // If the remote cannot make it whole, the damage is what a person needs to hear of.
                let found = damage.to_string();
                self.refill(remote).map_err(|_| damage)?;
                self.warn(format!("{found}; it was set aside, and refilled from {remote}"));
            }
            other => other?,
        }
        if self.how.accept_erasures {
            // A person's word counts even if the remote then turns out to be out of reach.
            self.receive(&mut self.parcel(), "", &[])?;
        }
        match &remote.via {
            Via::Git { branch } => git::sync(self, &remote.name, branch.as_deref())?,
            Via::Store(store) => {
                peer::sync(self, store)?;
                git::sweep(self)?;
            }
        }
        self.seek_lost_bodies(remote)?;

        let snapshot = store.read()?;
        let claims = snapshot.histories(self.revised.clone())?.into_iter().filter_map(Claim::fold);
        let conflicted = claims.filter(|claim| claim.state() == State::Conflicted);
        self.report.conflicted = conflicted.map(|claim| claim.root()).collect();
        self.report.held.extend(snapshot.held()?);
        Ok(())
    }

    /// Repairs the store from `remote`, unless that would leave anything to be recorded as lost.
    /// Returns how many entries it supplied.
    fn refill(&self, remote: &Remote) -> Result<usize> {
        let donors = Donors::of(self.replica, remote, self.how.unattended)?;
        let refuse = |_| Err(holo_store::Error::Damaged(Vec::new()));
        let fresh = self.owner.fresh_strand();
        Ok(self.replica.store.repair_from(&donors.stores(), fresh, refuse)?.refilled)
    }

    /// A merge passes over an entry that is here, so a lost body takes a repair to come back.
    /// That reads the whole remote, and is done once for each loss.
    fn seek_lost_bodies(&mut self, remote: &Remote) -> Result<()> {
        let snapshot = self.replica.store.read()?;
        let (name, losses) = (remote.to_string(), snapshot.count(Some(Kind::Loss)));
        if losses == self.local.losses_sought.get(&name).copied().unwrap_or(0) {
            return Ok(());
        }
        let is_wanting = !lost_bodies(&snapshot)?.is_empty();
        drop(snapshot);
        if is_wanting && let refilled @ 1.. = self.refill(remote)? {
            self.warn(format!("{name} had the text of {refilled} of the entries recorded as lost"));
        }
        self.local.losses_sought.insert(name, losses);
        Ok(())
    }

    /// An unattended sync leaves what it has to say for the next person, who is told it here.
    fn pass_on_word(&mut self, failure: Option<&SyncError>) {
        let (local, report) = (&mut self.local, &mut self.report);
        if self.how.unattended.is_none() {
            local.failure = None;
            if failure.is_none() {
                report.warnings.splice(..0, local.unread.drain(..));
            }
            return;
        }
        local.failure = failure.map(ToString::to_string);
        let erased: Vec<_> = report.erased.iter().map(|root| format!("{root:.8}")).collect();
        let erased = (!erased.is_empty()).then(|| {
            format!("erased {}; `git gc --prune=now` prunes git's copies", erased.join(", "))
        });
        for notice in report.warnings.iter().chain(&erased) {
            let notice = format!("in a background sync: {notice}");
            if !local.unread.contains(&notice) {
                local.unread.push(notice);
            }
        }
        local.unread.drain(..local.unread.len().saturating_sub(MAX_UNREAD));
    }

    pub(super) fn parcel(&self) -> Parcel {
        Parcel::new(&memo::dir(self.replica.store))
    }

    /// An earlier sync may have died between merging an erasure and destroying its text.
    pub(super) fn finish_erasures(&self, store: &Store) -> Result<()> {
        if store.read()?.has(Tag::Doomed)? {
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
        let accepted = if self.how.accept_erasures { Accepted::All } else { Accepted::None };
        let delivered =
            Delivery { parcel, from, head, accepted }.to(self.replica.store, self.owner)?;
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
    snapshot.strands().iter().filter(|it| is_private(&it.name)).map(|it| it.entries).sum()
}

/// One sync of a store at a time. This lock keeps no reader or writer waiting.
fn take_turn(store: &Store, how: &Options) -> Result<Option<Lock>, holo_disk::Error> {
    let dir = memo::dir(store);
    if !dir.is_dir() {
        store.disk().create_dir(&dir)?;
    }
    let notify = |holder: &Holder| store.progress().waiting(holder);
    let wait = Wait { stalled: TURN_TIMEOUT, notify: &notify, ..Wait::default() };
    match how.unattended {
        Some(_) => Lock::try_exclusive(&dir.join("lock")),
        None => wait.exclusive(&dir.join("lock")).map(Some),
    }
}
