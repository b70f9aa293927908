//! A question and its answer, as callers see them.

use holo_chain::EntryId;
use holo_claims::{Event, History};
use holo_receipts::{Kind, Provenance, Scope};
use jiff::Timestamp;
use serde::Serialize;

/// A question, and its answer if it has one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QuestionView {
    /// The question's entry.
    pub id: EntryId,
    /// What was asked. Absent once erased.
    pub text: Option<String>,
    /// `open`, `answered` or `erased`.
    pub status: &'static str,
    /// The latest answer.
    pub answer: Option<String>,
    /// Different answers, given in other copies of the ledger.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_answers: Vec<String>,
    /// Where it is filed.
    pub scope: Option<Scope>,
    /// When it was asked.
    pub time: Timestamp,
    /// Who asked.
    #[serde(flatten)]
    pub by: Provenance,
    /// What the writer should know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl QuestionView {
    /// Whether it still waits for an answer.
    pub fn is_open(&self) -> bool {
        self.status == "open"
    }

    /// Shows it as it was before any answer.
    pub(crate) fn reopen(&mut self) {
        (self.status, self.answer) = ("open", None);
        self.other_answers.clear();
    }

    pub(crate) fn new(history: &History) -> Option<Self> {
        let (asked, answer) = (history.latest(Kind::Question)?, history.latest(Kind::Answer));
        let answer_text = answer.and_then(Event::text);
        let answers =
            history.events().iter().filter(|it| it.is(Kind::Answer)).filter_map(Event::text);
        Some(Self {
            other_answers: answers
                .filter(|&it| Some(it) != answer_text)
                .map(str::to_owned)
                .collect(),
            id: asked.id,
            text: asked.text().map(str::to_owned),
            status: match (asked.text(), answer) {
                (None, _) => "erased",
                (_, Some(_)) => "answered",
                (_, None) => "open",
            },
            answer: answer_text.map(str::to_owned),
            scope: asked.scope().cloned(),
            time: asked.time(),
            by: asked.by().cloned().unwrap_or_default(),
            warnings: Vec::new(),
        })
    }
}
