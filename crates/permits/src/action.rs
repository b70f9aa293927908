//! The actions that a permit can allow.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($(#[$doc:meta])* $action:ident = $name:literal,)*) => {
        /// What a permit allows. Each action gives its target digest a meaning of its own.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub enum Action {
            $($(#[$doc])* #[serde(rename = $name)] $action,)*
        }

        impl Action {
            /// Every action.
            pub const ALL: &[Self] = &[$(Self::$action),*];

            /// The name that statements use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$action => $name,)*
                }
            }
        }
    };
}

actions! {
    /// Run one command in one directory.
    Run = "run",
    /// Add a claim.
    Remember = "remember",
    /// Replace a version of a claim.
    Correct = "correct",
    /// Withdraw a claim.
    Retract = "retract",
    /// Destroy a claim's text.
    Erase = "erase",
    /// Continue from a stale handoff.
    Reopen = "reopen",
    /// Start the successor of a completed episode.
    ReopenEpisode = "reopen_episode",
    /// Apply a correction together with the checks that support it.
    VerifiedCorrection = "verified_correction",
    /// Execute one activity of a workflow.
    Activity = "activity",
    /// Replace a policy.
    SetPolicy = "set_policy",
    /// Replace an agent's instructions.
    SetInstructions = "set_instructions",
}

/// A name that no [`Action`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}", Action::ALL.iter().map(|action| action.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownAction;

impl FromStr for Action {
    type Err = UnknownAction;

    fn from_str(name: &str) -> Result<Self, UnknownAction> {
        Self::ALL.iter().copied().find(|action| action.name() == name).ok_or(UnknownAction)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
