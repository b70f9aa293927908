//! `holo apply`: writes a draft that was downloaded from the page.

use std::path::{Path, PathBuf};

use clap::Args;
use holo_agent::chat::{Applied, Draft, DraftError};
use holo_codes::ErrorCode;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{self, notes};

/// Record a note or correction that was drafted in `holo serve`
///
/// It is refused if the claim it corrects has changed since, or if it was drafted on another
/// ledger.
#[derive(Args)]
pub(crate) struct Apply {
    /// The downloaded file; `-` reads standard input
    draft: PathBuf,
}

impl Apply {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let draft = Draft::parse(&input::read_text(&self.draft)?)?;
        // The page has no current directory: its paths start at the workspace's root.
        let ledger = context.ledger_in(workspace(Path::new("."))?.root())?;
        context.reply(&draft.apply(&ledger)?, |applied| match applied {
            Applied::Correction(written) => render::written(written),
            Applied::Note(note) => {
                let known = note.duplicate && note.warnings.is_empty();
                let known =
                    known.then(|| "it is already remembered; nothing was written".to_owned());
                render::claim(&note.claim) + &notes(&note.warnings) + &notes(known.as_slice())
            }
        })
    }
}

impl From<DraftError> for Failure {
    fn from(error: DraftError) -> Self {
        let message = error.to_string();
        match error {
            DraftError::Malformed(_) => Self::bad_input(ErrorCode::NotADraft, message)
                .with_hint("give a file that was downloaded from the page of `holo serve`"),
            DraftError::UnknownHead(_) => Self::refused(ErrorCode::UnknownHead, message)
                .with_hint("run this where `holo serve` ran, or name its store with --store"),
            DraftError::TargetChanged(current) => Self::refused(ErrorCode::TargetChanged, message)
                .with_hint(format!("read `holo show {:.8}`, then draft it again", current.id)),
            DraftError::Ledger(error) => error.into(),
        }
    }
}
