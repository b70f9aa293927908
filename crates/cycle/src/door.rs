//! The calls that can come from outside: the five built-in *doors*, and the host's own tools.

use holo_chain::EntryId;
use holo_identity::Digest;
use holo_permits::Action;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kernel::digest;
use crate::schema::from_json;
use crate::{CycleId, Policy, Refusal};

/// A call that a [`Catalog`](crate::Catalog) admitted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "name", content = "arguments")]
pub enum Call {
    /// Settles a conflict.
    Arbitration(Arbitration),
    /// Sets the standing policy. Needs a permit.
    StandingPolicy {
        /// The new policy; `None` withdraws it.
        policy: Option<Policy>,
    },
    /// Adopts a proposal.
    Adoption(Adoption),
    /// Changes one of the agent's instructions. Needs a permit.
    ReasoningMutation {
        /// The instruction's name.
        name: String,
        /// What it now says; `None` removes it.
        text: Option<String>,
    },
    /// Fills a gap in the agent's description of itself. It never overwrites.
    BodySchemaCompletion {
        /// What is described.
        name: String,
        /// The description.
        text: String,
    },
    /// One of the host's tools.
    #[serde(untagged, skip_deserializing)]
    Tool(ToolCall),
}

/// The arguments of a call that settles a conflict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arbitration {
    /// The id of the version that stands, or a prefix of it.
    pub keep: String,
    /// The reason for the choice.
    pub reason: String,
}

/// The arguments of a call that adopts a proposal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adoption {
    /// Its id, or a prefix of it.
    pub proposal: String,
}

/// A call to a tool, with arguments that fit its schema.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ToolCall {
    pub(crate) arguments: Value,
    /// The tool.
    pub name: &'static str,
}

/// The stored record of a call that was carried out. It holds only ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ruling {
    /// The cycle that carried it out.
    pub cycle: CycleId,
    /// The ledger entry it wrote.
    pub entry: Option<EntryId>,
}

impl Call {
    /// Its name in the catalog, and the kind of its cycle.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Arbitration(_) => "arbitration",
            Self::StandingPolicy { .. } => "standing_policy",
            Self::Adoption(_) => "adoption",
            Self::ReasoningMutation { .. } => "reasoning_mutation",
            Self::BodySchemaCompletion { .. } => "body_schema_completion",
            Self::Tool(tool) => tool.name,
        }
    }

    /// The action and exact target that a permit for this call must name, if it needs one.
    pub fn permit(&self) -> Option<(Action, Digest)> {
        let action = match self {
            Self::StandingPolicy { .. } => Action::SetPolicy,
            Self::ReasoningMutation { .. } => Action::SetInstructions,
            _ => return None,
        };
        Some((action, digest("holo/cycle/door", self)))
    }
}

impl ToolCall {
    /// The arguments, as the host's own type.
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        from_json(self.arguments.clone())
    }
}
