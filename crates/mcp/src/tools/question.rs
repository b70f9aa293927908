//! The tools that ask and answer questions.

use holo_ledger::{Error, Ledger, Scope};
use schemars::JsonSchema;
use serde::Deserialize;

use super::tool::Call;
use crate::render;
use crate::reply::Reply;

/// Record an open question that you could not settle. `resume` lists it until someone answers it.
/// Nobody is prompted, and this returns no answer: to look something up use `search`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Ask {
    /// The question.
    text: String,
    /// Where to file it, such as `api/auth`.
    scope: Option<Scope>,
}

/// Close an open question. An answer is not a claim: if it is a fact that should be offered and
/// checked later, `remember` it too.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Answer {
    /// The question's id, or its first 8 characters.
    id: String,
    /// The answer.
    text: String,
}

impl Call for Ask {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let question = ledger.ask(&self.text, self.scope.as_ref())?;
        Ok(Reply::new(&question, render::question(&question)))
    }
}

impl Call for Answer {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let question = ledger.answer(&self.id, &self.text)?;
        Ok(Reply::new(&question, render::question(&question)))
    }
}
