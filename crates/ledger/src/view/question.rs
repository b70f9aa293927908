//! A question and its answer, as callers see them.

use std::fmt;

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
    /// Whether it has an answer.
    pub status: QuestionStatus,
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

/// How a question stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionStatus {
    /// It waits for an answer.
    Open,
    /// It has one.
    Answered,
    /// Its text was destroyed.
    Erased,
}

impl QuestionView {
    /// Whether it still waits for an answer.
    pub fn is_open(&self) -> bool {
        self.status == QuestionStatus::Open
    }

    /// Shows it as it was before any answer.
    pub(crate) fn reopen(&mut self) {
        (self.status, self.answer) = (QuestionStatus::Open, None);
        self.other_answers.clear();
    }

    pub(crate) fn new(history: &History) -> Option<Self> {
        let (asked, answer) = (history.latest(Kind::Question)?, history.latest(Kind::Answer));
        let answer_text = answer.and_then(Event::text);
        let answers =
            history.events().iter().filter(|event| event.is(Kind::Answer)).filter_map(Event::text);
        Some(Self {
            other_answers: answers
                .filter(|&answer| Some(answer) != answer_text)
                .map(str::to_owned)
                .collect(),
            id: asked.id,
            text: asked.text().map(str::to_owned),
            status: match (asked.text(), answer) {
                (None, _) => QuestionStatus::Erased,
                (_, Some(_)) => QuestionStatus::Answered,
                (_, None) => QuestionStatus::Open,
            },
            answer: answer_text.map(str::to_owned),
            scope: asked.scope().cloned(),
            time: asked.time(),
            by: asked.by().cloned().unwrap_or_default(),
            warnings: Vec::new(),
        })
    }
}

impl fmt::Display for QuestionStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
