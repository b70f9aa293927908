//! The receipt that says which recorded run built an artifact.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use super::intoto::Statement;

/// An in-toto Statement, and what it is derived from besides the receipt that it embeds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// What was built, from where, and by whom.
    pub build: Build,
    /// The Statement, ready to be signed.
    pub statement: Statement,
}

/// What a transition receipt does not say about a build.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// What was built.
    pub artifact: Artifact,
    /// A URI for the builder.
    pub builder: String,
    /// A URI for the repository.
    pub source: String,
}

/// A file that a build made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Artifact {
    /// The SHA-256 of its bytes.
    pub digest: Digest,
    /// Its name.
    pub name: String,
}
