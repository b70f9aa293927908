//! Finds which entries correct and revalidate which, and builds holosim's views of that.

use std::cell::OnceCell;

use super::entry::GENESIS;
use super::record::{Correction, Kind, Malformed, Revalidation};
use super::{Entry, Warning};
use crate::json::{self, Escape, Object, Value};

/// Every entry of a chain, with what later entries say of it. A malformed record says nothing.
#[derive(Debug)]
pub struct Lineage<'a> {
    /// One for each entry, in the chain's order.
    pub threads: Vec<Thread<'a>>,
    pub(super) malformed: Vec<Warning>,
}

/// An entry, with the corrections and checks that name it.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Thread<'a> {
    pub entry: &'a Entry,
    pub role: Role<'a>,
    pub corrections: Vec<Correction<'a>>,
    pub revalidations: Vec<Revalidation<'a>>,
    /// Of the latest content. Any number of checks may ask for it.
    content_hash: OnceCell<String>,
}

/// What kind of entry a thread starts with.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the variants are named for what the entry is")]
pub enum Role<'a> {
    Statement,
    Correction(Correction<'a>),
    Revalidation(Revalidation<'a>),
    Malformed,
}

impl<'a> Lineage<'a> {
    /// `{effective_state, claim_index}`.
    pub fn state(&self) -> Value {
        let state = Object::new().with("effective_state", self.effective_state());
        state.with("claim_index", self.claim_index()).into()
    }

    /// Every entry that is not a correction, with its latest content.
    pub fn effective_state(&self) -> Value {
        let kept = self.threads.iter().filter(|thread| !matches!(thread.role, Role::Correction(_)));
        kept.map(Thread::effective_row).collect()
    }

    /// Every original, with its history and how its last check came out.
    pub fn claim_index(&self) -> Value {
        self.threads.iter().filter(|thread| thread.is_indexed()).map(Thread::index_row).collect()
    }

    /// The corrections of entry `idx`, oldest first.
    pub fn corrections(&self, idx: usize) -> Value {
        let row = |correction: &Correction<'_>| {
            dated(correction.entry)
                .with("corrects_idx", correction.target.idx)
                .with("corrects_hash", correction.target.hash.as_str())
                .with("reason", correction.reason.clone())
                .with("content", correction.replacement.clone())
        };
        self.thread(idx).into_iter().flat_map(|thread| &thread.corrections).map(row).collect()
    }

    /// The revalidations of entry `idx`, oldest first.
    pub fn revalidations(&self, idx: usize) -> Value {
        let row = |check: &Revalidation<'_>| {
            ["outcome", "method", "evidence", "subject_hash", "subject_correction_idx"]
                .into_iter()
                .fold(dated(check.entry), |row, key| row.with(key, check.entry.value[key].clone()))
                .with("current", self.threads[check.target.idx - 1].is_current(check))
        };
        self.thread(idx).into_iter().flat_map(|thread| &thread.revalidations).map(row).collect()
    }

    /// The chain as a graph.
    pub fn topology(&self) -> Value {
        let previous = self.threads.iter().map(|thread| thread.entry.hash.as_str());
        let nodes = self.threads.iter().zip([GENESIS].into_iter().chain(previous));
        let links = (1..self.threads.len()).map(|idx| edge("continuity", idx, idx + 1));
        let records = self.threads.iter().filter_map(|thread| match thread.role {
            Role::Correction(correction) => {
                Some(edge("correction", correction.target.idx, correction.entry.idx))
            }
            Role::Revalidation(check) => Some(
                edge("revalidation", check.target.idx, check.entry.idx)
                    .with("outcome", check.outcome.name()),
            ),
            Role::Statement | Role::Malformed => None,
        });
        Object::of_type("holo_continuity_topology")
            .with("verified", true)
            .with("source_entries", self.threads.len())
            .with("nodes", nodes.map(|(thread, previous)| thread.node(previous)).collect::<Value>())
            .with("edges", links.chain(records).collect::<Value>())
            .disclaimed()
            .into()
    }

    pub(super) fn of(entries: &'a [Entry]) -> Self {
        let mut lineage = Self { threads: Vec::new(), malformed: Vec::new() };
        for (position, entry) in entries.iter().enumerate() {
            let role = lineage.attach(entry, &entries[..position]).unwrap_or_else(|rule| {
                lineage.malformed.push(Warning::Record(entry.idx, rule));
                Role::Malformed
            });
            lineage.threads.push(Thread {
                entry,
                role,
                corrections: Vec::new(),
                revalidations: Vec::new(),
                content_hash: OnceCell::new(),
            });
        }
        lineage
    }

    fn attach(&mut self, entry: &'a Entry, earlier: &'a [Entry]) -> Result<Role<'a>, Malformed> {
        match Kind::of(entry) {
            None => Ok(Role::Statement),
            Some(Kind::Correction) => {
                let correction = Correction::read(entry, earlier)?;
                let thread = &mut self.threads[correction.target.idx - 1];
                thread.corrections.push(correction);
                thread.content_hash.take();
                Ok(Role::Correction(correction))
            }
            Some(Kind::Revalidation) => {
                let check = Revalidation::read(entry, earlier)?;
                self.threads[check.target.idx - 1].accept(check).map(Role::Revalidation)
            }
        }
    }

    fn thread(&self, idx: usize) -> Option<&Thread<'a>> {
        self.threads.get(idx.checked_sub(1)?)
    }
}

impl<'a> Thread<'a> {
    /// The last check, if it is of the latest version.
    pub fn latest_check(&self) -> Option<&Revalidation<'a>> {
        self.revalidations.last().filter(|check| self.is_current(check))
    }

    fn accept(&mut self, check: Revalidation<'a>) -> Result<Revalidation<'a>, Malformed> {
        let record = &check.entry.value;
        let latest = self.corrections.last().map(|correction| correction.entry);
        if record["subject_correction_idx"] != latest.map(|entry| entry.idx).into()
            || record["subject_hash"].as_str() != Some(self.content_hash())
        {
            return Err("what it checked was not the latest version");
        }
        let check = Revalidation { subject: latest.unwrap_or(self.entry), ..check };
        self.revalidations.push(check);
        Ok(check)
    }

    fn is_current(&self, check: &Revalidation<'_>) -> bool {
        check.subject.idx == self.corrections.last().map_or(self.entry, |last| last.entry).idx
    }

    /// holosim leaves out what its command line wrote. Its earlier versions let that be corrected
    /// and checked, and where they did, it is kept in.
    fn is_indexed(&self) -> bool {
        let has_history = !(self.corrections.is_empty() && self.revalidations.is_empty());
        matches!(self.role, Role::Statement) && (has_history || !self.entry.is_wrapped())
    }

    fn content(&self) -> &'a Value {
        self.corrections.last().map_or(&self.entry.value, |correction| correction.replacement)
    }

    /// Unlike other hashes of canonical JSON, this one lets `NaN` through.
    fn content_hash(&self) -> &str {
        self.content_hash.get_or_init(|| json::sha256(self.content().sorted().compact(Escape::Raw)))
    }

    fn correction_history(&self) -> Value {
        self.corrections.iter().map(|correction| correction.entry.idx).collect()
    }

    fn effective_row(&self) -> Object {
        let row = Object::new().with("idx", self.entry.idx).with("content", self.content().clone());
        let Some(last) = self.corrections.last() else { return row };
        row.with("corrected_by", last.entry.idx)
            .with("reason", last.reason.clone())
            .with("correction_history", self.correction_history())
    }

    fn index_row(&self) -> Object {
        let checks: Value = self.revalidations.iter().map(|check| check.entry.idx).collect();
        let otherwise = if self.revalidations.is_empty() { "UNCHECKED" } else { "STALE" };
        let mut row = Object::new()
            .with("idx", self.entry.idx)
            .with("original_hash", self.entry.hash.as_str())
            .with("content", self.content().clone())
            .with("content_hash", self.content_hash())
            .with("correction_history", self.correction_history())
            .with("revalidation_history", checks)
            .with("status", self.latest_check().map_or(otherwise, |check| check.outcome.name()));
        if let Some(correction) = self.corrections.last() {
            row.insert("corrected_by", correction.entry.idx);
        }
        if let Some(check) = self.latest_check() {
            row.insert("revalidated_by", check.entry.idx);
        }
        row
    }

    fn node(&self, previous: &str) -> Object {
        let node = |kind: &str| {
            Object::new()
                .with("idx", self.entry.idx)
                .with("kind", kind)
                .with("timestamp", self.entry.stored["timestamp"].clone())
                .with("hash", self.entry.hash.as_str())
                .with("prev_hash", previous)
                .with("content", self.entry.value.clone())
        };
        let aimed = |kind, target: &Entry| {
            node(kind).with("target_idx", target.idx).with("target_hash", target.hash.as_str())
        };
        match self.role {
            Role::Statement | Role::Malformed => node("record"),
            Role::Correction(correction) => aimed("correction", correction.target),
            Role::Revalidation(check) => {
                aimed("revalidation", check.target).with("outcome", check.outcome.name())
            }
        }
    }
}

pub(super) fn dated(entry: &Entry) -> Object {
    Object::new().with("idx", entry.idx).with("timestamp", entry.stored["timestamp"].clone())
}

fn edge(kind: &str, source: usize, target: usize) -> Object {
    Object::new().with("kind", kind).with("source", source).with("target", target)
}
