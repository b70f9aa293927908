//! Works out what became of a stale note's evidence, and what the note should say now.
//!
//! Advice is right or absent: where a change leaves room for doubt, there is none. An `inquiry`
//! makes a `case` of each stale citation, once for all the notes that have it, and `remedy` puts a
//! note's cases together.

mod case;
mod change;
mod citation;
mod difference;
mod file_history;
mod inquiry;
mod lost_name;
mod lost_path;
mod memo;
mod remedy;
mod removal;
mod subject;
mod timeline;

pub use change::{Change, ChangeKind, Commit};
use holo_evidence::Cited;
use holo_receipts::{Citation, Finding};
use rayon::prelude::*;
use remedy::Cases;

use crate::{Resolver, Rewording};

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
    /// Those of its stale citations, in their order and without repeats.
    pub changes: Vec<Change>,
    /// What to do about all of them together, if that can be told.
    pub remedy: Option<Remedy>,
    /// Whether today's evidence says otherwise than its text, so that it cannot be confirmed.
    pub is_refuted: bool,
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

impl Resolver<'_> {
    /// Diagnoses each note, in order. It reads the history once, and writes nothing.
    pub fn diagnose(&self, notes: &[StaleNote<'_>]) -> Vec<Diagnosis> {
        let cases = Cases::of(self, notes);
        notes.par_iter().map(|note| cases.diagnosis(note)).collect()
    }
}
