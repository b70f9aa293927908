//! Why a sync did not finish.

use std::io;
use std::time::Duration;

use holo_codes::{ErrorClass, ErrorCode};
use holo_text::credential::without_passwords;
use holo_text::plain::quote;

/// Why a sync did not finish. What it had received by then is whole, and stays.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum SyncError {
    #[error(transparent)]
    Store(#[from] holo_store::Error),
    /// The [`Owner`](crate::Owner) could not decide on an erasure.
    #[error("{message}")]
    Owner { code: ErrorCode, class: ErrorClass, message: String },
    #[error("{0} is not a store, and this is not a git repository")]
    NoRepository(String),
    #[error("{0} is not a remote of this repository, a URL or a store")]
    NoRemote(String),
    #[error("{} cannot be the name of a branch", quote(.0))]
    BadBranch(String),
    #[error("cannot fetch from {remote}: {why}")]
    Unreachable { remote: String, why: String },
    #[error("cannot push to {remote} (entries received from it: {received}): {why}")]
    Rejected { remote: String, received: u64, why: String },
    #[error("{0} can be pushed to but not fetched: the host hides it")]
    Hidden(String),
    #[error("a remote may have what is missing, so no loss was recorded: {0}")]
    DonorOutOfReach(Box<Self>),
    #[error("git had not finished after {0:?}")]
    TimedOut(Duration),
    #[error("git failed: {0}")]
    Git(String),
    #[error("{place} is not a holo ledger: {why}")]
    NotALedger { place: String, why: String },
    #[error("{place} is in format {format}, and was written by a newer holo")]
    Newer { place: String, format: u32 },
    #[error("{place} is damaged, and nothing was taken from it: {why}")]
    Damaged { place: String, why: String },
    #[error("in {remote}: {source}")]
    Peer { remote: String, source: Box<Self> },
    #[error("cannot use a temporary file: {0}")]
    Scratch(io::Error),
}

pub(crate) type Result<T, E = SyncError> = std::result::Result<T, E>;

impl SyncError {
    /// A stable name for the cause, and whose fault it is.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::NoRepository(_) | Self::NoRemote(_) => (ErrorCode::NoRemote, BadInput),
            Self::BadBranch(_) => (ErrorCode::Usage, BadInput),
            Self::Hidden(_) => (ErrorCode::RefHidden, Environment),
            Self::Unreachable { .. } | Self::DonorOutOfReach(_) => {
                (ErrorCode::RemoteUnreachable, Environment)
            }
            Self::Rejected { .. } => (ErrorCode::PushRejected, Environment),
            Self::TimedOut(_) => (ErrorCode::TimedOut, Environment),
            Self::Git(_) => (ErrorCode::Git, Environment),
            Self::NotALedger { .. } => (ErrorCode::NotALedger, Refused),
            Self::Newer { .. } => (ErrorCode::NewerFormat, Refused),
            Self::Damaged { .. } => (ErrorCode::RemoteDamaged, Refused),
            Self::Peer { source, .. } => source.classify(),
            Self::Store(error) => error.classify(),
            Self::Owner { code, class, .. } => (*code, *class),
            Self::Scratch(_) => (ErrorCode::Io, Environment),
        }
    }
}

impl From<holo_chain::EntryError> for SyncError {
    fn from(error: holo_chain::EntryError) -> Self {
        Self::Store(error.into())
    }
}

impl From<holo_git::Error> for SyncError {
    fn from(error: holo_git::Error) -> Self {
        Self::Git(summarize(&error.0))
    }
}

/// What git printed as it failed, on one line, without its stock advice and without passwords.
pub(crate) fn summarize(stderr: &str) -> String {
    const ADVICE: [&str; 5] =
        ["hint:", "To ", "error: failed to push", "Please make sure", "and the repository"];
    const MAX_LINES: usize = 6;
    let is_advice = |line: &str| ADVICE.iter().any(|start| line.starts_with(start));
    let lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty() && !is_advice(line));
    let lines = lines.map(|line| without_passwords(line.trim_start_matches("fatal: ")));
    lines.take(MAX_LINES).collect::<Vec<_>>().join("; ")
}
