//! Opening an episode, and adding snapshots to it.

use std::collections::BTreeMap;

use holo_chain::{EntryId, Refs};
use holo_evidence::Request;
use holo_gates::episode::{check_contract, compare};
use holo_identity::Digest;
use holo_receipts::episode::{Contract, Episode, Observation, Snapshot};
use holo_receipts::receipt::Comparison;
use holo_receipts::{Citation, Record};
use serde::Serialize;

use super::snapshot::Readings;
use super::stored::StoredEpisode;
use super::view::{EpisodeView, ObservationView};
use crate::error::{EpisodeError, Result};
use crate::read::{entries_from, under};
use crate::write::Transaction;
use crate::{Error, Ledger, MAX_CITATIONS};

/// What to watch, and on what terms.
#[derive(Debug, Clone, Default)]
pub struct EpisodePlan {
    /// What to call it.
    pub name: String,
    /// The evidence. Each piece becomes a signal, named after what it cites.
    pub cite: Vec<Request>,
    /// The terms. Its `signals` are filled in from `cite`.
    pub contract: Contract,
}

/// The reply to [`Ledger::observe_episode`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Observed {
    /// The new snapshot.
    #[serde(flatten)]
    pub observation: ObservationView,
    /// How it differs from the one before.
    pub comparison: Option<Comparison>,
    /// What the writer should know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Ledger {
    /// Starts watching some evidence, and takes the first snapshot.
    pub fn open_episode(&self, plan: &EpisodePlan) -> Result<EpisodeView> {
        self.screen_text("name", &plan.name)?;
        if plan.cite.len() > MAX_CITATIONS {
            return Err(Error::TooMany("citations"));
        }
        let mut citations = BTreeMap::new();
        for request in &plan.cite {
            let citation = self.workspace.capture(request)?;
            self.screen_citation(&citation)?;
            add_signal(&mut citations, citation);
        }
        let signal = |typed: &String| self.signal_named(typed, &citations);
        let contract = Contract {
            reopen_on: plan.contract.reopen_on.iter().map(signal).collect(),
            required: plan.contract.required.iter().map(signal).collect(),
            signals: citations.keys().cloned().collect(),
            ..plan.contract.clone()
        };
        check_contract(&contract)?;
        let (environment, name) = (self.environment(), plan.name.clone());
        let episode =
            Episode { citations, contract, environment, name, reasons: Vec::new(), receipt: None };
        let readings = self.read_all(&episode, self.workspace.commit().as_deref());
        self.begin()?.start_episode(episode, Refs::default(), readings)
    }

    /// Adds a snapshot to an open episode. It runs those of its checks that a person has allowed.
    pub fn observe_episode(&self, id: &str) -> Result<Observed> {
        // No lock is held while the evidence is read, so the episode is loaded again afterwards.
        let stored = still_open(StoredEpisode::find(&self.store.read()?, id)?)?;
        let readings = self.look(&stored)?;
        let mut transaction = self.begin()?;
        let stored = still_open(StoredEpisode::of(&transaction, &stored.opening)?)?;
        let snapshot = self.stamp(readings, Some(stored.id()), stored.latest())?;
        let comparison = stored.latest().map(|last| compare(last, &snapshot)).transpose()?;
        let id = transaction.add_observation(stored.id(), snapshot.clone())?;
        let observation = ObservationView { id, snapshot };
        Ok(Observed { observation, comparison, warnings: transaction.commit()? })
    }

    /// Adds a snapshot to an episode, unless one was added under `key`, and returns its entry.
    /// An episode that has been completed meanwhile gets none.
    pub fn observe_once(&self, key: Digest, episode: EntryId) -> Result<Option<EntryId>> {
        let stored = StoredEpisode::find(&self.store.read()?, &episode.to_string())?;
        let readings = self.look(&stored)?;
        let mut transaction = self.begin()?;
        let stored = StoredEpisode::of(&transaction, &stored.opening)?;
        let earlier = entries_from(&transaction, key)?.first().map(|event| event.id);
        if earlier.is_some() || stored.completion().is_some() || stored.is_erased() {
            return Ok(earlier);
        }
        let snapshot = self.stamp(readings, Some(stored.id()), stored.latest())?;
        let refs = Refs { origin: Some(key), ..under(stored.id()) };
        let added = transaction.append(Record::Observation(Observation { snapshot }), refs)?;
        transaction.commit()?;
        Ok(Some(added.id))
    }

    /// A signal may also be named as its evidence was typed, in a subdirectory too.
    fn signal_named(&self, typed: &str, citations: &BTreeMap<String, Citation>) -> String {
        let check = Request::Check { command: typed.to_owned(), watch: Vec::new() };
        let requests = [Request::Cite(typed.to_owned()), Request::Absent(typed.to_owned()), check];
        let cited = requests.iter().filter_map(|request| self.workspace.capture(request).ok());
        let name =
            cited.map(|citation| name_of(&citation)).find(|name| citations.contains_key(name));
        name.unwrap_or_else(|| typed.to_owned())
    }
}

impl Transaction<'_> {
    /// Commits an episode together with its first snapshot.
    pub(super) fn start_episode(
        mut self,
        episode: Episode,
        refs: Refs,
        readings: Readings,
    ) -> Result<EpisodeView> {
        let opening = self.append(Record::Episode(episode), refs)?;
        let snapshot = self.ledger.stamp(readings, Some(opening.id), None)?;
        self.add_observation(opening.id, snapshot)?;
        let view = self.ledger.view_episode(&self, &StoredEpisode::of(&self, &opening)?)?;
        Ok(EpisodeView { warnings: self.commit()?, ..view })
    }

    fn add_observation(&mut self, episode: EntryId, snapshot: Snapshot) -> Result<EntryId> {
        Ok(self.append(Record::Observation(Observation { snapshot }), under(episode))?.id)
    }
}

/// Two quotes from one line are shown alike, so the second gets a number.
fn add_signal(citations: &mut BTreeMap<String, Citation>, citation: Citation) {
    let (mut name, mut number) = (name_of(&citation), 1);
    while citations.get(&name).is_some_and(|other| *other != citation) {
        number += 1;
        name = format!("{} ({number})", name_of(&citation));
    }
    citations.insert(name, citation);
}

/// Whether a subject exists is the signal's value, and so no part of its name.
fn name_of(citation: &Citation) -> String {
    if let Citation::Exists(subject) | Citation::Absent(subject) = citation {
        subject.to_string()
    } else {
        citation.to_string()
    }
}

fn still_open(stored: StoredEpisode) -> Result<StoredEpisode, EpisodeError> {
    stored.record()?;
    if stored.completion().is_some() { Err(EpisodeError::Closed(stored.id())) } else { Ok(stored) }
}
