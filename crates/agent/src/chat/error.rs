//! Why a turn gave no answer.

use holo_codes::{ErrorClass, ErrorCode};
use holo_cycle::Stop;
use holo_text::plain::{clip, quote};

use super::{MAX_OUTPUT_CHARS, MAX_QUESTION_BYTES};
use crate::host;

/// A failure of a turn or a conversation. The history is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(
        "{} cannot name a conversation: use 1 to 48 lowercase letters, digits, `-` and `_`",
        quote(&clip(.0, 60))
    )]
    BadName(String),
    #[error("the question is empty")]
    Empty,
    #[error("the question is longer than the limit of {} KiB", MAX_QUESTION_BYTES >> 10)]
    LongQuestion,
    #[error("the {place} holds what looks like a credential: {kind}")]
    Credential { place: &'static str, kind: &'static str },
    #[error("this conversation has seen private notes, and this model may not")]
    Private,
    #[error("the conversation has no draft {}", quote(.0))]
    UnknownDraft(String),
    #[error("the conversation {name} cannot be read: {why}")]
    Damaged { name: String, why: String },
    #[error("something was erased during the turn, so its answer is not kept")]
    Erased,
    #[error("the model gave no answer")]
    NoAnswer,
    #[error("the model said more than the limit of {MAX_OUTPUT_CHARS} characters")]
    LongAnswer,
    #[error("{}", .0.screened_message())]
    Model(#[from] holo_model::Error),
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    #[error(transparent)]
    Host(#[from] host::Error),
    #[error("the turn halted: {0}")]
    Halted(String),
}

impl Error {
    /// A stable name for the cause, for scripts.
    pub fn code(&self) -> ErrorCode {
        self.classify().0
    }

    /// Who or what it is down to.
    pub fn class(&self) -> ErrorClass {
        self.classify().1
    }

    fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::BadName(_) => (ErrorCode::InvalidName, BadInput),
            Self::Empty => (ErrorCode::Empty, BadInput),
            Self::LongQuestion => (ErrorCode::TooLarge, BadInput),
            Self::Credential { .. } => (ErrorCode::Credential, BadInput),
            Self::Private => (ErrorCode::Private, Refused),
            Self::UnknownDraft(_) => (ErrorCode::UnknownDraft, BadInput),
            Self::Damaged { .. } => (ErrorCode::DamagedConversation, Refused),
            Self::Erased => (ErrorCode::ErasedDuringTurn, Refused),
            Self::NoAnswer => (ErrorCode::NoAnswer, Environment),
            Self::LongAnswer => (ErrorCode::ReplyTooLarge, Environment),
            Self::Model(error) => error.classify(),
            Self::Ledger(error) => (error.code(), error.class()),
            Self::Host(host::Error::Io(_)) => (ErrorCode::Io, Environment),
            Self::Host(_) | Self::Halted(_) => (ErrorCode::Engine, Environment),
        }
    }
}

impl From<Stop> for Error {
    /// Gives back the error that halted one of the turn's cycles.
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Halted(halt) => halt
                .error
                .downcast()
                .map_or_else(|other| Self::Halted(other.to_string()), |error| *error),
            Stop::Refused(refusal) => Self::Halted(refusal.message),
        }
    }
}

impl From<holo_cycle::Error> for Error {
    fn from(error: holo_cycle::Error) -> Self {
        Self::Host(error.into())
    }
}

impl From<holo_disk::Error> for Error {
    fn from(error: holo_disk::Error) -> Self {
        Self::Host(error.into())
    }
}

impl From<holo_store::Error> for Error {
    fn from(error: holo_store::Error) -> Self {
        Self::Ledger(error.into())
    }
}
