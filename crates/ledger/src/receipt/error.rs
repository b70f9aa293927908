//! Why no receipt was made.

use std::io;

use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::receipt::ReceiptError;

use crate::Error;

/// A refusal or a failure. A command that could not run is neither a pass nor a fail.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum RecordError {
    #[error(transparent)]
    Rule(#[from] ReceiptError),
    #[error(transparent)]
    Ledger(#[from] Error),
    #[error("this is not a git work tree, so there is no commit or tree to bind a run to")]
    NotInGit,
    #[error(transparent)]
    Git(#[from] holo_git::Error),
    #[error("cannot run {program}: {source}")]
    Start { program: String, source: io::Error },
    #[error("cannot use a temporary directory: {0}")]
    Scratch(io::Error),
}

impl RecordError {
    /// A stable name for the cause, and who or what it is down to.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Rule(rule) => (rule.code(), if rule.is_malformed() { BadInput } else { Refused }),
            Self::Ledger(error) => (error.code(), error.class()),
            Self::NotInGit => (ErrorCode::NotInGit, BadInput),
            Self::Git(_) => (ErrorCode::GitFailed, Environment),
            Self::Start { .. } => (ErrorCode::CannotRun, BadInput),
            Self::Scratch(_) => (ErrorCode::Io, Environment),
        }
    }
}
