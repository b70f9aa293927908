//! The formats that holo reads, and telling them apart by how a file begins.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{auto_memory, records};

const BULK_KEYS: [&str; 3] = ["text", "cite", "scope"];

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

    /// The format of the file `name` that begins with `head`. `None` stands for another system's
    /// JSON, which [`of_record`](Self::of_record) tells apart once all of it is read.
    pub(crate) fn sniff(name: &Path, head: &str) -> Option<Self> {
        let extension = name.extension().map(|it| it.to_string_lossy().to_lowercase());
        let is_named = |names: &[&str]| extension.as_deref().is_some_and(|it| names.contains(&it));
        let head = head.trim_start();
        let opens_with = |key: &str| {
            head.strip_prefix('{').is_some_and(|rest| rest.trim_start_matches(' ').starts_with(key))
        };
        if opens_with("\"holo_export\"") {
            return Some(Self::Export);
        }
        if opens_a_chain(head) {
            return Some(Self::Holosim);
        }
        if auto_memory::is_memory(head) {
            return Some(Self::AutoMemory);
        }
        if is_named(&["md", "markdown", "mdc", "mdx"]) {
            return Some(Self::Markdown);
        }
        if !head.starts_with(['{', '[', '"']) {
            // A bad first line of data is to be named, not taken for prose.
            let is_prose = head.starts_with(['#', '-', '*', '<'])
                || name.to_string_lossy().ends_with("rules")
                || is_named(&["txt"])
                || (extension.is_none()
                    && head.starts_with(char::is_alphabetic)
                    && !head.contains('{'));
            let is_data = is_named(&["json", "jsonl", "ndjson", "af"]);
            return Some(if is_prose && !is_data { Self::Markdown } else { Self::Bulk });
        }
        let mut lines = head.lines().map(serde_json::from_str::<Value>);
        let is_bulk = match lines.next() {
            Some(Ok(first)) if is_foreign(&first) => false,
            Some(Ok(first)) if first["text"].is_string() => Self::of_record(&first).is_none(),
            // One odd record does not hide what those after it are.
            Some(Ok(first)) => {
                !records::could_be_foreign(&first)
                    && lines.flatten().all(|line| Self::of_record(&line).is_none())
            }
            _ => ["\"text\"", "\"cite\"", "\"scope\""].into_iter().any(opens_with),
        };
        is_bulk.then_some(Self::Bulk)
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

/// Whether `line` has too many keys that the bulk form lacks to be a slip in that form.
fn is_foreign(line: &Value) -> bool {
    let keys = line.as_object().into_iter().flat_map(|object| object.keys());
    keys.filter(|key| !BULK_KEYS.contains(&key.as_str())).nth(1).is_some()
}

/// Judged by its keys, since the first line may be cut short, or hold JSON that only Python reads.
fn opens_a_chain(head: &str) -> bool {
    let line = head.lines().next().unwrap_or_default();
    let has = |key: &&str| line.contains(&format!("\"{key}\":"));
    match serde_json::from_str::<Value>(line) {
        Ok(first) => {
            ["idx", "timestamp", "content", "hash"].iter().all(|key| first.get(key).is_some())
        }
        Err(_) => line.starts_with('{') && ["idx", "timestamp", "content"].iter().all(has),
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

    #[test]
    fn a_file_is_known_by_its_name_and_first_line() {
        for (name, head, format) in [
            ("-", "", Some(Format::Bulk)),
            ("-", "\n{\"scope\":\"a\",\"text\":\"b\"}\nrubbish", Some(Format::Bulk)),
            ("-", "{\"text\": \"cut sho", Some(Format::Bulk)),
            ("-", "{\"txet\":\"a\"}", Some(Format::Bulk)),
            ("a.jsonl", r#"{"id":"app-1","title":"Trim the cache"}"#, None),
            ("a.jsonl", r#"{"id":1,"text":"a","role":"user"}"#, None),
            ("a.md", "---\nname: a\ntype: user\n---\nb", Some(Format::AutoMemory)),
            ("SKILL.md", "---\nname: a\ndescription: b\n---\nc", Some(Format::Markdown)),
            ("-", "[\"a\"]", Some(Format::Bulk)),
            ("a.jsonl", "# not JSON", Some(Format::Bulk)),
            ("-", "Use pnpm", Some(Format::Markdown)),
            ("-", "rubbish\n{\"text\":\"a\"}", Some(Format::Bulk)),
            ("-", "# Notes", Some(Format::Markdown)),
            (".cursorrules", "Be brief.", Some(Format::Markdown)),
            ("NOTES.MD", "[![badge](a)](b)", Some(Format::Markdown)),
            ("a.md", "{\"holo_export\":1}", Some(Format::Export)),
            ("a.jsonl", r#"{"type":"entity","name":"a","entityType":"b"}"#, None),
            ("a.json", "{\n  \"results\": [", None),
            ("a.jsonl", "{\"type\":\"odd\"}\n{\"id\":\"1\",\"memory\":\"a\"}", None),
            ("a.json", "{\"results\": []}", None),
            ("-", r#"{"idx": 1, "timestamp": "", "content": "cut sho"#, Some(Format::Holosim)),
            ("a.af", r#""{\"agents\":[]}""#, None),
        ] {
            assert_eq!(Format::sniff(Path::new(name), head), format, "{name}: {head}");
        }
    }
}
