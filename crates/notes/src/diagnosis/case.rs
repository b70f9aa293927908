//! What became of one stale citation.

use holo_receipts::Citation;

use super::change::{Change, ChangeKind, Commit};
use crate::rewording::Replacement;

#[derive(Debug, Clone)]
pub(super) struct Case {
    pub(super) change: Change,
    pub(super) sequel: Sequel,
}

/// What there is in place of the cited evidence.
#[derive(Debug, Clone)]
pub(super) enum Sequel {
    Unknown,
    Successor(Successor),
    /// Nothing: a commit removed the thing of this name, and put nothing in its place.
    Nothing(String),
}

#[derive(Debug, Clone)]
pub(super) struct Successor {
    pub(super) citation: Citation,
    /// All that tells it from what was cited.
    pub(super) replacements: Vec<Replacement>,
    /// Whether there is no doubt of that.
    pub(super) is_certain: bool,
}

impl Case {
    pub(super) fn unexplained(change: Change) -> Self {
        Self { change, sequel: Sequel::Unknown }
    }

    pub(super) fn new(kind: ChangeKind, place: String, [was, now]: [&str; 2]) -> Self {
        let (was, now) = (was.to_owned(), Some(now.to_owned()));
        Self::unexplained(Change { kind, place, was, now, commit: None })
    }

    pub(super) fn removed(place: String, was: &str) -> Self {
        let (kind, was) = (ChangeKind::Removed, was.to_owned());
        Self::unexplained(Change { kind, place, was, now: None, commit: None })
    }

    pub(super) fn made_by(self, commit: Option<Commit>) -> Self {
        Self { change: Change { commit, ..self.change }, ..self }
    }

    pub(super) fn followed_by(self, citation: Option<Citation>, replacement: Replacement) -> Self {
        let successor =
            |citation| Successor { citation, replacements: vec![replacement], is_certain: true };
        Self { sequel: citation.map(successor).map_or(Sequel::Unknown, Sequel::Successor), ..self }
    }

    pub(super) fn doubted_if(mut self, is_doubtful: bool) -> Self {
        if let Sequel::Successor(successor) = &mut self.sequel {
            successor.is_certain &= !is_doubtful;
        }
        self
    }
}
