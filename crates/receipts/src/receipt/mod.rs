//! The formats of receipts. Nothing here is checked: `holo_gates::receipt` does that.

mod completion;
mod edit;
pub mod intoto;
mod observer;
mod provenance;
mod run;

use std::fmt;

pub use completion::{
    Comparison, Completion, Condition, Doubt, Measures, Reopen, Settled, Shortfall,
};
pub use edit::{BlockEdit, MemoryProposal, Operation, Transformation, Validator};
use holo_identity::Digest;
pub use observer::{Observer, Respondent};
pub use provenance::{Artifact, Build, Provenance};
pub use run::{Checkout, Ending, Fault, Output, Run, StoreCheck, Transition};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Observational;

/// The version of the receipts that this release writes and reads.
pub const VERSION: u32 = 1;

/// A receipt that anyone may have written or edited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Unchecked<B> {
    /// What it records.
    pub body: B,
    /// The SHA-256 of the rest of this document in RFC 8785 form.
    pub id: Digest,
    /// Four fields that are always `false`.
    #[serde(flatten)]
    pub marks: Observational,
    /// Which kind of body it has.
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The version of its format.
    pub version: u32,
}

/// What a receipt can record.
pub trait Body: Clone + PartialEq + Serialize + DeserializeOwned {
    /// The `type` of the receipts that have this body.
    const KIND: Kind;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $body:ident = $name:literal,)*) => {
        /// The kinds of receipt.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
        pub enum Kind {
            $($(#[$doc])* #[serde(rename = $name)] $body,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$body),*];

            /// The receipt's `type`, which is also the name of its schema.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$body => $name,)*
                }
            }

            #[cfg(feature = "schema")]
            pub(crate) fn schema(self) -> schemars::Schema {
                match self {
                    $(Self::$body => schemars::schema_for!(Unchecked<$body>),)*
                }
            }
        }

        $(impl Body for $body {
            const KIND: Kind = Kind::$body;
        })*
    };
}

kinds! {
    /// A text is exactly one edit of a source.
    Transformation = "transformation-receipt",
    /// A command accepted the result of a transformation.
    Validator = "validator-receipt",
    /// A command ran on one commit and tree.
    Transition = "transition-receipt",
    /// Whether an environment was settled over a window.
    Completion = "completion-receipt",
    /// A settled environment has since changed in the declared way.
    Reopen = "reopen-receipt",
    /// An edit is proposed to a block of an agent's memory.
    MemoryProposal = "memory-proposal-receipt",
    /// An artifact came from a recorded run.
    Provenance = "provenance-receipt",
    /// A model or a command gave this reply to a packet.
    Observer = "observer-receipt",
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
