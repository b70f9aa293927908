//! What a citation keeps of a passage, a definition or a value, to know it again later.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::WorkspacePath;

/// Text captured from a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Passage {
    /// The digest of the nearest non-blank line below, spacing aside; of nothing at the file's end.
    pub after: Digest,
    /// How many of the `copies` stood between these same two lines, the cited one included.
    pub alike: u32,
    /// Like `after`, for the line above.
    pub before: Digest,
    /// How often the text stood in the file. With its neighbours, this tells it from a twin.
    pub copies: u32,
    /// The digest of the whole file.
    pub file: Digest,
    /// The first line, counted from 1.
    pub first: u32,
    /// The last line, inclusive.
    pub last: u32,
    /// Where it was.
    pub path: WorkspacePath,
    /// The text itself.
    pub text: String,
}

/// A named part of a file: a definition or a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// The digest of the part, comments and formatting aside.
    pub digest: Digest,
    /// The part as it was written, cut short if long. It is shown, never compared.
    pub excerpt: String,
    /// The digest of the whole file.
    pub file: Digest,
    /// `Type.method` for a definition, `a.b[0]` for a value.
    pub name: String,
    /// Where it was.
    pub path: WorkspacePath,
}
