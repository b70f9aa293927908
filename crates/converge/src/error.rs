//! The errors that stop a run. A verifier that keeps failing is a status, not an error.

use std::io;

use holo_agent::host;
use holo_cycle::Halt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run could not start or go on. The user's files are as they were, or can be
/// [recovered](super::recover).
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("no verifier was named, and there are no cargo, pytest, npm or go tests here")]
    NoVerifier,
    #[error("cannot run {program}: {source}")]
    CannotVerify { program: String, source: io::Error },
    #[error("the verifier fails, and no model was named")]
    NoModel,
    #[error("the request must have some text, and at most 16 KiB")]
    BadRequest,
    #[error("the request or a verifier seems to hold {0}, and would be written to the ledger")]
    Credential(&'static str),
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error("there is no unfinished run of this request and verifier here")]
    NothingToResume,
    #[error("the ledger has no attempts of a run named {0:?}")]
    UnknownRun(String),
    #[error("cannot confine the verifier: {0}")]
    Confine(String),
    #[error("the run was interrupted")]
    Interrupted,
    #[error("a round halted: {0}")]
    Halted(String),
    #[error(transparent)]
    Model(#[from] holo_model::Error),
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    #[error(transparent)]
    Host(#[from] host::Error),
    #[error(transparent)]
    Io(#[from] holo_disk::Error),
}

impl From<holo_cycle::Error> for Error {
    fn from(error: holo_cycle::Error) -> Self {
        Self::Host(error.into())
    }
}

impl From<holo_evidence::Error> for Error {
    fn from(error: holo_evidence::Error) -> Self {
        Self::Ledger(error.into())
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        halt.error.downcast().map_or_else(|other| Self::Halted(other.to_string()), |own| *own)
    }
}
