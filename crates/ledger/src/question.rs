//! Asking and answering questions. An open one appears in every packet.

use holo_chain::Refs;
use holo_receipts::{Answer, Kind, Question, Record, Scope};
use holo_store::Tag;

use crate::error::Result;
use crate::read::{question_of, questions_tagged, resolve, under};
use crate::view::QuestionView;
use crate::{Error, Ledger};

impl Ledger {
    /// Records an open question, unless the same one is open already.
    pub fn ask(&self, text: &str, scope: Option<&Scope>) -> Result<QuestionView> {
        let mut transaction = self.begin()?;
        let same = questions_tagged(&transaction, Tag::Text(scope, text))?;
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
        questions_tagged(&self.store.read()?, Tag::Kind(Kind::Question))
    }
}
