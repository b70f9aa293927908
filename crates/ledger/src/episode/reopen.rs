//! Reopening a completed episode: compare it with today, make a receipt, check the permit for
//! that, and start a successor.

use holo_chain::{EntryId, Refs};
use holo_evidence::Cited;
use holo_gates::episode::{bind, reopen};
use holo_gates::receipt::Receipt;
use holo_identity::Digest;
use holo_permits::{Action, Permit};
use holo_receipts::episode::{Episode, Snapshot};
use holo_receipts::receipt::{Comparison, Completion, Condition, Reopen};
use holo_receipts::{Citation, Observational};
use holo_store::Snapshot as StoreSnapshot;
use serde::Serialize;

use super::stored::StoredEpisode;
use super::view::EpisodeView;
use crate::error::{EpisodeError, Result};
use crate::read::resolve;
use crate::{Error, Ledger};

/// The workspace now, set against the last snapshot of a complete episode.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// The episode.
    pub episode: EntryId,
    /// Its last snapshot.
    pub from: Snapshot,
    /// The snapshot just taken, which is not recorded.
    pub to: Snapshot,
    /// What differs.
    pub comparison: Comparison,
    /// Whether that meets the contract's condition for reopening.
    pub condition: Condition,
    #[serde(flatten)]
    marks: Observational,
    #[serde(skip)]
    certificate: Receipt<Completion>,
}

/// A reopen receipt, and a permit that was good for it when examined. Holding it changes nothing.
///
/// It cannot be cloned or parsed, and [`Ledger::reopen_episode`] consumes it.
#[derive(Debug)]
#[must_use = "nothing is reopened until this is passed to `Ledger::reopen_episode`"]
pub struct AuthorizedReopen {
    receipt: Receipt<Reopen>,
    permit: Permit,
}

impl Ledger {
    /// Compares the workspace with where a complete episode ended. It writes nothing.
    ///
    /// `from` may name the observation to start at, and is refused unless that is the last one.
    pub fn compare_episode(&self, id: &str, from: Option<&str>) -> Result<Compared> {
        let store = self.store.read()?;
        let stored = StoredEpisode::find(&store, id)?;
        let from = from.map(|id| observation(&store, id)).transpose()?;
        drop(store);
        self.compare_stored(&stored, from)
    }

    /// The receipt that a permit to reopen must name, if the comparison gives grounds for one.
    pub fn reopen_receipt(
        &self,
        compared: &Compared,
        reasons: &[String],
    ) -> Result<Receipt<Reopen>> {
        reasons.iter().try_for_each(|reason| self.screen_text("reason", reason))?;
        let bound = bind(&compared.certificate, &compared.from, &compared.to)?;
        let receipt = reopen(bound, reasons.to_vec())?;
        reopenable(&self.store.read()?, &receipt)?;
        Ok(receipt)
    }

    /// Checks a reopen receipt against this ledger, and its changes against this workspace.
    /// Returns the episode that it would reopen.
    pub fn examine_reopen(&self, receipt: &Receipt<Reopen>) -> Result<EpisodeView> {
        let stored = self.vouch_for(receipt)?;
        self.view_episode(&self.store.read()?, &stored)
    }

    /// Checks that `permit` allows exactly this receipt. It spends and writes nothing.
    pub fn authorize_reopen(
        &self,
        receipt: Receipt<Reopen>,
        permit: Permit,
    ) -> Result<AuthorizedReopen> {
        self.vouch_for(&receipt)?;
        self.permits().examine(&permit, Action::ReopenEpisode, receipt.id())?;
        Ok(AuthorizedReopen { receipt, permit })
    }

    /// Checks everything again, spends the permit, and starts the one successor that an episode
    /// can have. The successor has the same contract, and nothing is added to the parent.
    pub fn reopen_episode(&self, authorized: AuthorizedReopen) -> Result<EpisodeView> {
        let AuthorizedReopen { receipt, permit } = authorized;
        let parent = self.vouch_for(&receipt)?;
        let mut episode = Episode {
            reasons: receipt.reasons.clone(),
            receipt: Some(receipt.id()),
            ..parent.record()?.clone()
        };
        for citation in episode.citations.values_mut() {
            *citation = self.cite_afresh(citation, parent.commit());
        }
        let readings = self.read_all(&episode, self.workspace.commit().as_deref());

        let mut transaction = self.begin()?;
        reopenable(&transaction, &receipt)?;
        transaction.redeem(&permit, Action::ReopenEpisode, receipt.id())?;
        let refs = Refs { about: vec![parent.id()], permit: Some(permit.id()), ..Refs::default() };
        transaction.start_episode(episode, refs, readings)
    }

    fn compare_stored(&self, stored: &StoredEpisode, from: Option<Snapshot>) -> Result<Compared> {
        stored.record()?;
        let certificate = stored.certificate()?;
        let last = certificate.snapshots.last();
        let from = from.or_else(|| last.cloned()).ok_or(EpisodeError::NotComplete(stored.id()))?;
        let to = self.stamp(self.look(stored)?, None, last)?;
        let bound = bind(&certificate, &from, &to)?;
        let (comparison, condition) = (bound.comparison().clone(), bound.condition());
        let (episode, marks) = (stored.id(), Observational::default());
        Ok(Compared { episode, from, to, comparison, condition, marks, certificate })
    }

    /// Anyone can write a trigger snapshot, so the changes that count are looked for again.
    fn vouch_for(&self, receipt: &Receipt<Reopen>) -> Result<StoredEpisode> {
        receipt.reasons.iter().try_for_each(|reason| self.screen_text("reason", reason))?;
        let stored = reopenable(&self.store.read()?, receipt)?;
        let changed = self.compare_stored(&stored, None)?.comparison.changed;
        let triggers = receipt.certificate.body.contract.triggers();
        let mut stated =
            receipt.comparison.changed.iter().filter(|signal| triggers.contains(signal));
        match stated.find(|signal| !changed.contains(signal)) {
            Some(signal) => Err(EpisodeError::TriggerGone(signal.clone()).into()),
            None => Ok(stored),
        }
    }

    /// Evidence that is gone or must not be copied keeps its old citation, which reads the same.
    fn cite_afresh(&self, citation: &Citation, commit: Option<&str>) -> Citation {
        let fresh = self.workspace.recapture(Cited { citation, commit }).ok();
        fresh
            .filter(|fresh| self.screen_citation(fresh).is_ok())
            .unwrap_or_else(|| citation.clone())
    }
}

impl AuthorizedReopen {
    /// What is authorized.
    pub fn receipt(&self) -> &Receipt<Reopen> {
        &self.receipt
    }

    /// The id of the permit.
    pub fn permit(&self) -> Digest {
        self.permit.id()
    }
}

/// The episode that `receipt` is about, if that very certificate closed it and it has no successor.
fn reopenable(store: &StoreSnapshot, receipt: &Reopen) -> Result<StoredEpisode> {
    let stored = StoredEpisode::find(store, &receipt.certificate.body.episode.to_string())?;
    if stored.certificate()?.id() != receipt.certificate.id {
        return Err(EpisodeError::OtherCertificate(stored.id()).into());
    }
    match stored.successor {
        Some(successor) => {
            Err(EpisodeError::AlreadyReopened { parent: stored.id(), successor }.into())
        }
        None => Ok(stored),
    }
}

fn observation(store: &StoreSnapshot, id: &str) -> Result<Snapshot> {
    let event = resolve(store, id)?;
    if !event.is(holo_receipts::Kind::Observation) {
        return Err(Error::WrongKind { id: event.id, expected: "an observation" });
    }
    Ok(StoredEpisode::of(store, &event)?.snapshot(event.id)?.clone())
}
