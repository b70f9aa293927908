//! One sync from start to end: the steps that are the same for every kind of remote.

use std::collections::BTreeSet;
use std::time::Duration;

use holo_claims::{Claim, State};
use holo_disk::{Holder, Lock, Wait};
use holo_receipts::Kind;
use holo_store::Store;

use crate::donors::lost_bodies;
use crate::error::Result;
use crate::memo::LocalMemo;
use crate::remote::Via;
use crate::session::Session;
use crate::{
    Donors, Options, Owner, Publication, Remote, Replica, SyncError, Synced, git, memo, peer,
};

/// How long to wait for another sync of this store, which may itself be waiting on the network.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// How many notices unattended syncs leave. The earliest make way.
const MAX_UNREAD: usize = 20;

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
        let Some(_lock) = lock_for_sync(self.store, how).map_err(holo_store::Error::from)? else {
            return Ok(Synced { skipped: true, ..report });
        };
        let (revised, announce) = (BTreeSet::new(), &mut announce);
        let local = LocalMemo::load(self.store);
        let mut session = Session { replica: self, owner, how, report, local, revised, announce };
        let outcome = session.run(remote);
        session.pass_on_notices(outcome.as_ref().err());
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
        let lacks_bodies = !lost_bodies(&snapshot)?.is_empty();
        drop(snapshot);
        if lacks_bodies && let refilled @ 1.. = self.refill(remote)? {
            self.warn(format!("{name} had the text of {refilled} of the entries recorded as lost"));
        }
        self.local.losses_sought.insert(name, losses);
        Ok(())
    }

    /// An unattended sync leaves what it has to say for the next person, who is told it here.
    fn pass_on_notices(&mut self, failure: Option<&SyncError>) {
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
}

/// One sync of a store at a time. This lock keeps no reader or writer waiting.
fn lock_for_sync(store: &Store, how: &Options) -> Result<Option<Lock>, holo_disk::Error> {
    let dir = memo::dir(store);
    if !dir.is_dir() {
        store.disk().create_dir(&dir)?;
    }
    let notify = |holder: &Holder| store.progress().waiting(holder);
    let wait = Wait { stalled: LOCK_TIMEOUT, notify: &notify, ..Wait::default() };
    match how.unattended {
        Some(_) => Lock::try_exclusive(&dir.join("lock")),
        None => wait.exclusive(&dir.join("lock")).map(Some),
    }
}
