//! A Letta agent file. Only its memory blocks are read: never its secrets, tools or messages.

use std::iter::repeat_n;

use holo_ledger::{Document, Identity};
use holo_notes::markdown::{self, Lines};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::markdown::excerpt;
use crate::reading::Reading;
use crate::records;
use crate::time::Time;

#[derive(Deserialize)]
struct AgentFile {
    agents: Vec<Agent>,
    blocks: Vec<Value>,
    files: Option<Vec<IgnoredAny>>,
    #[serde(default)]
    created_at: Time,
}

#[derive(Deserialize)]
struct Agent {
    name: Option<String>,
    block_ids: Option<Vec<String>>,
    messages: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Block {
    id: String,
    label: Option<String>,
    value: String,
}

pub(crate) fn read(records: &[Value]) -> Reading {
    let mut reading = Reading::default();
    for record in records {
        let added = records::parse(record).map(|file| add_file(&mut reading, &file));
        reading.skipped.extend(added.err());
    }
    reading
}

fn add_file(reading: &mut Reading, file: &AgentFile) {
    for block in &file.blocks {
        let added = records::parse(block).map(|block| add_block(reading, file, &block));
        reading.skipped.extend(added.err());
    }
    let messages = file.agents.iter().flat_map(|agent| agent.messages.iter().flatten());
    reading.skipped.extend(repeat_n("a message of a conversation", messages.count()));
    reading.skipped.extend(repeat_n("an attached file", file.files.iter().flatten().count()));
}

/// A block holds many facts, which agents write one to a line. Its id means nothing in another file.
fn add_block(reading: &mut Reading, file: &AgentFile, block: &Block) {
    let uses = |agent: &&Agent| agent.block_ids.iter().flatten().any(|id| *id == block.id);
    let owner = match file.agents.iter().filter(uses).collect::<Vec<_>>()[..] {
        [agent] => agent.name.as_deref().unwrap_or_default(),
        _ => "shared",
    };
    let label = block.label.as_deref().unwrap_or(&block.id);
    let notes = markdown::split(&block.value, Lines::Apart);
    if notes.list.is_empty() {
        reading.skipped.push("an empty block");
    }
    reading.skipped.extend(notes.skipped);
    let unnamed = || Document { name: None, is_whole: false, excerpts: Vec::new() };
    for note in notes.list {
        let mut excerpt =
            excerpt(note, Identity::Text(format!("{owner}/{label}")), &[owner, label]);
        excerpt.item.steps.iter_mut().for_each(|step| step.time = file.created_at.0);
        reading.document.get_or_insert_with(unnamed).excerpts.push(excerpt);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn blocks_are_split_into_facts_and_filed_by_owner() {
        let file = json!({
            "agents": [
                {"name": "ops", "block_ids": ["block-0", "block-1"], "messages": [{}]},
                {"name": "docs", "block_ids": ["block-1"], "messages": null},
            ],
            "blocks": [
                {"id": "block-0", "label": "human", "value": "Works nights\nLikes:\n- tea"},
                {"id": "block-1", "label": "team", "value": "Ships on Tuesdays"},
                {"id": "block-2", "label": "scratch", "value": ""},
            ],
        });
        assert_eq!(
            super::read(&[file]).outline(),
            [
                "[ops/human] Works nights",
                "[ops/human] Likes: tea",
                "[shared/team] Ships on Tuesdays",
                "skipped: an empty block",
                "skipped: a message of a conversation",
            ]
        );
    }
}
