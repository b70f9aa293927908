//! Episodes as they are listed and shown.

use std::fmt;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_identity::Digest;
use holo_receipts::episode::{Contract, Snapshot};
use holo_receipts::receipt::Measures;
use holo_receipts::{Observational, Provenance};
use holo_store::Snapshot as StoreSnapshot;
use jiff::Timestamp;
use serde::Serialize;

use super::dismiss::is_dismissed;
use super::stored::{StoredEpisode, openings};
use crate::error::Result;
use crate::{Error, Ledger};

/// An episode in brief.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct EpisodeView {
    /// Its first entry.
    pub id: EntryId,
    /// What it is called. Absent once erased.
    pub name: Option<String>,
    /// How it stands.
    pub status: EpisodeStatus,
    /// Whether it was opened in this work tree, and so can be observed here.
    pub here: bool,
    /// Its terms. Absent once erased.
    pub contract: Option<Contract>,
    /// How many snapshots it has.
    pub snapshots: usize,
    /// The last of them.
    pub latest: Option<Snapshot>,
    /// The id of the certificate that closed it.
    pub certificate: Option<Digest>,
    /// The window that the certificate speaks for.
    pub window: Option<Measures>,
    /// The episode that it succeeds.
    pub parent: Option<EntryId>,
    /// Why that one was reopened.
    pub reasons: Vec<String>,
    /// The episode that succeeds it.
    pub successor: Option<EntryId>,
    /// The changes that meet its condition for reopening, in plain words. There are none unless it
    /// is complete, was opened here, and has been neither reopened nor dismissed.
    pub disturbed: Vec<String>,
    /// Whether it is no longer watched for those.
    pub dismissed: bool,
    /// When it was opened.
    pub time: Timestamp,
    /// Who opened it.
    #[serde(flatten)]
    pub by: Provenance,
    /// What the writer should know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub(super) marks: Observational,
}

/// How an episode stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EpisodeStatus {
    /// It takes snapshots.
    Open,
    /// It was settled over a window. It stays so, whatever changes and whatever succeeds it.
    Complete,
    /// Its first entry cannot be read, or its snapshots do not give the certificate it names.
    Invalid,
    /// Its name, citations and readings were destroyed.
    Erased,
}

/// One recorded snapshot.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ObservationView {
    /// Its entry.
    pub id: EntryId,
    /// What was seen.
    pub snapshot: Snapshot,
}

/// An episode in full.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct EpisodeHistory {
    /// The episode.
    #[serde(flatten)]
    pub episode: EpisodeView,
    /// The snapshots that can be read, earliest first.
    pub observations: Vec<ObservationView>,
}

impl Ledger {
    /// Every episode, latest first.
    pub fn episodes(&self) -> Result<Vec<EpisodeView>> {
        let store = self.store.read()?;
        let view = |opening| self.view_episode(&store, &StoredEpisode::of(&store, &opening)?);
        openings(&store)?.into_iter().map(view).collect()
    }

    /// The episodes that [`observe_episode`](Self::observe_episode) accepts here, latest first.
    pub fn open_episodes(&self) -> Result<Vec<EpisodeView>> {
        let (store, mut episodes) = (self.store.read()?, Vec::new());
        for opening in openings(&store)? {
            let stored = StoredEpisode::of(&store, &opening)?;
            if stored.completion().is_none() {
                episodes.push(self.view_episode(&store, &stored)?);
            }
        }
        episodes.retain(|episode| episode.here && episode.status == EpisodeStatus::Open);
        Ok(episodes)
    }

    /// The episode that the entry `id` belongs to.
    pub fn episode(&self, id: &str) -> Result<EpisodeHistory> {
        let store = self.store.read()?;
        let stored = StoredEpisode::find(&store, id)?;
        let view = |id| Some(ObservationView { id, snapshot: stored.snapshot(id).ok()?.clone() });
        let observations = stored.observations().into_iter().filter_map(view).collect();
        Ok(EpisodeHistory { episode: self.view_episode(&store, &stored)?, observations })
    }

    /// The episode that `entry` belongs to, if any.
    pub(crate) fn episode_of(
        &self,
        store: &StoreSnapshot,
        entry: &Event,
    ) -> Result<Option<EpisodeView>> {
        match StoredEpisode::of(store, entry) {
            Err(Error::WrongKind { .. }) => Ok(None),
            stored => self.view_episode(store, &stored?).map(Some),
        }
    }

    pub(super) fn view_episode(
        &self,
        store: &StoreSnapshot,
        stored: &StoredEpisode,
    ) -> Result<EpisodeView> {
        let (record, certificate) = (stored.record().ok(), stored.certificate().ok());
        let dismissed = is_dismissed(store, self.guard_check(store)?.as_ref(), stored.id())?;
        let watched = certificate.as_ref().filter(|_| !dismissed && stored.successor.is_none());
        let disturbed = watched.and_then(|certificate| self.disturbance(stored, certificate));
        Ok(EpisodeView {
            id: stored.id(),
            name: record.map(|episode| episode.name.clone()),
            status: match (record, stored.completion(), &certificate) {
                _ if stored.is_erased() => EpisodeStatus::Erased,
                (Some(_), None, _) => EpisodeStatus::Open,
                (_, _, Some(_)) => EpisodeStatus::Complete,
                _ => EpisodeStatus::Invalid,
            },
            here: record.is_some_and(|episode| episode.environment == self.environment()),
            contract: record.map(|episode| episode.contract.clone()),
            snapshots: stored.observations().len(),
            latest: stored.latest().cloned(),
            certificate: certificate.as_ref().map(holo_gates::receipt::Receipt::id),
            window: certificate.map(|certificate| certificate.measures.clone()),
            parent: stored.opening.refs.about.first().copied(),
            reasons: record.map(|episode| episode.reasons.clone()).unwrap_or_default(),
            successor: stored.successor,
            disturbed: disturbed.unwrap_or_default(),
            dismissed,
            time: stored.opening.time(),
            by: stored.opening.by().cloned().unwrap_or_default(),
            warnings: Vec::new(),
            marks: Observational::default(),
        })
    }
}

impl fmt::Display for EpisodeStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
