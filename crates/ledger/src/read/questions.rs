//! Reads questions, each with its answers.

use holo_claims::Event;
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};

use super::lookup::history_of;
use crate::Error;
use crate::error::Result;
use crate::view::QuestionView;

/// The questions under `tag`, latest first.
pub(crate) fn questions_tagged(snapshot: &Snapshot, tag: Tag<'_>) -> Result<Vec<QuestionView>> {
    let asked = snapshot.tagged(tag)?.into_iter().filter(|event| event.is(Kind::Question));
    asked.map(|event| question_of(snapshot, &event)).collect()
}

pub(crate) fn question_of(snapshot: &Snapshot, event: &Event) -> Result<QuestionView> {
    let question = QuestionView::new(&history_of(snapshot, event)?);
    question.ok_or(Error::WrongKind { id: event.id, expected: "a question" })
}
