//! The errors of capturing and reading evidence, with their stable codes.

use std::{fmt, io};

use holo_codes::ErrorCode;
use holo_receipts::{Finding, WorkspacePath};
use holo_syntax::SyntaxError;

use crate::{MAX_FILE_BYTES, MAX_LISTED, MAX_PASSAGE_BYTES};

/// Why evidence could not be captured or read. The message states the cause; [`Error::near`] has
/// the suggestions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("{path} is outside the workspace")]
    Outside { path: String },
    #[error("{path} belongs to git or to holo, and cannot be cited")]
    Reserved { path: String },
    #[error("{what} does not exist")]
    NotFound { what: String, near: Vec<String> },
    #[error("{path} is left out of this sparse checkout; `git sparse-checkout add` brings it in")]
    Sparse { path: String },
    #[error(
        "{path} needs a submodule that is not checked out; `git submodule update --init` does that"
    )]
    AbsentSubmodule { path: String },
    #[error("{what} could mean {}", .near.join(" or "))]
    Ambiguous { what: String, near: Vec<String> },
    #[error("{what} exists, so it cannot be cited as absent")]
    Present { what: String },
    #[error("that text is not in {path}")]
    NotQuoted { path: WorkspacePath, near: Vec<String> },
    #[error("{path} has no line {line}; it has {lines}")]
    NoSuchLine { path: WorkspacePath, line: u32, lines: usize },
    #[error("{path} is not a regular file")]
    NotAFile { path: String },
    #[error("{path} is not UTF-8 or UTF-16 text, so it can only be cited whole")]
    Binary { path: WorkspacePath },
    #[error("{path} is larger than the limit of {} MiB for a cited file", MAX_FILE_BYTES >> 20)]
    FileTooLarge { path: String },
    #[error("the cited text is longer than the limit of {} KiB", MAX_PASSAGE_BYTES >> 10)]
    PassageTooLarge,
    #[error("{path} is not {expected}")]
    Unsupported { path: WorkspacePath, expected: &'static str },
    #[error("{path} does not parse: {source}")]
    Syntax { path: WorkspacePath, source: SyntaxError },
    #[error("{what:?} cannot be cited: {why}")]
    Invalid { what: String, why: String },
    #[error("{what} cannot be cited afresh: {why}")]
    Gone { what: String, why: String },
    #[error("`{command}` has not been allowed to run in this workspace")]
    NotAllowed { command: String },
    #[error("{revision:?} does not name a commit in this workspace")]
    UnknownRevision { revision: String },
    #[error("no git branch is checked out")]
    NoBranch,
    #[error("there is no configuration directory to keep allowed commands in")]
    NoConfig,
    #[error("there are more than {MAX_LISTED} files to list")]
    TooManyFiles,
    #[error(transparent)]
    Repository(#[from] holo_git::DiscoveryError),
    #[error("git failed: {message}")]
    Git { message: String },
    #[error("cannot access {path}: {source}")]
    Io { path: String, source: io::Error },
}

impl From<holo_git::Error> for Error {
    fn from(holo_git::Error(message): holo_git::Error) -> Self {
        Self::Git { message }
    }
}

impl Error {
    /// A stable name for the cause, for scripts.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Outside { .. } => ErrorCode::OutsideWorkspace,
            Self::Reserved { .. } => ErrorCode::ReservedPath,
            Self::NotFound { .. } | Self::NotQuoted { .. } | Self::NoSuchLine { .. } => {
                ErrorCode::CitationNotFound
            }
            Self::Sparse { .. } | Self::AbsentSubmodule { .. } => ErrorCode::NotCheckedOut,
            Self::Ambiguous { .. } => ErrorCode::AmbiguousCitation,
            Self::Present { .. } => ErrorCode::NotAbsent,
            Self::NotAFile { .. } => ErrorCode::NotAFile,
            Self::Binary { .. } => ErrorCode::BinaryFile,
            Self::FileTooLarge { .. } => ErrorCode::FileTooLarge,
            Self::PassageTooLarge => ErrorCode::PassageTooLarge,
            Self::Unsupported { .. } => ErrorCode::UnsupportedFile,
            Self::Syntax { .. } => ErrorCode::SyntaxError,
            Self::Invalid { .. } => ErrorCode::InvalidCitation,
            Self::Gone { .. } => ErrorCode::EvidenceGone,
            Self::NotAllowed { .. } => ErrorCode::CommandNotAllowed,
            Self::UnknownRevision { .. } => ErrorCode::UnknownRevision,
            Self::NoBranch => ErrorCode::NoBranch,
            Self::NoConfig => ErrorCode::NoConfigDir,
            Self::Repository(holo_git::DiscoveryError::Foreign(_)) => ErrorCode::ForeignRepository,
            Self::Repository(holo_git::DiscoveryError::Unusable(_)) => ErrorCode::BadRepository,
            Self::Git { .. } => ErrorCode::GitFailed,
            Self::TooManyFiles | Self::Io { .. } => ErrorCode::Io,
        }
    }

    /// Whether the request was at fault, rather than the environment.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self,
            Self::NoConfig
                | Self::TooManyFiles
                | Self::Repository(_)
                | Self::Git { .. }
                | Self::Io { .. }
        )
    }

    /// What may have been meant, best first. Paths are spelled from the workspace root.
    pub fn near(&self) -> &[String] {
        match self {
            Self::NotFound { near, .. }
            | Self::Ambiguous { near, .. }
            | Self::NotQuoted { near, .. } => near,
            _ => &[],
        }
    }

    /// What it means for a citation that was being examined.
    pub(crate) fn finding(&self) -> Finding {
        let why = self.to_string();
        match self {
            Self::Outside { .. }
            | Self::Reserved { .. }
            | Self::NotAFile { .. }
            | Self::Binary { .. }
            | Self::FileTooLarge { .. }
            | Self::Syntax { .. }
            | Self::Io { .. } => Finding::Unreadable { why },
            _ => Finding::Unavailable { why },
        }
    }

    pub(crate) fn invalid(what: &str, why: impl fmt::Display) -> Self {
        Self::Invalid { what: crate::text::diff::cut(what, 200), why: why.to_string() }
    }

    pub(crate) fn io(path: impl fmt::Display, source: io::Error) -> Self {
        Self::Io { path: path.to_string(), source }
    }
}
