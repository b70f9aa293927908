//! An operator's handoff, which wraps a bundle, which wraps a re-entry packet.
//!
//! Each of the three must equal its own rebuild. The packet's `reconstructed_state` is the
//! exception: its layout is known only in part, so the seals cover it and it is passed on as it is,
//! but it is not derived again from the bundle's `source_items` as holosim derives it.

use std::num::NonZeroU64;

use serde::Deserialize;

use super::head::Check;
use super::sealed::fields;
use super::{Distinct, Document, DocumentError, NonBlank, Sealed};
use crate::json::{self, Object, Value};

/// Where work stands. Only one whose packet is ready for re-entry can be read.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
pub struct Handoff {
    handoff_id: NonBlank,
    portable_bundle: Sealed<Bundle>,
    objective: NonBlank,
    completed: Distinct,
    constraints: Distinct,
    unresolved: Distinct,
    next_action: NonBlank,
    restart_cost: RestartCost,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
struct RestartCost {
    baseline_operator_steps: NonZeroU64,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
struct Bundle {
    bundle_id: NonBlank,
    packet: Sealed<Packet>,
    source_items: Vec<Object>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
struct Packet {
    packet_id: NonBlank,
    reconstructed_state: Value,
    head_check: Sealed<Check>,
    conflicts: Vec<Object>,
}

/// What is known of a `reconstructed_state`.
#[derive(Deserialize)]
struct Known {
    status: Completeness,
    reachable_ids: Vec<String>,
    state_hash: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Completeness {
    Complete,
    Incomplete,
}

/// A packet's `status`, and its reason.
type Block = (&'static str, &'static str);

impl Sealed<Handoff> {
    /// What holosim's `resume` prints.
    pub fn resume(&self) -> Result<Object, DocumentError> {
        let packet = &self.portable_bundle.packet;
        Ok(fields! {
            "status": "OPERATOR_RESUME_READY",
            "handoff_id": self.handoff_id,
            "handoff_hash": self.hash(),
            "objective": self.objective,
            "completed": self.completed,
            "constraints": self.constraints,
            "unresolved": self.unresolved,
            "next_action": self.next_action,
            "restart_cost": self.json()["restart_cost"],
            "packet_hash": packet.hash(),
            "working_state": packet.reconstructed_state,
        }
        .disclaimed())
    }
}

impl Handoff {
    /// The check that found the head current when the handoff was written.
    pub fn head_check(&self) -> &Check {
        &self.portable_bundle.packet.head_check
    }
}

impl Packet {
    fn state(&self) -> Result<Known, json::Error> {
        let within = |error| json::Error::Shape(format!("reconstructed_state: {error}"));
        json::from_value(&self.reconstructed_state).map_err(within)
    }

    fn block(&self) -> Result<Option<Block>, DocumentError> {
        Ok(match (self.state()?.status, self.head_check.status().blocks()) {
            (Completeness::Incomplete, _) => {
                Some(("BLOCKED_INCOMPLETE", "reconstruction_incomplete"))
            }
            (_, Some(reason)) => Some(("BLOCKED_HEAD", reason)),
            _ if self.conflicts.is_empty() => None,
            _ => Some(("BLOCKED_CONFLICT", "unresolved_conflicts")),
        })
    }
}

impl Document for Handoff {
    const TYPE: &'static str = "operator_resume_handoff";
    const SEAL: &'static str = "handoff_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        if let Some((status, reason)) = self.portable_bundle.packet.block()? {
            return Err(DocumentError::Blocked { status, reason });
        }
        let steps = self.restart_cost.baseline_operator_steps.get();
        Ok(fields! {
            "handoff_id": self.handoff_id,
            "portable_bundle": self.portable_bundle,
            "portable_bundle_hash": self.portable_bundle.hash(),
            "objective": self.objective,
            "completed": self.completed,
            "constraints": self.constraints,
            "unresolved": self.unresolved,
            "next_action": self.next_action,
            "restart_cost": fields! {
                "baseline_operator_steps": steps,
                "handoff_operator_steps": 1,
                "claimed_steps_avoided": steps - 1,
                "measured": false,
            },
        }
        .disclaimed())
    }
}

impl Document for Bundle {
    const TYPE: &'static str = "portable_verified_reentry_bundle";
    const SEAL: &'static str = "bundle_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        Ok(fields! {
            "bundle_id": self.bundle_id,
            "packet": self.packet,
            "packet_hash": self.packet.hash(),
            "source_items": self.source_items,
            "source_items_hash": json::hash(&self.source_items)?,
        }
        .disclaimed())
    }
}

impl Document for Packet {
    const TYPE: &'static str = "verified_cold_start_reentry_packet";
    const SEAL: &'static str = "packet_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let (state, (status, reason)) = (self.state()?, self.block()?.unzip());
        Ok(fields! {
            "packet_id": self.packet_id,
            "reconstructed_state": self.reconstructed_state,
            "reconstructed_state_hash": state.state_hash,
            "carried_item_ids": state.reachable_ids,
            "head_check": self.head_check,
            "head_check_hash": self.head_check.hash(),
            "head_status": self.head_check.status(),
            "conflicts": self.conflicts,
            "status": status.unwrap_or("READY_FOR_REENTRY"),
            "gate_decision": if status.is_some() { "BLOCK" } else { "ALLOW" },
            "reasons": reason.as_slice(),
        }
        .disclaimed())
    }
}
