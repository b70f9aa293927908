//! Answers about holosim's documents. An error is a refusal.

use std::num::NonZeroU64;

use anyhow::Result;
use holo_holosim::continuity::{Condition, Fixture};
use holo_holosim::documents::handoff::Handoff;
use holo_holosim::documents::head::{Check, Gate, Head, Status};
use holo_holosim::documents::lucidity::Extraction;
use holo_holosim::documents::spine::RailValidation;
use holo_holosim::documents::{DocumentError, NonBlank, Sealed, idx};
use holo_holosim::json::hash;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::conformance::refused;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Current {
    hash: NonBlank,
    idx: NonZeroU64,
}

/// Scores holosim's condition with the very code that `holo benchmark continuity` runs.
pub(super) fn benchmark(fixture: &Value, condition: &Value) -> Result<Value> {
    let fixture = Fixture::read(&fixture.to_string())?;
    let condition = Condition::read(&condition.to_string(), &fixture)?;
    let (score, result) = holo_harness::score::score(&fixture, &condition)?;
    Ok(json!({"ok": score.passes(), "result_hash": result["result_hash"]}))
}

pub(super) fn idx(frozen_idx: &str, packet: &Value) -> Value {
    let receipt = idx::check(frozen_idx, packet);
    match receipt.status() {
        idx::Status::Error => json!({"ok": false, "code": json!(receipt)["code"]}),
        status => json!({"ok": status == idx::Status::Pass, "receipt": receipt}),
    }
}

pub(super) fn rail(text: &str, minimum_depth: usize) -> Result<Value> {
    rail_answer(&json!(RailValidation::of(text.as_bytes(), minimum_depth)?))
}

pub(super) fn rail_answer(validation: &Value) -> Result<Value> {
    let violations: Vec<_> = rows(&validation["violations"])
        .map(|violation| [&violation["line"], &violation["kind"]])
        .collect();
    Ok(json!({"ok": validation["valid"], "violations": violations, "sha256": hash(validation)?}))
}

pub(super) fn head(binding: &Value, contract: &Value, current: Option<Current>) -> Result<Value> {
    let current = current.map(|Current { hash, idx }| Head { hash, idx });
    let check =
        Check::of(&Sealed::deserialize(binding)?, &Sealed::deserialize(contract)?, current)?;
    let status = check.status();
    Ok(json!({"ok": status == Status::Current, "status": status, "check_hash": check.hash()}))
}

pub(super) fn gate(check: &Value) -> Result<Value> {
    let gate = Gate::of(Sealed::deserialize(check)?)?;
    Ok(json!({"ok": gate.allows(), "decision_hash": gate.hash()}))
}

pub(super) fn lucidity(analysis: &Value) -> Result<Value> {
    let receipt = json!(Extraction::of(Sealed::deserialize(analysis)?)?);
    let failures: Vec<_> =
        rows(&receipt["failures"]).map(|failure| &failure["finding_id"]).collect();
    Ok(json!({"ok": true, "failures": failures, "receipt_hash": receipt["receipt_hash"]}))
}

pub(super) fn resume(handoff: &Value) -> Result<Value> {
    match Sealed::<Handoff>::parse(&handoff.to_string()) {
        Err(DocumentError::Blocked { status, .. }) => Ok(refused(status)),
        read => Ok(json!({"ok": true, "sha256": hash(&read?.resume()?)?})),
    }
}

pub(super) fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
