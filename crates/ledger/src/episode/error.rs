//! Why a step of an episode was refused.

use holo_chain::EntryId;
use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::receipt::ReceiptError;
use holo_text::plain::quote;

use crate::Error;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum EpisodeError {
    #[error(transparent)]
    Rule(#[from] ReceiptError),
    #[error("entry {0:.8} of the episode is erased, lost, or written by a newer holo")]
    Unreadable(EntryId),
    #[error("episode {0:.8} is complete, and takes no more snapshots")]
    Closed(EntryId),
    #[error("episode {0:.8} is not complete")]
    NotComplete(EntryId),
    #[error("episode {0:.8} was opened in another work tree")]
    Elsewhere(EntryId),
    #[error("the clock shows a time before the episode's last snapshot")]
    ClockWentBack,
    #[error("the certificate is not the one that the snapshots of episode {0:.8} give")]
    OtherCertificate(EntryId),
    #[error("episode {parent:.8} was already reopened as {successor:.8}")]
    AlreadyReopened { parent: EntryId, successor: EntryId },
    #[error("the receipt says that {} changed, and that is not so now", quote(.0))]
    TriggerGone(String),
}

impl EpisodeError {
    pub(crate) fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Rule(rule) => (rule.code(), if rule.is_malformed() { BadInput } else { Refused }),
            Self::Unreadable(_) => (ErrorCode::EpisodeUnreadable, Refused),
            Self::Closed(_) => (ErrorCode::EpisodeClosed, Refused),
            Self::NotComplete(_) => (ErrorCode::NotComplete, Refused),
            Self::Elsewhere(_) => (ErrorCode::OtherEnvironment, Refused),
            Self::ClockWentBack => (ErrorCode::ClockWentBack, Environment),
            Self::OtherCertificate(_) => (ErrorCode::OtherCertificate, Refused),
            Self::AlreadyReopened { .. } => (ErrorCode::AlreadyReopened, Refused),
            Self::TriggerGone(_) => (ErrorCode::TriggerGone, Refused),
        }
    }
}

impl From<ReceiptError> for Error {
    fn from(rule: ReceiptError) -> Self {
        EpisodeError::from(rule).into()
    }
}
