//! Why a benchmark, a soak or a demonstration could not be run.

use std::io;
use std::path::{Path, PathBuf};

use holo_agent::{host, wake};
use holo_checkpoint::Cut;
use holo_lab::soak::RING;

/// A run that could not be finished. A system that only does badly is not an error.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    #[error(transparent)]
    Agent(#[from] wake::Error),
    #[error(transparent)]
    Model(#[from] holo_model::Error),
    #[error("cannot use {}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("cannot run {0}: {1}")]
    AdapterNotRun(String, io::Error),
    #[error("asked to {request}, the adapter {cause}")]
    AdapterFailed { request: String, cause: String },
    #[error("a reboot before turn 0 would show nothing")]
    EarlyReboot,
    #[error("{turns} turns are too few: a run needs more than {RING}, and 3 after the reboot")]
    TooFewTurns { turns: usize, least: usize },
    #[error("cannot kill a process at {0}: {1}")]
    Kill(Cut, io::Error),
    #[error("cannot sign the soak's policy: {0}")]
    Signing(String),
    #[error("{name}: {cause}")]
    Demo { name: &'static str, cause: String },
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::File(path.to_owned(), error)
    }
}

impl From<holo_evidence::Error> for Error {
    fn from(error: holo_evidence::Error) -> Self {
        Self::Ledger(error.into())
    }
}

impl From<host::Error> for Error {
    fn from(error: host::Error) -> Self {
        Self::Agent(error.into())
    }
}
