//! Scores holosim's documents with `holo-lab`. Neither crate may know the other, so they meet here.
//!
//! The conformance cases compile this file too, so it uses nothing else of this crate.

use holo_interop::holosim::continuity::{
    self as holosim, Condition, Error, Expected, Findings, Fixture, Metrics,
};
use holo_interop::holosim::json::Value;
use holo_lab::continuity::{Answer, Decision, Key, Score};

/// The score, and the sealed result that states it.
pub(super) fn score(fixture: &Fixture, condition: &Condition) -> Result<(Score, Value), Error> {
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
