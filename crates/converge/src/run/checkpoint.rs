//! The checkpoint: what a run saves in its engine, so that a later process can resume it.

use holo_agent::host::{self, Engine};
use holo_budget::State;
use holo_cycle::{Cycle, Halt, Integrate, Root, Run, Stop};
use holo_identity::Digest;
use holo_ledger::EntryId;
use serde::{Deserialize, Serialize};

use crate::Attempt;
use crate::error::Result;

/// Where the engine keeps the [`Checkpoint`].
pub(super) const CHECKPOINT: &str = "converge";

/// The budget for questions, and the run that can be resumed, if there is one.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Checkpoint {
    pub(super) budget: State,
    pub(super) unfinished: Option<Progress>,
}

/// How far a run has come.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Progress {
    /// The digest of the copy's changes, which are in the run's directory.
    pub(super) changes: Option<Digest>,
    /// The last attempt that was kept.
    pub(super) parent: Option<u32>,
    pub(super) question: Option<EntryId>,
    pub(super) run: String,
    /// The signature of every failure so far.
    pub(super) seen: Vec<Digest>,
    /// The digest of the request and the verifiers.
    pub(super) task: Digest,
    /// The attempts of a dry run, which reach the ledger only if it is resumed as a real one.
    pub(super) unrecorded: Vec<Attempt>,
}

/// A cycle that only writes the checkpoint.
struct Save(Checkpoint);

/// A cycle that only reads it.
struct Load(Checkpoint);

impl Checkpoint {
    pub(super) fn load(engine: &mut Engine) -> Result<Self> {
        let mut load = Load(Self::default());
        run_cycle(engine, &mut load)?;
        Ok(load.0)
    }

    pub(super) fn save(self, engine: &mut Engine) -> Result<()> {
        run_cycle(engine, &mut Save(self))
    }
}

impl Progress {
    pub(super) fn new(task: Digest) -> Result<Self> {
        Ok(Self {
            changes: None,
            parent: None,
            question: None,
            run: format!("{:08x}", getrandom::u32().map_err(host::Error::Random)?),
            seen: Vec::new(),
            task,
            unrecorded: Vec::new(),
        })
    }
}

impl Cycle for Save {
    type Output = ();

    fn kind(&self) -> &'static str {
        "checkpoint"
    }

    fn run(&mut self, _: &mut Run) -> Result<(), Halt> {
        Ok(())
    }

    fn integrate(&mut self, lease: &mut Integrate, (): &()) -> Result<(), Halt> {
        lease.keep(CHECKPOINT, &self.0)
    }
}

impl Cycle for Load {
    type Output = ();

    fn kind(&self) -> &'static str {
        "resume"
    }

    fn run(&mut self, lease: &mut Run) -> Result<(), Halt> {
        self.0 = lease.own(CHECKPOINT)?.unwrap_or_default();
        Ok(())
    }
}

/// Runs a top-level cycle, and then a root cycle that folds its results into the engine's state.
pub(super) fn run_cycle(engine: &mut Engine, cycle: &mut impl Cycle) -> Result<()> {
    if let Err(Stop::Halted(halt)) = engine.run(cycle)?.result {
        return Err(halt.into());
    }
    engine.run(&mut Root::new())?;
    Ok(())
}
