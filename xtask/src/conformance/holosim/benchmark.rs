//! Scores holosim's condition with `holo-lab`, which knows nothing of its documents.

use anyhow::Result;
use holo_interop::holosim::continuity::{self as holosim, Condition, Findings, Fixture, Metrics};
use holo_lab::continuity::{Answer, Decision, Key};
use serde_json::{Value, json};

pub(super) fn score(fixture: &Value, condition: &Value) -> Result<Value> {
    let fixture = Fixture::read(&fixture.to_string())?;
    let condition = Condition::read(&condition.to_string(), &fixture)?;
    let (expected, said) = (fixture.expected().clone(), condition.clone());
    let key = Key {
        justified: expected.latest_justified_claim_ids,
        superseded: expected.superseded_claim_ids,
        uncertain: expected.uncertainty_claim_ids,
        lineage: expected.required_lineage_edges,
        must_block: expected.stale_continuation_must_block,
    };
    let score = key.score(&Answer {
        recovered: said.recovered_claim_ids.into_iter().collect(),
        current: said.claimed_current_claim_ids.into_iter().collect(),
        uncertain: said.preserved_uncertainty_claim_ids.into_iter().collect(),
        lineage: said.reconstructed_lineage_edges.into_iter().collect(),
        decision: match said.stale_continuation_decision {
            holosim::Decision::Allow => Decision::Allow,
            holosim::Decision::Block => Decision::Block,
            holosim::Decision::Unknown => Decision::Unknown,
        },
    });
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
    let result = fixture.result(&condition, findings, metrics)?;
    Ok(json!({"ok": score.passes(), "result_hash": result["result_hash"]}))
}
