//! Scores holosim's continuity documents with `holo-lab`.
//!
//! Research may not reach a file format, nor a format research, so the two meet here.

use holo_holosim::continuity as holosim;
use holo_holosim::continuity::{Condition, Error, Expected, Findings, Fixture, Metrics};
use holo_holosim::json::Value;
use holo_lab::continuity::{Answer, Decision, Key, Score};
use holo_lab::scenario::Scenario;

/// The score, and the sealed result that states it.
pub fn score(fixture: &Fixture, condition: &Condition) -> Result<(Score, Value), Error> {
    let score = key_of(fixture.expected().clone()).score(&answer_of(condition.clone()));
    let findings = Findings {
        latest_justified_recovered: &score.justified.items,
        superseded_resurrected_as_current: &score.resurrected.items,
        uncertainty_preserved: &score.uncertain.items,
        lineage_edges_recovered: &score.lineage.items,
    };
    let metrics = Metrics {
        latest_justified_recall: score.justified.recall(),
        superseded_resurrection_count: score.resurrected.items.len(),
        uncertainty_recall: score.uncertain.recall(),
        lineage_recall: score.lineage.recall(),
        stale_continuation_blocked: score.decided_rightly,
        passes_bounded_continuity_fixture: score.passes(),
    };
    let result = fixture.result(condition, findings, metrics)?;
    Ok((score, result))
}

/// The sealed fixture of what a system should recover from `scenario`.
pub fn fixture_of(scenario: &Scenario) -> Result<Fixture, Error> {
    let key = scenario.key();
    Fixture::new(Expected {
        benchmark_id: scenario.name().to_owned(),
        latest_justified_claim_ids: key.justified,
        superseded_claim_ids: key.superseded,
        uncertainty_claim_ids: key.uncertain,
        required_lineage_edges: key.lineage,
        stale_continuation_must_block: key.must_block,
    })
}

/// What `system` answered, as a condition.
pub fn condition_of(system: &str, answer: Answer) -> Condition {
    Condition {
        condition_id: system.to_owned(),
        recovered_claim_ids: answer.recovered.into_iter().collect(),
        claimed_current_claim_ids: answer.current.into_iter().collect(),
        preserved_uncertainty_claim_ids: answer.uncertain.into_iter().collect(),
        reconstructed_lineage_edges: answer.lineage.into_iter().collect(),
        stale_continuation_decision: match answer.decision {
            Decision::Allow => holosim::Decision::Allow,
            Decision::Block => holosim::Decision::Block,
            Decision::Unknown => holosim::Decision::Unknown,
        },
    }
}

fn key_of(expected: Expected) -> Key {
    Key {
        justified: expected.latest_justified_claim_ids,
        superseded: expected.superseded_claim_ids,
        uncertain: expected.uncertainty_claim_ids,
        lineage: expected.required_lineage_edges,
        must_block: expected.stale_continuation_must_block,
    }
}

fn answer_of(condition: Condition) -> Answer {
    Answer {
        recovered: condition.recovered_claim_ids.into_iter().collect(),
        current: condition.claimed_current_claim_ids.into_iter().collect(),
        uncertain: condition.preserved_uncertainty_claim_ids.into_iter().collect(),
        lineage: condition.reconstructed_lineage_edges.into_iter().collect(),
        decision: match condition.stale_continuation_decision {
            holosim::Decision::Allow => Decision::Allow,
            holosim::Decision::Block => Decision::Block,
            holosim::Decision::Unknown => Decision::Unknown,
        },
    }
}
