//! The formats that holo can import, and the keys that identify the records of each.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A kind of file that holds memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// holo's bulk form: one `{"text", "cite"?, "scope"?}` on each line.
    Bulk,
    /// What `holo export` writes.
    Export,
    /// Notes, such as `CLAUDE.md` or `AGENTS.md`.
    Markdown,
    /// The file of the reference MCP memory server.
    #[serde(rename = "mcp-memory")]
    McpMemory,
    /// mem0's memories, its history, or both.
    Mem0,
    /// A Letta agent file.
    Letta,
    /// Graphiti's edges.
    Graphiti,
    /// The items of a `LangGraph` store.
    LangGraph,
    /// A holosim chain.
    Holosim,
    /// Claude Code's auto-memory: a folder with one file for each memory.
    #[serde(rename = "auto-memory")]
    AutoMemory,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 10] = [
        Self::Bulk,
        Self::Export,
        Self::Markdown,
        Self::McpMemory,
        Self::Mem0,
        Self::Letta,
        Self::Graphiti,
        Self::LangGraph,
        Self::Holosim,
        Self::AutoMemory,
    ];

    /// Its name, as typed and as stored in a claim's origin.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bulk => "bulk",
            Self::Export => "export",
            Self::Markdown => "markdown",
            Self::McpMemory => "mcp-memory",
            Self::Mem0 => "mem0",
            Self::Letta => "letta",
            Self::Graphiti => "graphiti",
            Self::LangGraph => "langgraph",
            Self::Holosim => "holosim",
            Self::AutoMemory => "auto-memory",
        }
    }

    /// The system whose records have the keys that `record` has.
    pub(crate) fn of_record(record: &Value) -> Option<Self> {
        const SIGNATURES: [(Format, &[&str]); 9] = [
            (Format::McpMemory, &["name", "entityType"]),
            (Format::McpMemory, &["from", "to", "relationType"]),
            (Format::Mem0, &["id", "memory"]),
            (Format::Mem0, &["memory_id", "event"]),
            (Format::Letta, &["agents", "blocks"]),
            (Format::Graphiti, &["uuid", "fact"]),
            (Format::Graphiti, &["uuid", "group_id"]),
            (Format::LangGraph, &["namespace", "key", "value"]),
            (Format::LangGraph, &["prefix", "key", "value"]),
        ];
        let has = |keys: &[&str]| keys.iter().all(|key| record.get(key).is_some());
        SIGNATURES.into_iter().find_map(|(format, keys)| has(keys).then_some(format))
    }
}

impl FromStr for Format {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_read_back() {
        for format in Format::ALL {
            assert_eq!(format.name().parse(), Ok(format));
        }
    }
}
