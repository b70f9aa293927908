//! Why an adapter could not read its input, or refuses to let a framework go on.

use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::receipt::ReceiptError;
use holo_identity::JsonError;
use holo_ledger::EntryId;

/// Why the framework must not go on. No permit was spent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum AdapterError {
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    #[error(transparent)]
    Receipt(#[from] ReceiptError),

    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("`{0}` is empty")]
    Blank(&'static str),

    #[error("it is not the whole history of one thread: {0}")]
    History(String),
    #[error("{0:?} names no checkpoint of this history, or more than one")]
    UnknownCheckpoint(String),
    #[error("the state has no channel {0:?}")]
    UnknownChannel(String),
    #[error("the graph had not finished at checkpoint {0}")]
    Unfinished(String),
    #[error("this history does not give that receipt")]
    OtherHistory,
    #[error("the graph has already gone on from checkpoint {0}")]
    Continued(String),

    #[error("{0:?} is not a memory tool that holo knows")]
    UnknownTool(String),
    #[error("{0:?} is the label of no block, or of more than one")]
    UnknownBlock(String),
    #[error("the block {0:?} is read-only")]
    ReadOnly(String),
    #[error("the block would be longer than its limit of {0} characters")]
    OverLimit(usize),
    #[error("the block has no line {0}")]
    NoSuchLine(i64),
    #[error("the block's text is not what claim {0:.8} has on record for it")]
    Drifted(EntryId),
    #[error("several claims stand for the block, in the scope {0}")]
    SeveralClaims(String),
    #[error("proposal {0:.8} asks for this edit in other case or spacing")]
    Alike(EntryId),
    #[error("no trusted key has approved this edit")]
    Unapproved,
    #[error("this edit has been approved already")]
    Approved,
}

impl AdapterError {
    /// A stable name for the cause, and who or what it is down to.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Refused};
        match self {
            Self::Ledger(error) => (error.code(), error.class()),
            Self::Receipt(error) if error.is_malformed() => (error.code(), BadInput),
            Self::Receipt(error) => (error.code(), Refused),
            Self::Json(error) => (error.code(), BadInput),
            Self::Blank(_) => (ErrorCode::Empty, BadInput),
            Self::History(_) => (ErrorCode::BrokenHistory, BadInput),
            Self::UnknownCheckpoint(_) => (ErrorCode::UnknownCheckpoint, BadInput),
            Self::UnknownChannel(_) => (ErrorCode::UnknownChannel, BadInput),
            Self::Unfinished(_) => (ErrorCode::NotFinished, Refused),
            Self::OtherHistory => (ErrorCode::OtherHistory, Refused),
            Self::Continued(_) => (ErrorCode::AlreadyReopened, Refused),
            Self::UnknownTool(_) => (ErrorCode::UnknownTool, BadInput),
            Self::UnknownBlock(_) => (ErrorCode::UnknownBlock, BadInput),
            Self::ReadOnly(_) => (ErrorCode::ReadOnly, Refused),
            Self::OverLimit(_) => (ErrorCode::OverLimit, Refused),
            Self::NoSuchLine(_) => (ErrorCode::NoSuchLine, Refused),
            Self::Drifted(_) => (ErrorCode::PriorMismatch, Refused),
            Self::SeveralClaims(_) => (ErrorCode::SeveralClaims, Refused),
            Self::Alike(_) => (ErrorCode::SimilarProposal, Refused),
            Self::Unapproved => (ErrorCode::NoPermit, Refused),
            Self::Approved => (ErrorCode::AlreadyApproved, Refused),
        }
    }
}
