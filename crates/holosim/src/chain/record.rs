//! Parses corrections and revalidations, which are ordinary entries with a marked JSON value.

use super::Entry;
use crate::json::{self, Value};

/// The rule that a record breaks.
pub(super) type Malformed = &'static str;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Correction,
    Revalidation,
}

/// An entry that replaces the value of an earlier one, its `target`.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are holosim's")]
pub struct Correction<'a> {
    pub entry: &'a Entry,
    pub target: &'a Entry,
    pub reason: &'a Value,
    pub replacement: &'a Value,
}

/// An entry that records a check of an earlier one, its `target`.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are holosim's")]
pub struct Revalidation<'a> {
    pub entry: &'a Entry,
    pub target: &'a Entry,
    /// The version that was checked: the target, or a correction of it.
    pub subject: &'a Entry,
    pub outcome: Outcome,
    pub method: &'a Value,
    pub evidence: &'a Value,
}

/// How a check came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are holosim's")]
pub enum Outcome {
    Held,
    Failed,
    Revised,
    Unavailable,
}

impl Outcome {
    const ALL: [Self; 4] = [Self::Held, Self::Failed, Self::Revised, Self::Unavailable];

    /// Its name in a chain.
    pub fn name(self) -> &'static str {
        match self {
            Self::Held => "HELD",
            Self::Failed => "FAILED",
            Self::Revised => "REVISED",
            Self::Unavailable => "UNAVAILABLE",
        }
    }
}

impl Kind {
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        match entry.value["_holo_record_type"].as_str()? {
            "holo_correction" => Some(Self::Correction),
            "holo_revalidation" => Some(Self::Revalidation),
            _ => None,
        }
    }
}

impl<'a> Correction<'a> {
    pub(super) fn read(entry: &'a Entry, earlier: &'a [Entry]) -> Result<Self, Malformed> {
        let record = &entry.value;
        Ok(Self {
            entry,
            target: target(record, ["corrects_idx", "corrects_hash"], earlier)?,
            reason: words(&record["reason"]).ok_or("it gives no reason")?,
            replacement: record.get("replacement").ok_or("it has no replacement")?,
        })
    }
}

impl<'a> Revalidation<'a> {
    /// Its `subject` is left as the target, for whoever knows the corrections to settle.
    pub(super) fn read(entry: &'a Entry, earlier: &'a [Entry]) -> Result<Self, Malformed> {
        let record = &entry.value;
        let target = target(record, ["target_idx", "target_hash"], earlier)?;
        let outcome = Outcome::ALL
            .into_iter()
            .find(|outcome| record["outcome"].as_str() == Some(outcome.name()));
        Ok(Self {
            entry,
            target,
            subject: target,
            outcome: outcome.ok_or("its outcome is unknown")?,
            method: words(&record["method"]).ok_or("it names no method")?,
            evidence: words(&record["evidence"]).ok_or("it gives no evidence")?,
        })
    }
}

fn target<'a>(
    record: &Value,
    [idx, hash]: [&str; 2],
    earlier: &'a [Entry],
) -> Result<&'a Entry, Malformed> {
    if !record["version"].equals(1) {
        return Err("its version is not 1");
    }
    let position = record[idx].as_u64().and_then(|idx| usize::try_from(idx).ok()?.checked_sub(1));
    let target = position.and_then(|at| earlier.get(at)).ok_or("it names no earlier entry")?;
    if Kind::of(target) == Some(Kind::Correction) {
        return Err("it targets a correction");
    }
    if record[hash].as_str() != Some(&target.hash) {
        return Err("the hash it names is not its target's");
    }
    Ok(target)
}

fn words(value: &Value) -> Option<&Value> {
    matches!(value, Value::Text(text) if !text.as_str().is_some_and(json::is_blank))
        .then_some(value)
}
