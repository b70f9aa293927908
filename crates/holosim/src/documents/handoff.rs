//! An operator's handoff, which wraps a bundle, which wraps a re-entry packet, which holds a
//! working state and a head check.
//!
//! Each must equal its own rebuild, and the state must be the one that the bundle's `source_items`
//! give. Nothing is signed, so a handoff whose inputs were changed, and all else built again from
//! them, is simply another handoff.

use std::num::NonZeroU64;

use serde::Deserialize;

use super::head::Check;
use super::sealed::fields;
use super::state::{Items, State};
use super::{Distinct, Document, DocumentError, NonBlank, Sealed};
use crate::json::{self, Object};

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
    source_items: Items,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
struct Packet {
    packet_id: NonBlank,
    reconstructed_state: Sealed<State>,
    head_check: Sealed<Check>,
    conflicts: Vec<Object>,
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
    /// The same packet, with its state rebuilt from `items`.
    fn again_from(&self, items: &Items) -> Result<Sealed<Self>, DocumentError> {
        let reconstructed_state = self.reconstructed_state.again_from(items)?;
        Sealed::new(Self { reconstructed_state, ..self.clone() })
    }

    fn block(&self) -> Option<Block> {
        if !self.reconstructed_state.reach().is_complete() {
            return Some(("BLOCKED_INCOMPLETE", "reconstruction_incomplete"));
        }
        if let Some(reason) = self.head_check.status().blocks() {
            return Some(("BLOCKED_HEAD", reason));
        }
        (!self.conflicts.is_empty()).then_some(("BLOCKED_CONFLICT", "unresolved_conflicts"))
    }
}

impl Document for Handoff {
    const TYPE: &'static str = "operator_resume_handoff";
    const SEAL: &'static str = "handoff_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        if let Some((status, reason)) = self.portable_bundle.packet.block() {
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
        let packet = self.packet.again_from(&self.source_items)?;
        let source_items = self.source_items.objects();
        Ok(fields! {
            "bundle_id": self.bundle_id,
            "packet": packet,
            "packet_hash": packet.hash(),
            "source_items": source_items,
            "source_items_hash": json::hash(&source_items)?,
        }
        .disclaimed())
    }
}

impl Document for Packet {
    const TYPE: &'static str = "verified_cold_start_reentry_packet";
    const SEAL: &'static str = "packet_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let (status, reason) = self.block().unzip();
        Ok(fields! {
            "packet_id": self.packet_id,
            "reconstructed_state": self.reconstructed_state,
            "reconstructed_state_hash": self.reconstructed_state.hash(),
            "carried_item_ids": self.reconstructed_state.reach().ids(),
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
