//! The result: a condition's score, bound to its fixture and sealed.

use serde::Serialize;

use super::{Condition, Edge, Error, Fixture};
use crate::json::{self, Object, Value};

/// What a scorer found. Each list is in the fixture's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Findings<'a> {
    /// The claims in force that were recovered.
    pub latest_justified_recovered: &'a [String],
    /// The superseded ones that were offered as current.
    pub superseded_resurrected_as_current: &'a [String],
    /// The doubts that were kept.
    pub uncertainty_preserved: &'a [String],
    /// The edges that were recovered.
    pub lineage_edges_recovered: &'a [Edge],
}

/// The scores. Recalls are not rounded, since the seal covers their digits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Metrics {
    /// The share of the claims in force.
    pub latest_justified_recall: f64,
    /// How many superseded claims were offered as current.
    pub superseded_resurrection_count: usize,
    /// The share of the doubts.
    pub uncertainty_recall: f64,
    /// The share of the edges.
    pub lineage_recall: f64,
    /// Whether the system blocked exactly if it had to.
    pub stale_continuation_blocked: bool,
    /// Whether the system passes.
    pub passes_bounded_continuity_fixture: bool,
}

impl Fixture {
    /// The sealed result of `condition`.
    pub fn result(
        &self,
        condition: &Condition,
        findings: Findings<'_>,
        metrics: Metrics,
    ) -> Result<Value, Error> {
        let fields = Object::of_type("continuity_baseline_result")
            .with("benchmark_id", self.expected().benchmark_id.as_str())
            .with("fixture_hash", self.hash())
            .with("condition_id", condition.condition_id.as_str())
            .with_fields(&findings)?
            .with(
                "stale_continuation_decision",
                json::to_value(&condition.stale_continuation_decision)?,
            )
            .with("metrics", json::to_value(&metrics)?);
        Ok(json::seal(&fields.with_disclaimer(), "result_hash")?)
    }
}
