//! Receipts about text. Every digest here is the SHA-256 of the text's UTF-8 bytes.

use holo_identity::Digest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Run, Unchecked};
use crate::WorkspacePath;

/// One fragment of a source, replaced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transformation {
    /// The lines that differ, as one hunk of a unified diff.
    pub diff: String,
    /// The fragment, which stands in the source exactly once.
    pub find: String,
    /// The file that the source was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<WorkspacePath>,
    /// What takes the fragment's place.
    pub replace: String,
    /// The text after the edit.
    pub result: String,
    /// The digest of the result.
    pub result_digest: Digest,
    /// The text before the edit.
    pub source: String,
    /// The digest of the source.
    pub source_digest: Digest,
}

/// A transformation whose result a command accepted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Validator {
    /// The digest of the text that the command judged.
    pub judged: Digest,
    /// The command, which exited 0.
    pub run: Run,
    /// The edit.
    pub transformation: Unchecked<Transformation>,
}

/// An edit to a block of memory, set against the text that it would replace. It applies nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MemoryProposal {
    /// The block's text when the edit was proposed.
    pub current: String,
    /// The lines that would differ, as one hunk of a unified diff.
    pub diff: String,
    /// What is proposed.
    pub edit: BlockEdit,
    /// The SHA-256 of the edit in RFC 8785 form.
    pub edit_id: Digest,
}

/// A change that an agent wants made to one of its memory blocks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BlockEdit {
    /// The agent that the block belongs to.
    pub agent_id: String,
    /// The block.
    pub block_id: String,
    /// The block's label, such as `persona`.
    pub label: String,
    /// What is to be done.
    pub operation: Operation,
    /// The digest of the text that the agent means to replace.
    pub prior: Digest,
    /// Where the edit came from, such as the id of a tool call.
    pub source: String,
    /// When it was made.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
    /// The new text.
    pub value: String,
}

/// What an edit does to a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Replaces its whole text.
    Replace,
}
