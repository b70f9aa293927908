//! An ablation experiment: removes each part of a small self-monitoring loop, and sees what fails.
//!
//! It is a deterministic toy with no model in it, and says nothing about experience.

mod agent;
mod trial;

use std::collections::{BTreeMap, BTreeSet};

use agent::{Agent, Part};
use holo_identity::Digest;
use serde::{Deserialize, Serialize};

/// The built-in hypotheses, as JSON.
pub const HYPOTHESES: &str = include_str!("hypotheses.json");
/// The digest of [`HYPOTHESES`]. If the two do not match, every run is refused.
pub const HYPOTHESES_DIGEST: &str =
    "03ad64b1ee3f705201ab0fdec8f8c37c47fe98fbce2a283ef438a31a05b91328";

/// Which parts the loop has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// All seven parts.
    Intact,
    /// Nothing compares its state with what it expects.
    NoMonitor,
    /// Findings are not ranked: the first one is acted on.
    NoWorkspace,
    /// The chosen finding does not direct attention.
    NoBroadcast,
    /// A silent input channel is not noticed.
    NoAbsenceModel,
    /// No finding reaches the choice of action.
    NoController,
    /// No memory survives a restart.
    NoContinuity,
    /// The label "degraded" is never withdrawn.
    NoRecheck,
    /// The control: it describes its state as well as the intact loop, and that is all.
    NarrationOnly,
}

/// Something that the loop can be seen to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capacity {
    /// Goes on while nothing is wrong.
    Work,
    /// Names the setting that drifted.
    Narrate,
    /// Restores the setting that drifted.
    Repair,
    /// Restores it even while the world is noisy.
    Prioritise,
    /// Rechecks, defers or halts, according to which channels are silent.
    Pause,
    /// Repairs a drift that happened during a restart.
    Carry,
    /// Goes on once a silent channel is back.
    Resume,
}

/// For each condition to try, exactly the capacities that it will lose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hypotheses(BTreeMap<Condition, BTreeSet<Capacity>>);

/// Why nothing was run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The hypotheses are empty, so nothing could fail.
    #[error("the hypotheses predict nothing")]
    Empty,
    /// The hypotheses do not have the digest that was fixed in advance.
    #[error("the hypotheses have the digest {found}, not {fixed}")]
    Changed {
        /// The digest that was given.
        fixed: Digest,
        /// The digest that the hypotheses have.
        found: Digest,
    },
}

/// What happened, beside what was predicted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Report {
    /// The digest of the hypotheses.
    pub hypotheses: Digest,
    /// Whether every prediction held.
    pub held: bool,
    /// How many trials each capacity had. They are the same in every condition.
    pub trials: usize,
    /// One for each condition.
    pub outcomes: Vec<Outcome>,
}

/// What happened in one condition.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Outcome {
    /// The condition.
    pub condition: Condition,
    /// In how many trials each capacity was shown.
    pub shown: BTreeMap<Capacity, usize>,
    /// The capacities that were missing in any trial.
    pub lost: BTreeSet<Capacity>,
    /// The capacities that were predicted to be lost.
    pub predicted: BTreeSet<Capacity>,
    /// Whether the two are the same.
    pub held: bool,
}

impl Hypotheses {
    /// SHA-256 of their RFC 8785 form, each list in the order of [`Capacity::ALL`].
    #[expect(clippy::missing_panics_doc, reason = "names and lists of names always encode")]
    pub fn digest(&self) -> Digest {
        Digest::of(&holo_identity::to_canonical(self).expect("names are JSON"))
    }

    /// Runs the experiment, provided that these are the hypotheses that `fixed` names.
    pub fn test(&self, fixed: Digest) -> Result<Report, Refusal> {
        let found = self.digest();
        if found != fixed {
            return Err(Refusal::Changed { fixed, found });
        }
        if self.0.is_empty() {
            return Err(Refusal::Empty);
        }
        let outcomes: Vec<_> =
            self.0.iter().map(|(condition, lost)| condition.run(lost.clone())).collect();
        let held = outcomes.iter().all(|outcome| outcome.held);
        Ok(Report { hypotheses: found, held, trials: trial::TRIALS, outcomes })
    }
}

impl Capacity {
    /// Every one.
    pub const ALL: [Self; 7] = [
        Self::Work,
        Self::Narrate,
        Self::Repair,
        Self::Prioritise,
        Self::Pause,
        Self::Carry,
        Self::Resume,
    ];
}

impl Condition {
    fn run(self, predicted: BTreeSet<Capacity>) -> Outcome {
        let agent = || Agent::without(self.removed());
        let count = |capacity| {
            let shows = |&number: &usize| trial::shows(agent(), capacity, number);
            (capacity, (0..trial::TRIALS).filter(shows).count())
        };
        let shown = BTreeMap::from(Capacity::ALL.map(count));
        let lost =
            Capacity::ALL.into_iter().filter(|capacity| shown[capacity] < trial::TRIALS).collect();
        Outcome { condition: self, held: lost == predicted, shown, lost, predicted }
    }

    fn removed(self) -> &'static [Part] {
        use Part::{AbsenceModel, Broadcast, Continuity, Controller, Monitor, Recheck, Workspace};
        match self {
            Self::Intact => &[],
            Self::NoMonitor => &[Monitor],
            Self::NoWorkspace => &[Workspace],
            Self::NoBroadcast => &[Broadcast],
            Self::NoAbsenceModel => &[AbsenceModel],
            Self::NoController => &[Controller],
            Self::NoContinuity => &[Continuity],
            Self::NoRecheck => &[Recheck],
            Self::NarrationOnly => &[Workspace, Broadcast, Controller],
        }
    }
}
