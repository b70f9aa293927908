//! Works out what became of a stale note's evidence, and what the note should say now.
//!
//! Advice is right or absent: where a change leaves room for doubt, there is none.

mod change;

pub use change::{Change, ChangeKind, Commit};
use holo_evidence::Cited;
use holo_receipts::{Citation, Finding};

use crate::Resolver;

/// A note, some of whose evidence no longer matches.
#[derive(Debug, Clone)]
pub struct StaleNote<'a> {
    /// What it says.
    pub text: &'a str,
    /// All that it cites, with what was found of each.
    pub evidence: Vec<(Cited<'a>, &'a Finding)>,
}

/// What happened to a note's evidence, and what follows from that.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Diagnosis {
    /// One for each citation that is stale, in their order.
    pub changes: Vec<Change>,
    /// What to do about all of them together, if that can be told.
    pub remedy: Option<Remedy>,
}

/// What to do about a stale note.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    /// Reword it. The citations are all that it is to rest on, and each holds.
    Reword(Rewording, Vec<Citation>),
    /// Keep its text: the evidence has only another name, which the text does not spell.
    Rebind(Vec<Citation>),
    /// Withdraw it: a commit removed what it is about, and nothing took its place.
    Withdraw,
}

/// A note's text, brought up to date.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewording {
    /// The new text.
    pub text: String,
    /// Whether it is sure enough to be applied unread.
    pub is_certain: bool,
}

impl Resolver<'_> {
    /// Diagnoses each note, in order. It reads the history once, and writes nothing.
    pub fn diagnose(&self, notes: &[StaleNote<'_>]) -> Vec<Diagnosis> {
        let diagnose = |note: &StaleNote<'_>| {
            let evidence = note.evidence.iter();
            let changes = evidence.filter_map(|(cited, found)| Change::of(cited.citation, found));
            Diagnosis { changes: changes.collect(), remedy: None }
        };
        notes.iter().map(diagnose).collect()
    }
}

/// `text` as it should read, given that a note that it depends on went from `old` to `new`.
/// `None` unless it spells a value or a name that was replaced there.
pub fn reword_dependent(_text: &str, [_old, _new]: [&str; 2]) -> Option<Rewording> {
    None
}
