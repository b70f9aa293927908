//! The question that is put to the history about one term, and its possible answers.

use holo_git::Commit;
use holo_receipts::Mention;

use crate::resolve::{Changed, Resolved};

/// A term that was not found in the project, and where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(super) resolved: &'a Resolved,
    /// The path of its document, if that is in the workspace.
    pub(super) document: Option<&'a str>,
    pub(super) line: &'a str,
    /// Whether a base of the changes had both the line and what it names.
    pub(super) held_in_base: bool,
}

impl<'a> Question<'a> {
    /// `text` is what the term was found in.
    pub(crate) fn new(resolved: &'a Resolved, text: &'a str, document: Option<&'a str>) -> Self {
        let start = text[..resolved.term.span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        Self { resolved, document, line, held_in_base: false }
    }

    pub(crate) fn held_in_base(self, held_in_base: bool) -> Self {
        Self { held_in_base, ..self }
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    /// One for each question.
    pub(crate) each: Vec<Answer>,
    /// Whether there were older commits that could not be asked.
    pub(crate) lacks_commits: bool,
    /// Whether a version of a file was needed that a partial clone has not fetched.
    pub(crate) lacks_content: bool,
}

pub(crate) struct Answer {
    pub(crate) outcome: Outcome,
    /// When the note first had the term.
    pub(crate) written: When,
}

pub(crate) enum Outcome {
    /// It was never the project's, as far as anything shows.
    Nothing,
    /// It looks like the project's, and is not there or has another value.
    Doubt(Doubt),
    Outdated(Proof),
}

pub(crate) enum Doubt {
    Path,
    Definition,
    Script,
    Value(Changed),
}

pub(crate) struct Proof {
    /// What the note took to be so.
    pub(crate) mention: Mention,
    pub(crate) fate: Fate,
    /// When it stopped being so.
    pub(crate) changed: When,
}

/// What became of a thing.
pub(crate) enum Fate {
    Removed,
    Renamed {
        to: String,
        /// What to write in the term's place, if the note's way of spelling it still works.
        spelled: Option<String>,
    },
    /// Its value is now this.
    Changed(String),
    /// Several things had that value, and have gone different ways. This is one of them.
    Diverged(String),
    /// It was never at that path. The one file of that name is, or was, at this one.
    Misplaced {
        at: String,
        spelled: Option<String>,
    },
    /// The manifest has no such script.
    Lacking,
}

#[derive(Clone)]
pub(crate) enum When {
    Unknown,
    Uncommitted,
    /// After a base, in one of the commits that a shallow clone lacks.
    Unfetched,
    In(Commit),
}
