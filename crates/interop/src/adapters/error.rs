//! Why an adapter could not read its input, or says no.

use holo_gates::receipt::ReceiptError;
use holo_identity::{Digest, JsonError};
use holo_ledger::{EntryId, ErrorClass};
use holo_permits::Refusal;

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
    Signature(#[from] Refusal),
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

    #[error("the statement does not follow from the run that it embeds")]
    Statement,
    #[error("the attestation is for the artifact {attested:.12}, and this is {found:.12}")]
    OtherArtifact { attested: Digest, found: Digest },
}

impl AdapterError {
    /// A stable name for the cause, and who or what it is down to.
    pub fn classify(&self) -> (&'static str, ErrorClass) {
        use ErrorClass::{BadInput, Refused};
        match self {
            Self::Ledger(error) => (error.code(), error.class()),
            Self::Receipt(error) if error.is_malformed() => (error.code(), BadInput),
            Self::Receipt(error) => (error.code(), Refused),
            Self::Signature(refusal) => (refusal.code(), Refused),
            Self::Json(error) => (error.code(), BadInput),
            Self::Blank(_) => ("empty", BadInput),
            Self::History(_) => ("broken_history", BadInput),
            Self::UnknownCheckpoint(_) => ("unknown_checkpoint", BadInput),
            Self::UnknownChannel(_) => ("unknown_channel", BadInput),
            Self::Unfinished(_) => ("not_finished", Refused),
            Self::OtherHistory => ("other_history", Refused),
            Self::Continued(_) => ("already_reopened", Refused),
            Self::UnknownTool(_) => ("unknown_tool", BadInput),
            Self::UnknownBlock(_) => ("unknown_block", BadInput),
            Self::ReadOnly(_) => ("read_only", Refused),
            Self::OverLimit(_) => ("over_limit", Refused),
            Self::NoSuchLine(_) => ("no_such_line", Refused),
            Self::Drifted(_) => ("prior_mismatch", Refused),
            Self::SeveralClaims(_) => ("several_claims", Refused),
            Self::Alike(_) => ("similar_proposal", Refused),
            Self::Unapproved => ("no_permit", Refused),
            Self::Approved => ("already_approved", Refused),
            Self::Statement => ("inconsistent", Refused),
            Self::OtherArtifact { .. } => ("other_artifact", Refused),
        }
    }
}
