//! The statuses that a version of a claim can have. `holo-gates` computes them.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// How a version of a claim stands in one workspace. The first that applies wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Its text was destroyed.
    Erased,
    /// It was withdrawn.
    Retracted,
    /// A later version replaced this one.
    Superseded,
    /// It arrived after a guard was set, without the permit that the guard demands.
    Unapproved,
    /// It has several live versions, or contradicts another claim.
    Conflicted,
    /// It rests on work that has not reached this checkout.
    Pending,
    /// Its evidence changed, it expired, or a claim it depends on no longer stands.
    Stale,
    /// Its evidence could not be checked.
    Unknown,
    /// All its evidence is as cited. That does not make it true.
    Holds,
    /// What its text names still exists. What it says of those things is not checked.
    Anchored,
    /// Nothing in it can be checked.
    Unchecked,
}

impl Status {
    /// Every status, in order of precedence.
    pub const ALL: [Self; 11] = [
        Self::Erased,
        Self::Retracted,
        Self::Superseded,
        Self::Unapproved,
        Self::Conflicted,
        Self::Pending,
        Self::Stale,
        Self::Unknown,
        Self::Holds,
        Self::Anchored,
        Self::Unchecked,
    ];

    /// Its name, as stored and printed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Erased => "erased",
            Self::Retracted => "retracted",
            Self::Superseded => "superseded",
            Self::Unapproved => "unapproved",
            Self::Conflicted => "conflicted",
            Self::Pending => "pending",
            Self::Stale => "stale",
            Self::Unknown => "unknown",
            Self::Holds => "holds",
            Self::Anchored => "anchored",
            Self::Unchecked => "unchecked",
        }
    }

    /// Whether nothing has replaced or withdrawn this version.
    pub fn is_live(self) -> bool {
        self > Self::Superseded
    }

    /// Whether it has evidence, and all of that is as it was.
    pub fn is_supported(self) -> bool {
        matches!(self, Self::Holds | Self::Anchored)
    }

    /// Whether a packet may offer this version as something to rely on.
    pub fn is_usable(self) -> bool {
        matches!(self, Self::Holds | Self::Anchored | Self::Unchecked)
    }
}

impl FromStr for Status {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
