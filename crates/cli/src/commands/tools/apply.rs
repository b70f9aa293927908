//! `holo apply`: writes a draft that was downloaded from the page.

use std::path::PathBuf;

use clap::Args;
use holo_agent::chat::{Applied, Draft, DraftError, Refusal};
use holo_codes::ErrorCode;
use holo_ledger::HandoffView;
use holo_text::plain::line;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{self, RED, notes, proposal_row, status_row};

/// Write the changes that were drafted in `holo serve`
///
/// A change is refused if what it is about has changed since, and the whole draft if it was made
/// on another ledger. It exits 1 unless every change was written.
#[derive(Args)]
pub(crate) struct Apply {
    /// The downloaded file; `-` reads standard input
    draft: PathBuf,
}

impl Apply {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let draft = Draft::parse(&input::read_text(&self.draft)?)?;
        let ledger = context.ledger_at_root()?;
        let applied = draft.apply(&ledger)?;
        context.verdict(applied.is_complete(), &applied, text)
    }
}

fn text(applied: &Applied) -> String {
    match applied {
        Applied::Note(note) => {
            let known = note.duplicate && note.warnings.is_empty();
            let known = known.then(|| "it is already remembered; nothing was written".to_owned());
            render::claim(&note.claim) + &notes(&note.warnings) + &notes(known.as_slice())
        }
        Applied::Claim(written) => render::written(written),
        Applied::Settlement(settled) => {
            settled.claims.iter().map(render::row).collect::<String>() + &notes(&settled.warnings)
        }
        Applied::Answer(question) => render::question(question),
        Applied::Approval(approved) => {
            proposal_row(&approved.proposal) + &notes(&approved.warnings)
        }
        Applied::Rejection(proposal) => proposal_row(proposal),
        Applied::Closing(closed) => {
            let HandoffView { id, status, plan, .. } = &closed.handoff;
            status_row(*id, status, &plan.objective) + &notes(&closed.warnings)
        }
        Applied::Several { applied, refused } => {
            applied.iter().map(text).chain(refused.iter().map(refusal)).collect()
        }
    }
}

fn refusal(Refusal { change, message, .. }: &Refusal) -> String {
    format!("{RED}refused:{RED:#} change {change}: {}\n", line(message))
}

/// A next step that needs no flag, for the errors whose usual hint names one that `apply` lacks.
fn flagless_hint(code: ErrorCode) -> Option<&'static str> {
    Some(match code {
        ErrorCode::Credential => "draft it again, and say where the secret is kept instead",
        ErrorCode::CorrectedBefore => "draft a correction of the current version instead",
        ErrorCode::Pending => "apply it in a checkout that has the change",
        ErrorCode::Private | ErrorCode::IgnoredEvidence => "draft it again, as a private note",
        ErrorCode::CannotRecite => "draft it again, with the text that is true now",
        ErrorCode::Conflicted | ErrorCode::DependencyGone | ErrorCode::TargetChanged => {
            "refresh the page, and draft it again"
        }
        _ => return None,
    })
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
            DraftError::Ledger(error) => match flagless_hint(error.code()) {
                Some(hint) => Self::from(error).with_hint(hint),
                None => error.into(),
            },
        }
    }
}
