//! What each of Letta's memory tools does to the text of a block.

use std::iter::repeat_n;

use holo_gates::receipt::ReceiptError;
use holo_identity::JsonError;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::adapters::{AdapterError, Result, parse};

const TOOLS: [&str; 5] = [
    "core_memory_append",
    "core_memory_replace",
    "memory_insert",
    "memory_replace",
    "memory_rethink",
];
const TAB_STOP: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolCall {
    /// A JSON object, as text.
    arguments: String,
    name: String,
    #[serde(rename = "tool_call_id")]
    pub(super) id: String,
}

/// A model writes these arguments, so any that the tool does not take is refused.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Tool {
    CoreMemoryAppend {
        content: String,
        label: String,
    },
    CoreMemoryReplace {
        label: String,
        new_content: String,
        old_content: String,
    },
    MemoryInsert {
        insert_line: Option<i64>,
        label: String,
        #[serde(alias = "new_str")]
        new_string: String,
    },
    MemoryReplace {
        label: String,
        #[serde(alias = "new_str")]
        new_string: String,
        #[serde(alias = "old_str")]
        old_string: String,
    },
    MemoryRethink {
        label: String,
        new_memory: String,
    },
}

impl Tool {
    pub(super) fn of(call: &ToolCall) -> Result<Self> {
        if !TOOLS.contains(&call.name.as_str()) {
            return Err(AdapterError::UnknownTool(call.name.clone()));
        }
        let mut arguments: Map<String, Value> =
            parse("an object of arguments", call.arguments.as_bytes())?;
        // This one steers the agent's loop, and never reaches the tool.
        arguments.remove("request_heartbeat");
        let tool = Self::deserialize(json!({call.name.as_str(): arguments}));
        Ok(tool.map_err(|error| JsonError::Shape(format!("{}: {error}", call.name)))?)
    }

    pub(super) fn label(&self) -> &str {
        let (Self::CoreMemoryAppend { label, .. }
        | Self::CoreMemoryReplace { label, .. }
        | Self::MemoryInsert { label, .. }
        | Self::MemoryReplace { label, .. }
        | Self::MemoryRethink { label, .. }) = self;
        label
    }

    /// The text of a block that had `text`.
    pub(super) fn apply(self, text: &str) -> Result<String> {
        match self {
            Self::CoreMemoryAppend { content, .. } => Ok(format!("{text}\n{content}")),
            Self::CoreMemoryReplace { old_content, new_content, .. } => {
                replace_all(text, &old_content, &new_content)
            }
            Self::MemoryInsert { insert_line, new_string, .. } => {
                insert(&expand_tabs(text), insert_line.unwrap_or(-1), &expand_tabs(&new_string))
            }
            Self::MemoryReplace { old_string, new_string, .. } => {
                let [text, old, new] = [text, &old_string, &new_string].map(expand_tabs);
                if !old.is_empty() && text.matches(&old).count() > 1 {
                    return Err(ReceiptError::SeveralMatches.into());
                }
                replace_all(&text, &old, &new)
            }
            Self::MemoryRethink { new_memory, .. } => Ok(new_memory),
        }
    }
}

fn replace_all(text: &str, old: &str, new: &str) -> Result<String> {
    if old.is_empty() && !text.is_empty() {
        return Err(ReceiptError::Empty("text to replace").into());
    }
    let matches = text.matches(old).count();
    if matches == 0 {
        return Err(ReceiptError::NoMatch.into());
    }
    if matches.saturating_mul(new.len()) > holo_ledger::MAX_TEXT_BYTES {
        return Err(holo_ledger::Error::TooLong("text").into());
    }
    Ok(text.replace(old, new))
}

/// Puts `new` after line `after`, counted from 1; -1 means the last.
fn insert(text: &str, after: i64, new: &str) -> Result<String> {
    let mut lines: Vec<_> = text.split('\n').collect();
    let at = if after == -1 { Some(lines.len()) } else { usize::try_from(after).ok() };
    let at = at.filter(|&at| at <= lines.len()).ok_or(AdapterError::NoSuchLine(after))?;
    lines.insert(at, new);
    Ok(lines.join("\n"))
}

/// Python's `str.expandtabs`, which two of the tools apply to the whole block.
fn expand_tabs(text: &str) -> String {
    let (mut expanded, mut column) = (String::new(), 0);
    for c in text.chars() {
        let (c, width) = if c == '\t' { (' ', TAB_STOP - column % TAB_STOP) } else { (c, 1) };
        expanded.extend(repeat_n(c, width));
        column = if matches!(c, '\n' | '\r') { 0 } else { column + width };
    }
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The new text, or the code of the refusal.
    fn after(text: &str, name: &str, mut arguments: Value) -> String {
        arguments["label"] = json!("human");
        let (arguments, name) = (arguments.to_string(), name.to_owned());
        let tool = Tool::of(&ToolCall { arguments, name, id: "call".into() });
        tool.and_then(|tool| tool.apply(text))
            .unwrap_or_else(|error| error.classify().0.to_string())
    }

    #[test]
    fn each_tool_edits_as_letta_does() {
        let cases = [
            ("core_memory_append", json!({"content": "c", "request_heartbeat": true}), "a a\nb\nc"),
            ("core_memory_replace", json!({"old_content": "a", "new_content": "c"}), "c c\nb"),
            ("core_memory_replace", json!({"old_content": "z", "new_content": "c"}), "no_match"),
            ("core_memory_replace", json!({"old_content": "", "new_content": "c"}), "empty"),
            ("memory_replace", json!({"old_str": "b", "new_str": "é\td"}), "a a\né       d"),
            ("memory_replace", json!({"old_string": "a", "new_string": "c"}), "several_matches"),
            ("memory_insert", json!({"new_str": "c"}), "a a\nb\nc"),
            ("memory_insert", json!({"new_string": "c", "insert_line": 0}), "c\na a\nb"),
            ("memory_insert", json!({"new_str": "c", "insert_line": 3}), "no_such_line"),
            ("memory_insert", json!({"new_str": "c", "insert_line": -2}), "no_such_line"),
            ("memory_rethink", json!({"new_memory": "c"}), "c"),
            ("memory_rethink", json!({"new_memory": "c", "approval": true}), "wrong_shape"),
            ("send_message", json!({}), "unknown_tool"),
        ];
        for (name, arguments, expected) in cases {
            assert_eq!(after("a a\nb", name, arguments), expected, "{name}");
        }
    }
}
