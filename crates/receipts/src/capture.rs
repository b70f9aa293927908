//! What a citation stores of a passage, a definition or a value, in order to recognise it later.
//!
//! Of the text around what is cited it keeps only a few bits, too few to confirm a guess at it.
//! Release 0.1.0 kept whole digests of that text and no `context`, and its citations can still be
//! read.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::WorkspacePath;

/// Text captured from a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Passage {
    /// The nearest non-blank line below, spacing aside; an empty one at the file's end.
    pub after: Neighbour,
    /// How many of the `copies` stood between these same two lines, the cited one included.
    pub alike: u32,
    /// Like `after`, for the line above.
    pub before: Neighbour,
    /// A fingerprint of the definitions, sections, conditions and comments that it stood in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<u32>,
    /// How often the text stood in that context. With its neighbours, this tells it from a twin.
    pub copies: u32,
    /// The digest of the whole file, in a citation that has no `context`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Digest>,
    /// The first line, counted from 1.
    pub first: u32,
    /// The last line, inclusive.
    pub last: u32,
    /// Where it was.
    pub path: WorkspacePath,
    /// The text itself.
    pub text: String,
}

/// What a passage keeps of a line beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Neighbour {
    /// A checksum of the line without its digits, which one line in 251 shares.
    Checksum(u8),
    /// The digest of the line, in a citation that has no `context`.
    Digest(Digest),
}

/// A named part of a file: a definition or a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// A fingerprint of the conditions that it stood under, and of the names of the documents and
    /// list items that a value stood in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<u32>,
    /// The digest of the part, comments and formatting aside. With a `context` it covers nothing
    /// around the part, and tells a value of `1.10` from one of `1.1`.
    pub digest: Digest,
    /// The part as it was written, cut short if long.
    pub excerpt: String,
    /// The digest of the whole file, in a citation that has no `context`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Digest>,
    /// `Type.method` for a definition, `a.b[0]` for a value.
    pub name: String,
    /// Where it was.
    pub path: WorkspacePath,
    /// For a value in a list item that has no name, a fingerprint of the item's other values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub siblings: Option<u32>,
}
