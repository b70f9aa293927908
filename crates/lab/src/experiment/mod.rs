//! Whether each part of a small self-monitoring loop does causal work.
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
/// Their digest. Editing them without this makes every run refuse.
pub const HYPOTHESES_DIGEST: &str =
    "03ad64b1ee3f705201ab0fdec8f8c37c47fe98fbce2a283ef438a31a05b91328";

/// Which parts the loop has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// All seven.
    Intact,
    /// Nothing compares its state with what it expects.
    NoMonitor,
    /// Findings do not compete for the slot.
    NoWorkspace,
    /// The slot does not reach attention.
    NoBroadcast,
    /// Silence is no finding.
    NoAbsenceModel,
    /// No finding reaches the choice of action.
    NoController,
    /// Nothing crosses a gap.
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
    /// Sets it back.
    Repair,
    /// Does so while the world is noisy.
    Prioritise,
    /// Rechecks, defers or halts, according to which channels are silent.
    Pause,
    /// Repairs a drift that happened during a gap.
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
    /// There is nothing that could fail.
    #[error("the hypotheses predict nothing")]
    Empty,
    /// They are not the ones that were fixed.
    #[error("the hypotheses have the digest {found}, not {fixed}")]
    Changed {
        /// The digest that was given.
        fixed: Digest,
        /// Theirs.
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
    /// Those that were missing in any trial.
    pub lost: BTreeSet<Capacity>,
    /// Those that were predicted to be.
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
        let outcomes: Vec<_> = self.0.iter().map(|(it, lost)| it.run(lost.clone())).collect();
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
        let count = |capacity| {
            let shows = |&number: &usize| trial::shows(Agent::new(self.parts()), capacity, number);
            (capacity, (0..trial::TRIALS).filter(shows).count())
        };
        let shown = BTreeMap::from(Capacity::ALL.map(count));
        let lost = Capacity::ALL.into_iter().filter(|it| shown[it] < trial::TRIALS).collect();
        Outcome { condition: self, held: lost == predicted, shown, lost, predicted }
    }

    fn parts(self) -> BTreeSet<Part> {
        use Part::{AbsenceModel, Broadcast, Continuity, Controller, Monitor, Recheck, Workspace};
        let removed: &[Part] = match self {
            Self::Intact => &[],
            Self::NoMonitor => &[Monitor],
            Self::NoWorkspace => &[Workspace],
            Self::NoBroadcast => &[Broadcast],
            Self::NoAbsenceModel => &[AbsenceModel],
            Self::NoController => &[Controller],
            Self::NoContinuity => &[Continuity],
            Self::NoRecheck => &[Recheck],
            Self::NarrationOnly => &[Workspace, Broadcast, Controller],
        };
        let all = [Monitor, Workspace, Broadcast, AbsenceModel, Controller, Continuity, Recheck];
        all.into_iter().filter(|part| !removed.contains(part)).collect()
    }
}
