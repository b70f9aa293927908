//! Reading and writing an engine's state as of one checkpoint.

use holo_chain::Entry;
use holo_checkpoint::Checkpoint;
use holo_cycle::{Event, ProbeResult, Receipt, Tree, View};
use jiff::Timestamp;
use serde::Serialize;

use super::error::Error;
use super::journal::{Body, Tip};
use super::storage::{FORMAT, Storage};

const REVISION: &str = env!("CARGO_PKG_VERSION");
const VERSION: &str = "format";
const STATE: &str = "state.json";
const TIP: &str = "journal.json";

/// An engine's state and journal as they were committed when it was taken.
pub struct Snapshot {
    storage: Storage,
    warning: Option<String>,
    pub(super) tree: Tree,
    pub(super) tip: Tip,
}

/// An event, and when it was written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TimedEvent {
    /// What happened.
    pub event: Event,
    /// When.
    pub time: Timestamp,
}

/// A cycle that has ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct EndedCycle {
    /// Its record.
    #[serde(flatten)]
    pub receipt: Receipt,
    /// When it ended.
    pub time: Timestamp,
}

impl Snapshot {
    /// Its debts, policy, conversation and so on.
    pub fn view(&self) -> View<'_> {
        View::of(&self.tree)
    }

    /// What to tell the user, if another version of holo wrote it.
    pub fn revision_warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The cycles that ended last, newest first.
    pub fn cycles(&self, limit: usize) -> Result<Vec<EndedCycle>, Error> {
        let ended = self.events().filter_map(|read| match read {
            Ok(TimedEvent { event: Event::Ended(receipt), time }) => {
                Some(Ok(EndedCycle { receipt, time }))
            }
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        });
        ended.take(limit).collect()
    }

    /// The journal, newest first. It is read and checked a segment at a time, as far as is asked.
    pub fn events(&self) -> impl Iterator<Item = Result<TimedEvent, Error>> {
        self.tip.segments(&self.storage).flat_map(|segment| match segment {
            Ok(entries) => entries.iter().rev().map(|entry| self.event(entry)).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// Checks all that is kept of the journal, and counts its entries. Booting checks only its end.
    pub fn verify(&self) -> Result<u64, Error> {
        self.events().try_fold(0, |count, event| event.map(|_| count + 1))
    }

    /// Runs the conformance probe on a copy of the state.
    pub fn probe(&self) -> Vec<ProbeResult> {
        holo_cycle::probe(&self.tree)
    }

    pub(super) fn decode(storage: &Storage, checkpoint: &Checkpoint) -> Result<Self, Error> {
        let file = |name| checkpoint.file(name).unwrap_or_default();
        let damaged = |error| Error::damaged(storage.checkpoints().dir(), &error);
        let format = serde_json::from_slice(file(VERSION)).map_err(damaged)?;
        if format > FORMAT {
            return Err(Error::Newer(format));
        }
        let tree = serde_json::from_slice(file(STATE)).map_err(damaged)?;
        let tip = serde_json::from_slice(file(TIP)).map_err(damaged)?;
        Ok(Self {
            storage: storage.clone(),
            warning: checkpoint.revision_warning(REVISION),
            tree,
            tip,
        })
    }

    fn event(&self, entry: &Entry) -> Result<TimedEvent, Error> {
        let damaged =
            |error| Error::damaged(&self.storage.journal(), &format!("{}: {error}", entry.id()));
        let Body { event, .. } =
            serde_json::from_str(entry.body().unwrap_or("null")).map_err(damaged)?;
        Ok(TimedEvent { event, time: entry.header().time })
    }
}

pub(super) fn encode(storage: &Storage, tree: &Tree, tip: Tip) -> Result<Checkpoint, Error> {
    let (view, damaged) = (View::of(tree), |error| Error::damaged(&storage.dir, &error));
    let mut checkpoint = Checkpoint::new(view.turns()?, REVISION)
        .with_file(VERSION, FORMAT.to_string())
        .with_file(STATE, serde_json::to_vec(tree).map_err(damaged)?)
        .with_file(TIP, serde_json::to_vec(&tip).map_err(damaged)?);
    checkpoint.engine = Some(view.continuity()?.id.to_string());
    Ok(checkpoint)
}
