//! The report of a soak: the result of every predicate, and a digest of them.

use holo_identity::Digest;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Evidence, Run, Skipped, anchor_stability, arbitrary_interruption, bounded_resources, closure,
    coherence, commit_point, determinism, reboot_transparency, recall_precision,
    recovery_determinism,
};

/// The cut whose evidence also decides the first two recovery predicates.
const TORN_POINTER: &str = "torn_pointer";

/// The result of one predicate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PredicateResult {
    /// The predicate.
    pub name: &'static str,
    /// Whether it holds.
    pub passed: bool,
    /// Why, in a line.
    pub detail: String,
    /// What it measured.
    pub metrics: Value,
}

/// A predicate was given the wrong kind of run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum UsageError {
    /// This predicate is about runs that nothing interrupted.
    #[error("{0} needs a run without a reboot")]
    Rebooted(&'static str),
    /// This predicate is about what follows a reboot.
    #[error("{0} needs a run with a reboot")]
    NotRebooted(&'static str),
}

/// The result of a soak.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Report {
    /// The length of each run.
    pub n_turns: usize,
    /// The turn before which the reboot came, and in which the kills did.
    pub reboot_turn: usize,
    /// Whether every predicate holds.
    pub all_gates_pass: bool,
    /// Covers the baseline's traces, the verdicts and what was skipped. No time or size enters it.
    pub deterministic_digest: Digest,
    /// Every verdict.
    pub predicates: Vec<PredicateResult>,
    /// The parts of the soak that were not run.
    pub not_covered: Vec<Skipped>,
}

impl Report {
    /// Applies every predicate.
    pub fn judge(evidence: &Evidence) -> Result<Self, UsageError> {
        let Evidence {
            baselines: [baseline, second],
            interruptions,
            not_covered,
            probes,
            rebooted,
        } = evidence;
        let reboot_turn = rebooted.require_reboot("a soak")?;
        let torn = interruptions.iter().find(|kill| kill.cut == TORN_POINTER);
        let untried = [(); 2].map(|()| Run { reboot: Some(reboot_turn), turns: Vec::new() });
        let predicates = vec![
            closure(baseline),
            determinism(baseline, second)?,
            reboot_transparency(baseline, rebooted)?,
            bounded_resources(baseline)?,
            recovery_determinism(baseline, torn.map_or(&untried, |torn| &torn.recoveries))?,
            commit_point(torn.map(|torn| torn.commit)),
            arbitrary_interruption(baseline, interruptions)?,
            recall_precision(probes, reboot_turn),
            anchor_stability(baseline)?,
            coherence(baseline),
        ];
        Ok(Self {
            n_turns: baseline.turns.len(),
            reboot_turn,
            all_gates_pass: predicates.iter().all(|verdict| verdict.passed),
            deterministic_digest: digest(baseline, &predicates, not_covered),
            predicates,
            not_covered: not_covered.clone(),
        })
    }
}

impl PredicateResult {
    /// A pass with `held` as its detail, or a failure if there is a `fault`.
    pub(super) fn new(
        name: &'static str,
        fault: Option<String>,
        held: String,
        metrics: Value,
    ) -> Self {
        Self { name, passed: fault.is_none(), detail: fault.unwrap_or(held), metrics }
    }
}

impl Run {
    pub(super) fn require_no_reboot(&self, predicate: &'static str) -> Result<(), UsageError> {
        if self.reboot.is_some() { Err(UsageError::Rebooted(predicate)) } else { Ok(()) }
    }

    pub(super) fn require_reboot(&self, predicate: &'static str) -> Result<usize, UsageError> {
        self.reboot.ok_or(UsageError::NotRebooted(predicate))
    }
}

// SHA-256 of JSON with sorted keys, and a space after each comma and colon.
fn digest(baseline: &Run, verdicts: &[PredicateResult], skipped: &[Skipped]) -> Digest {
    fn list(items: impl Iterator<Item = String>) -> String {
        format!("[{}]", items.collect::<Vec<_>>().join(", "))
    }
    let document = format!(
        r#"{{"not_covered": {}, "trace_hashes": {}, "verdicts": {}}}"#,
        list(skipped.iter().map(|skip| json!(skip.leg).to_string())),
        list(baseline.turns.iter().map(|turn| format!("\"{}\"", turn.trace))),
        list(verdicts.iter().map(|verdict| format!("[\"{}\", {}]", verdict.name, verdict.passed))),
    );
    Digest::of(document.as_bytes())
}
