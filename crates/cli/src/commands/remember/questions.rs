//! Commands for open questions.

use clap::Args;
use holo_ledger::Scope;

use crate::context::{Context, Outcome};
use crate::flags::CredentialArgs;
use crate::input::{self, not_a_flag};
use crate::render;
use crate::replies::Listing;

/// Record a question for `holo resume` to show until it is answered
#[derive(Args)]
pub(crate) struct Ask {
    /// The question; `-` reads standard input. Without one, lists those that are open
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: Option<String>,
    /// File it under these labels
    #[arg(long, requires = "text")]
    scope: Option<Scope>,
    #[command(flatten)]
    credential: CredentialArgs,
}

/// Answer an open question
#[derive(Args)]
pub(crate) struct Answer {
    /// The question
    id: String,
    /// The answer; `-` reads standard input
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: String,
    #[command(flatten)]
    credential: CredentialArgs,
}

impl Ask {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        if let Some(text) = self.text {
            return context
                .reply(&ledger.ask(&input::text(text)?, self.scope.as_ref())?, render::question);
        }
        let mut open = ledger.questions()?;
        open.retain(holo_ledger::QuestionView::is_open);
        context.reply(&Listing::Questions(&open), |_| {
            render::list(&open, render::question, "no open questions")
        })
    }
}

impl Answer {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        context.reply(&ledger.answer(&self.id, &input::text(self.text)?)?, render::question)
    }
}
