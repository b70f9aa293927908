//! Scores holosim's condition with the very code that `holo benchmark continuity` runs.

use anyhow::Result;
use holo_holosim::continuity::{Condition, Fixture};
use serde_json::{Value, json};

pub(super) fn score(fixture: &Value, condition: &Value) -> Result<Value> {
    let fixture = Fixture::read(&fixture.to_string())?;
    let condition = Condition::read(&condition.to_string(), &fixture)?;
    let (score, result) = holo_harness::score::score(&fixture, &condition)?;
    Ok(json!({"ok": score.passes(), "result_hash": result["result_hash"]}))
}
