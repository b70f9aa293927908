//! An episode as the log holds it, with its snapshots, completion and successor.

use holo_chain::EntryId;
use holo_claims::{Event, History};
use holo_gates::episode::certify;
use holo_gates::receipt::Receipt;
use holo_receipts::episode::{Episode, Snapshot};
use holo_receipts::receipt::{Completion, Settled};
use holo_receipts::{Kind, Record};
use holo_store::{Snapshot as StoreSnapshot, Tag};

use crate::Error;
use crate::error::{EpisodeError, Result};
use crate::read::{history_of, resolve};

/// The entries of one episode.
pub(super) struct StoredEpisode {
    pub(super) opening: Event,
    /// The earliest episode that reopened it.
    pub(super) successor: Option<EntryId>,
    history: History,
}

impl StoredEpisode {
    /// The episode that the entry `id` belongs to.
    pub(super) fn find(store: &StoreSnapshot, id: &str) -> Result<Self> {
        Self::of(store, &resolve(store, id)?)
    }

    pub(super) fn of(store: &StoreSnapshot, event: &Event) -> Result<Self> {
        let history = history_of(store, event)?;
        let opening =
            history.event(history.root()).filter(|event| event.is(Kind::Episode)).cloned();
        let opening = opening.ok_or(Error::WrongKind { id: event.id, expected: "an episode" })?;
        Ok(Self { successor: successor_of(store, opening.id)?, opening, history })
    }

    pub(super) fn id(&self) -> EntryId {
        self.opening.id
    }

    pub(super) fn record(&self) -> Result<&Episode, EpisodeError> {
        let Some(Record::Episode(episode)) = self.opening.record() else {
            return Err(EpisodeError::Unreadable(self.id()));
        };
        Ok(episode)
    }

    /// The commit that its citations were made on.
    pub(super) fn commit(&self) -> Option<&str> {
        self.opening.by()?.commit.as_deref()
    }

    pub(super) fn is_erased(&self) -> bool {
        self.history.latest(Kind::Erasure).is_some()
    }

    /// Its observations, earliest first, also those whose body is gone.
    pub(super) fn observations(&self) -> Vec<EntryId> {
        let mut events: Vec<_> = self.all(Kind::Observation).collect();
        events.sort_by_key(|event| event.written);
        events.iter().map(|event| event.id).collect()
    }

    pub(super) fn snapshot(&self, observation: EntryId) -> Result<&Snapshot, EpisodeError> {
        let record = self.history.event(observation).and_then(Event::record);
        if let Some(Record::Observation(found)) = record
            && found.snapshot.episode == Some(self.id())
        {
            return Ok(&found.snapshot);
        }
        Err(EpisodeError::Unreadable(observation))
    }

    /// The last snapshot that can be read.
    pub(super) fn latest(&self) -> Option<&Snapshot> {
        self.observations().into_iter().rev().find_map(|id| self.snapshot(id).ok())
    }

    /// If two copies each completed it, the same one counts on both.
    pub(super) fn completion(&self) -> Option<&Event> {
        self.all(Kind::Completion).next()
    }

    pub(super) fn certify(&self, window: &[EntryId]) -> Result<Receipt<Completion>> {
        let snapshots = window.iter().map(|&id| self.snapshot(id).cloned());
        Ok(certify(self.record()?.contract.clone(), snapshots.collect::<Result<_, _>>()?)?)
    }

    /// The certificate that closed it, evaluated afresh: the entry's word is never taken.
    pub(super) fn certificate(&self) -> Result<Receipt<Completion>> {
        let event = self.completion().ok_or(EpisodeError::NotComplete(self.id()))?;
        let Some(Record::Completion(stated)) = event.record() else {
            return Err(EpisodeError::Unreadable(event.id).into());
        };
        let certificate = self.certify(&stated.observations)?;
        if certificate.id() != stated.certificate || certificate.status != Settled::Complete {
            return Err(EpisodeError::OtherCertificate(self.id()).into());
        }
        Ok(certificate)
    }

    fn all(&self, kind: Kind) -> impl Iterator<Item = &Event> {
        self.history.events().iter().filter(move |event| event.is(kind))
    }
}

pub(super) fn successor_of(store: &StoreSnapshot, episode: EntryId) -> Result<Option<EntryId>> {
    Ok(store.tagged_ids(Tag::Follows(Kind::Episode, episode))?.pop())
}

/// The first entry of every episode, latest first.
pub(super) fn openings(store: &StoreSnapshot) -> Result<Vec<Event>> {
    let mut events = store.tagged(Tag::Kind(Kind::Episode))?;
    events.retain(|event| event.is(Kind::Episode) && event.refs.roots.is_empty());
    Ok(events)
}
