//! holosim's "fixed point": a set of constants, and a dry run of one change.
//!
//! The formulas are strings. Nothing computes them, here or in holosim, and they prove nothing.

use jiff::Timestamp;

use super::entry::isoformat;
use crate::json::{self, Error, Escape, Object, Value};

/// The release of holosim whose formats these are.
pub const VERSION: &str = "0.4.9";
/// A constant of holosim's formats: the name of its author. It says nothing about a chain.
const ANCHOR: &str = "Canyon Brock Haney";
/// A constant of holosim's formats. It is not the hash of anything.
pub(super) const ACTIVE_HASH: &str = "v0807a-2b43f9d1";
/// The hash that holosim's own constants have.
pub const HASH: &str = "197ad74cecc0a6a38b1140617b7f83094e970108fe16e96a79ab6ec3fae63c9e";

const ENGINE_TYPE: &str = "holo_sim_fixed_point";
const ENGINE_VERSION: &str = "1.4";
const BASE_RELATION: &str = "(C + I + E)^2";
const STABILITY_RELATION: &str = "S = K + ΣF + (C + I + E)^2";
const GROWTH_RELATION: &str = "G(x + 1) = stabilize(G(x), Δx)";
const TERMS: [(&str, &str); 8] = [
    ("C", "Concept"),
    ("I", "Integration"),
    ("E", "Evolution"),
    ("K", "Stability factor"),
    ("F", "Environmental and internal influences"),
    ("G(x)", "Current verified state"),
    ("G(x + 1)", "Next candidate state"),
    ("Δx", "Incoming delta"),
];
const SUPPORTING_FACTORS: [&str; 7] = [
    "clarity",
    "process",
    "simplification",
    "redundancy_removal",
    "persistence",
    "feedback_loop",
    "source_strength",
];

/// A change to evaluate, and what the memory that it is meant for says of it.
#[derive(Debug, Clone)]
pub struct Change<'a> {
    /// What would be recorded.
    pub text: &'a str,
    /// A label, which enters the delta's id.
    pub thread_id: Option<&'a str>,
    /// The memory's last entry.
    pub current: Option<Object>,
    /// Each check that was run, and why it failed if it did.
    pub checks: Vec<(&'static str, Option<String>)>,
}

/// The constants.
pub fn specification() -> Value {
    let terms =
        TERMS.into_iter().fold(Object::new(), |terms, (term, meaning)| terms.with(term, meaning));
    anchored(Object::new().with("engine_type", ENGINE_TYPE).with("engine_version", ENGINE_VERSION))
        .with("holosim_version", VERSION)
        .with("base_relation", BASE_RELATION)
        .with("stability_relation", STABILITY_RELATION)
        .with("growth_relation", GROWTH_RELATION)
        .with("terms", terms)
        .with("supporting_factors", Value::from_iter(SUPPORTING_FACTORS))
        .into()
}

/// The reply of `identity`, for the memory at `place`.
pub fn identity(place: &str, thread_id: Option<&str>) -> Value {
    let engine = Object::new().with("engine", "HoloSim").with("type", ENGINE_TYPE);
    anchored(engine.with("version", ENGINE_VERSION))
        .with("chain_file", place)
        .with("thread_id", thread_id)
        .with("fixed_point_hash", HASH)
        .into()
}

/// The reply of `verify`, for a memory with so many `entries` and, if it is broken, this `error`.
pub fn verification(entries: u64, error: Option<&str>) -> Result<Value, Error> {
    let computed = json::hash(&specification())?;
    Ok(Object::new()
        .with("status", if computed == HASH && error.is_none() { "PASS" } else { "FAIL" })
        .with("fixed_point_valid", computed == HASH)
        .with("chain_valid", error.is_none())
        .with("entries", entries)
        .with("expected_hash", HASH)
        .with("computed_hash", computed)
        .with("chain_error", error)
        .into())
}

impl Change<'_> {
    /// The reply of `evaluate`: the state before and after, flagged if a check failed.
    pub fn evaluate(self, now: Timestamp) -> Result<Value, Error> {
        let delta = self.delta(now);
        let genesis = || {
            anchored(Object::new().with("type", "holo_sim_genesis"))
                .with("base_relation", BASE_RELATION)
                .with("fixed_point_hash", HASH)
        };
        let current = self.current.unwrap_or_else(genesis);
        let next = anchored(current.clone().with("content", json::trim(self.text)))
            .with("base_relation", BASE_RELATION)
            .with("engine_type", ENGINE_TYPE)
            .with("engine_version", ENGINE_VERSION)
            .with("fixed_point_hash", HASH);
        let relations = Object::new()
            .with("base", BASE_RELATION)
            .with("stability", STABILITY_RELATION)
            .with("growth", GROWTH_RELATION);
        let (passed, failed): (Vec<_>, Vec<_>) =
            self.checks.into_iter().partition(|(_, failure)| failure.is_none());
        Ok(Object::new()
            .with("type", "holo_invariant_evaluation")
            .with("version", ENGINE_VERSION)
            .with("status", if failed.is_empty() { "PASS" } else { "FLAGGED" })
            .with("preserved", failed.is_empty())
            .with("verified_checks", passed.into_iter().map(|(name, _)| name).collect::<Value>())
            .with("violations", failed.into_iter().map(|(_, why)| why).collect::<Value>())
            .with("uncertainty", Value::from_iter(["whether the text is true was not examined"]))
            .with("evidence", Value::Array(Vec::new()))
            .with("accepted", false)
            .with("write_authority", "NONE")
            .with("relations", relations)
            .with("stability", Value::Null)
            .with("fixed_point_hash", HASH)
            .with("before_hash", json::hash(&current)?)
            .with("delta_hash", json::hash(&delta)?)
            .with("after_hash", json::hash(&next)?)
            .with("current_state", current)
            .with("normalized_delta", delta)
            .with("next_state", next)
            .with("non_contradiction", Value::Null)
            .with("causal_order", Value::Null)
            .with("source_binding", Value::Null)
            .with("provenance", Value::Null)
            .with("timestamp", isoformat(now))
            .into())
    }

    fn delta(&self, now: Timestamp) -> Object {
        let content = json::trim(self.text);
        let delta = Object::new()
            .with("type", "normalized_text")
            .with("source", "holo_sim")
            .with("thread_id", self.thread_id)
            .with("tags", Value::Array(Vec::new()))
            .with("content", content)
            .with("chars", content.chars().count())
            .with("timestamp", now.as_second());
        let digest = json::sha256(Value::from(delta.clone()).sorted().spaced(Escape::Raw));
        delta.with("id", &digest[..16])
    }
}

/// `object`, with holosim's two constants added.
pub(super) fn anchored(object: Object) -> Object {
    object.with("anchor", ANCHOR).with("active_hash", ACTIVE_HASH)
}
