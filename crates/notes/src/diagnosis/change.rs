//! One change to a note's evidence, as a person is told of it.

use holo_receipts::{Citation, CitationKind, Finding};
use holo_text::credential;
use serde::Serialize;

/// What happened at one cited place. Notes that one event made stale have equal changes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What sort of change it is.
    pub kind: ChangeKind,
    /// Where, such as `config.toml#port`. If a whole folder was renamed or removed, that folder.
    pub place: String,
    /// The value, the name, or the lines that differ, as they were.
    pub was: String,
    /// The same today, unless it was removed.
    pub now: Option<String>,
    /// The commit that made it, unless that is unknown or there is none yet.
    pub commit: Option<Commit>,
}

/// The sorts of [`Change`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// A setting, a constant or a version has another value.
    Value,
    /// A path or a name is spelled another way, and is otherwise what it was.
    Renamed,
    /// It is gone.
    Removed,
    /// It differs in some other way.
    Edited,
}

/// A commit, as it is shown to people.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its full id.
    pub id: String,
    /// The day that it was made: `2025-03-14`.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
}

impl Change {
    /// As much as `finding` itself tells, if it is stale. No file is read.
    pub fn of(citation: &Citation, finding: &Finding) -> Option<Self> {
        let (kind, was, now) = match finding.clone() {
            Finding::Changed { was, now } if citation.kind() == CitationKind::Value => {
                (ChangeKind::Value, was, Some(now))
            }
            Finding::Changed { was, now } => (ChangeKind::Edited, was, Some(now)),
            Finding::Gone { was, .. } => (ChangeKind::Removed, was, None),
            _ => return None,
        };
        let cite = citation.to_string();
        let place = cite.trim_end_matches(" exists").trim_end_matches(" is absent").to_owned();
        Some(Self { kind, place, was, now, commit: None })
    }

    /// Whether showing it would show a credential.
    pub(super) fn has_secret(&self) -> bool {
        let mut sides = [&self.was].into_iter().chain(&self.now);
        sides.any(|side| credential::find(&format!("{} = {side}", self.place)).is_some())
    }
}

impl From<&holo_git::Commit> for Commit {
    fn from(commit: &holo_git::Commit) -> Self {
        let holo_git::Commit { id, date, subject } = commit.clone();
        Self { id, date, subject }
    }
}
