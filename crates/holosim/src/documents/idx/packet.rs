//! A packet: the named texts that are checked against an IDX.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::documents::DocumentError;
use crate::documents::error::require;
use crate::json::{self, Object};

/// The texts that a frozen IDX is asked to admit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Packet {
    /// The version in the IDX's header.
    pub version: NonZeroU64,
    /// The IDX's `ACTIVE_HASH`.
    #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
    pub active_hash: String,
    /// The texts, in the IDX's order.
    #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
    pub slots: Vec<Slot>,
}

/// One named text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Slot {
    /// Its name in the IDX.
    #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
    pub name: String,
    /// The whole text.
    pub payload: String,
}

impl Packet {
    /// Reads a packet that has exactly its own fields, from any kind of JSON value.
    pub(super) fn read(value: &impl Serialize) -> Result<Self, DocumentError> {
        const RULE: &str = "must not be empty";
        let packet: Self = json::from_value(&json::to_value(value)?)?;
        require(!packet.active_hash.is_empty(), "active_hash", RULE)?;
        require(!packet.slots.is_empty(), "slots", RULE)?;
        require(packet.slots.iter().all(|slot| !slot.name.is_empty()), "slots: name", RULE)?;
        Ok(packet)
    }

    /// Reads a packet's file as holosim's command line does: other fields beside its three are
    /// passed over.
    pub fn parse(text: &str) -> Result<Self, DocumentError> {
        let all: Object = json::from_value(&json::parse(text)?)?;
        let own = ["version", "active_hash", "slots"].map(|key| Some((key, all.get(key)?)));
        Self::read(&own.into_iter().flatten().collect::<BTreeMap<_, _>>())
    }
}
