//! The errors of checking and fixing a document.

use std::io;

use holo_receipts::WorkspacePath;

/// Far more than any agent loads. It keeps a check to seconds.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 4 << 20;

/// Why a document could not be checked or fixed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant is")]
pub enum Error {
    #[error(transparent)]
    Workspace(#[from] holo_evidence::Error),
    #[error("{0} is not UTF-8 text, nor UTF-16 with a byte order mark")]
    NotText(WorkspacePath),
    #[error("{0} is larger than the limit of {limit} MiB for a checked file", limit = MAX_DOCUMENT_BYTES >> 20)]
    TooLarge(WorkspacePath),
    #[error("{0} was edited while it was being checked, and was left as it is")]
    Edited(WorkspacePath),
    #[error("cannot write {0}: {1}")]
    Write(WorkspacePath, #[source] io::Error),
}
