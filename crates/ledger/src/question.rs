//! Open questions: what is known not to be known.

use holo_chain::{EntryId, Refs};
use holo_claims::{Event, History};
use holo_receipts::{Answer, Kind, Provenance, Question, Record, Scope};
use holo_store::{Snapshot, Tag};
use jiff::Timestamp;
use serde::Serialize;

use crate::Ledger;
use crate::assess::{history, resolve};
use crate::error::{Error, Result};
use crate::transaction::under;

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

impl Ledger {
    /// Records an open question, unless the same one is open already.
    pub fn ask(&self, text: &str, scope: Option<&Scope>) -> Result<QuestionView> {
        let mut transaction = self.begin()?;
        let same = questions(&transaction, Tag::Text(scope, text))?;
        let question = if let Some(open) = same.into_iter().find(QuestionView::is_open) {
            open
        } else {
            let record = Record::Question(Question { scope: scope.cloned(), text: text.into() });
            let asked = transaction.append(record, Refs::default())?;
            question_of(&transaction, &asked)?
        };
        Ok(QuestionView { warnings: transaction.commit()?, ..question })
    }

    /// Closes an open question.
    pub fn answer(&self, id: &str, text: &str) -> Result<QuestionView> {
        let mut transaction = self.begin()?;
        let named = resolve(&transaction, id)?;
        let question = question_of(&transaction, &named)?;
        if !question.is_open() {
            return Err(Error::Closed(question.id));
        }
        transaction.append(Record::Answer(Answer { text: text.into() }), under(question.id))?;
        let question = question_of(&transaction, &named)?;
        Ok(QuestionView { warnings: transaction.commit()?, ..question })
    }

    /// Every question, latest first.
    pub fn questions(&self) -> Result<Vec<QuestionView>> {
        questions(&self.store.read()?, Tag::Kind(Kind::Question))
    }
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

/// The questions under `tag`, latest first.
pub(crate) fn questions(snapshot: &Snapshot, tag: Tag<'_>) -> Result<Vec<QuestionView>> {
    let asked = snapshot.tagged(tag)?.into_iter().filter(|event| event.is(Kind::Question));
    asked.map(|event| question_of(snapshot, &event)).collect()
}

fn question_of(snapshot: &Snapshot, event: &Event) -> Result<QuestionView> {
    let question = QuestionView::new(&history(snapshot, event)?);
    question.ok_or(Error::WrongKind { id: event.id, expected: "a question" })
}
