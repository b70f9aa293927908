//! Builds chains for tests, here and in the crates that read them.
#![expect(
    missing_docs,
    clippy::unwrap_used,
    clippy::missing_panics_doc,
    reason = "it is test code"
)]

use super::entry::{GENESIS, link};
use crate::json::{self, Escape, Object, Value};

/// A chain as holosim's library would write it, with a day between entries.
#[derive(Default)]
pub struct Script {
    pub lines: Vec<Value>,
}

impl Script {
    pub fn say(mut self, content: &str) -> Self {
        let previous = self.lines.last().map_or(GENESIS, |last| last["hash"].as_str().unwrap());
        let idx = self.lines.len() + 1;
        let line = Object::new()
            .with("idx", idx)
            .with("timestamp", format!("2025-01-{idx:02}T00:00:00.250000+00:00Z"))
            .with("content", content)
            .with("prev_hash", previous);
        let hash = link(previous, &line.clone().into());
        self.lines.push(line.with("hash", hash).with("type", "plain").into());
        self
    }

    /// `replacement` is JSON.
    pub fn correct(self, idx: usize, replacement: &str) -> Self {
        let hash = self.lines[idx - 1]["hash"].as_str().unwrap().to_owned();
        self.say(&format!(
            r#"{{"_holo_record_type": "holo_correction", "version": 1, "corrects_idx": {idx}, "corrects_hash": "{hash}", "reason": "remeasured", "replacement": {replacement}}}"#
        ))
    }

    /// Checks entry `idx`, whose text is `subject` since the correction `by`.
    pub fn check(self, idx: usize, subject: &str, by: Option<usize>, outcome: &str) -> Self {
        let record = Object::new()
            .with("_holo_record_type", "holo_revalidation")
            .with("version", 1)
            .with("target_idx", idx)
            .with("target_hash", self.lines[idx - 1]["hash"].clone())
            .with("subject_hash", json::hash(subject).unwrap())
            .with("subject_correction_idx", by)
            .with("outcome", outcome)
            .with("method", "a look")
            .with("evidence", "the gauge");
        self.say(&Value::from(record).spaced(Escape::Raw))
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.spaced(Escape::Raw) + "\n").collect()
    }
}
