//! The record of one attempt: a reply of the model, its edits, and what the verifier made of them.

use std::fmt;

use holo_identity::Digest;
use holo_ledger::QuestionView;
use holo_receipts::WorkspacePath;
use holo_text::credential;
use holo_text::plain::{clip, line};
use serde::{Deserialize, Serialize};

use crate::verify::WITHHELD;

const DIFF_CHARS: usize = 4000;

/// One reply of the model, and what came of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// Why it was refused, or how the verifier failed.
    pub detail: String,
    /// The start of its diff.
    pub diff: String,
    /// Its edits, in order.
    pub edits: Vec<EditRecord>,
    /// The effort that the budget kernel gave it.
    pub effort: String,
    /// Whether later attempts start from it.
    pub kept: bool,
    /// Who proposed it.
    pub model: String,
    /// The attempt that it started from, unless that was the user's files.
    pub parent: Option<u32>,
    /// Its number, from 1.
    pub round: u32,
    /// What came of it.
    pub verdict: AttemptOutcome,
}

/// One edit, by the SHA-256 of the file on either side of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EditRecord {
    /// The result.
    pub after: Digest,
    /// The source, unless the file is new.
    pub before: Option<Digest>,
    /// The file.
    pub path: WorkspacePath,
    /// The id of its transformation receipt, unless there was no text to transform.
    pub receipt: Option<Digest>,
}

/// What came of an attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptOutcome {
    /// The verifier passed on the copy.
    Passed,
    /// It failed in a new way, so the edits are kept.
    Changed,
    /// It failed as it had before, so they are undone.
    NoProgress,
    /// The reply had no usable edit, broke a rule, or got round the tests.
    Refused,
}

impl Attempt {
    /// The attempt that the answer to `question` records, if it records one.
    pub(crate) fn answering(question: &QuestionView) -> Option<Self> {
        serde_json::from_str(question.answer.as_ref()?.lines().last()?).ok()
    }

    /// This attempt with long texts cut short, and any that holds a credential withheld.
    pub(crate) fn screened(self) -> Self {
        let screen = |text: &str, chars| match credential::find(text) {
            Some(_) => WITHHELD.into(),
            None => clip(text, chars),
        };
        let (detail, model) = (screen(&self.detail, 400), screen(&self.model, 120));
        Self { detail, diff: screen(&self.diff, DIFF_CHARS), model, ..self }
    }

    /// What the ledger may hold: no source, no output, and no digest of either.
    pub(crate) fn outline(&self) -> Self {
        Self { detail: String::new(), diff: String::new(), edits: Vec::new(), ..self.clone() }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut paths: Vec<_> = self.edits.iter().map(|edit| edit.path.as_str()).collect();
        paths.dedup();
        let (paths, detail) = (line(&paths.join(", ")), line(&self.detail));
        match self.verdict {
            verdict if paths.is_empty() && detail.is_empty() => f.write_str(match verdict {
                AttemptOutcome::Passed => "passed",
                AttemptOutcome::Changed => "kept, as it failed in a new way",
                AttemptOutcome::NoProgress => "undone, as nothing was new",
                AttemptOutcome::Refused => "refused",
            }),
            AttemptOutcome::Passed => write!(f, "edited {paths}; passed"),
            AttemptOutcome::Changed => write!(f, "edited {paths}; kept, and now: {detail}"),
            AttemptOutcome::NoProgress => {
                write!(f, "edited {paths}; undone, as nothing is new: {detail}")
            }
            AttemptOutcome::Refused => write!(f, "refused: {detail}"),
        }
    }
}
