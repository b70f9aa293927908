//! A key-value store with the topic as its key: a write replaces, a retraction deletes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use holo_lab::scenario::{Recall, Statement, Step};
use serde::{Deserialize, Serialize};

use super::system::{MemorySystem, Scratch, stored, write};
use crate::Error;

pub(super) struct LastWriteWins {
    file: PathBuf,
    tables: Tables,
}

#[derive(Default, Serialize, Deserialize)]
struct Tables {
    claims: BTreeMap<String, String>,
    questions: BTreeMap<String, String>,
}

impl LastWriteWins {
    pub(super) fn open(scratch: &Scratch) -> Result<Self, Error> {
        let file = scratch.state().join("store.json");
        Ok(Self { tables: stored(&file)?.pop().unwrap_or_default(), file })
    }
}

impl MemorySystem for LastWriteWins {
    fn tell(&mut self, step: &Step) -> Result<(), Error> {
        let Tables { claims, questions } = &mut self.tables;
        match step.clone() {
            Step::Remember { claim: Statement { topic, text }, .. }
            | Step::Correct { claim: Statement { topic, text }, .. }
            | Step::Race { claims: [_, Statement { topic, text }], .. } => {
                claims.insert(topic, text)
            }
            Step::Retract { claim } => claims.remove(&claim.topic),
            Step::Ask { question } => questions.insert(question.topic, question.text),
            Step::Answer { question, .. } => questions.remove(&question.topic),
            Step::Contradict { .. } | Step::Handoff { .. } => return Ok(()),
        };
        write(&self.file, &serde_json::to_string(&self.tables).unwrap_or_default())
    }

    fn recall(&mut self) -> Result<Recall, Error> {
        Ok(Recall {
            current: self.tables.claims.values().cloned().collect(),
            uncertain: self.tables.questions.values().cloned().collect(),
            ..Recall::default()
        })
    }
}
