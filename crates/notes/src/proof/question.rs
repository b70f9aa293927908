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
}

impl<'a> Question<'a> {
    /// `text` is what the term was found in.
    pub(crate) fn new(resolved: &'a Resolved, text: &'a str, document: Option<&'a str>) -> Self {
        let start = text[..resolved.term.span.start].rfind('\n').map_or(0, |end| end + 1);
        Self { resolved, document, line: text[start..].lines().next().unwrap_or_default() }
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    /// One for each question.
    pub(crate) each: Vec<Answer>,
    /// Whether there was history that could not be asked.
    pub(crate) is_partial: bool,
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
    In(Commit),
}
