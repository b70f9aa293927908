//! Why an operation did not happen. The error states the fact; the caller suggests the next step.

mod authority;
mod episode;
mod proposal;
mod review;

pub use authority::AuthorityError;
pub use episode::EpisodeError;
use holo_chain::{EntryError, EntryId};
use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::correction;
use holo_gates::receipt::ReceiptError;
use holo_identity::JsonError;
use holo_permits::Refusal;
use holo_receipts::Status;
use holo_text::plain::quote;
pub use proposal::ProposalError;
pub use review::ReviewError;

use crate::view::{ClaimView, ProposalView};
use crate::{MAX_CITATIONS, MAX_TEXT_BYTES};

/// A refusal or a failure. Unless the environment failed, or a guarded write became a proposal,
/// nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Store(#[from] holo_store::Error),
    #[error(transparent)]
    Evidence(#[from] holo_evidence::Error),
    #[error(transparent)]
    Authority(#[from] AuthorityError),
    #[error(transparent)]
    Episode(#[from] EpisodeError),
    #[error(transparent)]
    Proposal(#[from] ProposalError),
    #[error(transparent)]
    Review(#[from] ReviewError),
    #[cfg(feature = "sync")]
    #[error(transparent)]
    Sync(holo_sync::SyncError),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("no entry has an id that starts with {}", quote(.0))]
    UnknownId(String),
    #[error("{prefix} is the start of several ids: {}", list(.ids, 12))]
    AmbiguousId { prefix: String, ids: Vec<EntryId> },
    #[error("{id:.8} is not {expected}")]
    WrongKind { id: EntryId, expected: &'static str },
    #[error("the {0} is empty")]
    Empty(&'static str),
    #[error("the {0} is longer than the limit of {kib} KiB", kib = MAX_TEXT_BYTES >> 10)]
    TooLong(&'static str),
    #[error("a claim has more than the limit of {MAX_CITATIONS} {0}")]
    TooMany(&'static str),
    #[error("the {place} holds what looks like a credential: {kind}")]
    Credential { place: String, kind: &'static str },
    #[error("{id:.8} is no longer current: {}", describe(.current))]
    NotCurrent { id: EntryId, current: Box<ClaimView> },
    #[error("{id:.8} is one side of a conflict with {}", list(.others, 8))]
    Conflicted { id: EntryId, others: Vec<EntryId> },
    #[error("{0:.8} is not in conflict with that claim")]
    NotInConflict(EntryId),
    #[error("{0:.8} is pending: the evidence here is still that of the version it replaced")]
    Pending(EntryId),
    #[error("{0:.8} already says exactly that")]
    Unchanged(EntryId),
    #[error("that text was {} by {by:.8} ({}): {}", .how, quote(.reason), describe(.current))]
    Disowned { how: &'static str, by: EntryId, reason: String, current: Box<ClaimView> },
    #[error("the citation {cite} cannot be taken afresh: {}", obstacle(.source))]
    CannotRecapture { cite: String, source: holo_evidence::Error },
    #[error("it depends on {0:.8}, which is withdrawn or conflicted")]
    DependencyGone(EntryId),
    #[error("{0:.8} depends on this claim, so this claim cannot depend on it")]
    Circular(EntryId),
    #[error("a claim cannot contradict itself")]
    SelfContradiction,
    #[error("that time has already passed")]
    AlreadyExpired,
    #[error("entry {0:.8} bears on this claim and was written by a newer holo")]
    Newer(EntryId),
    #[error("the reason repeats the text to be erased, and reasons are kept")]
    ReasonRepeatsText,
    #[error("question {0:.8} is already answered or erased")]
    Closed(EntryId),
    #[error("not a handoff file: {0}")]
    NotAHandoff(String),
    #[error("git does not carry the content of {0}, so a shared claim cannot rest on it")]
    IgnoredEvidence(holo_receipts::WorkspacePath),
    #[error("an erasure or a repair overtook the export, so it was stopped before its end")]
    Overtaken,
    #[error("cannot use a temporary file: {0}")]
    Scratch(std::io::Error),
    #[error("cannot read the input: {0}")]
    Input(std::io::Error),
    #[error("{place}: {source}")]
    At { place: String, source: Box<Error> },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A stable name for the cause, for scripts.
    pub fn code(&self) -> ErrorCode {
        self.classify().0
    }

    /// Who or what it is down to.
    pub fn class(&self) -> ErrorClass {
        self.classify().1
    }

    /// The error itself, without the place in the input where it arose.
    pub fn cause(&self) -> &Self {
        match self {
            Self::At { source, .. } => source.cause(),
            other => other,
        }
    }

    /// What may have been meant by a citation that does not resolve.
    pub fn near(&self) -> &[String] {
        match self.cause() {
            Self::Evidence(source) | Self::CannotRecapture { source, .. } => source.near(),
            _ => &[],
        }
    }

    /// The version that stands in place of the one that was named or repeated.
    pub fn current(&self) -> Option<&ClaimView> {
        match self.cause() {
            Self::NotCurrent { current, .. } | Self::Disowned { current, .. } => Some(current),
            _ => None,
        }
    }

    /// The proposals that a guarded write became.
    pub fn proposals(&self) -> &[ProposalView] {
        match self.cause() {
            Self::Proposal(ProposalError::Proposed { proposals, .. }) => proposals,
            _ => &[],
        }
    }

    /// Says where in some input this arose, such as `line 7`. A failing store is not the input's fault.
    pub fn at(self, place: impl Into<String>) -> Self {
        match self.class() {
            ErrorClass::Environment => self,
            _ => Self::At { place: place.into(), source: self.into() },
        }
    }

    fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Store(error) => error.classify(),
            Self::Scratch(_) => (ErrorCode::Io, Environment),
            Self::Evidence(error) if error.is_bad_input() => (error.code(), BadInput),
            Self::Evidence(error) => (error.code(), Environment),
            Self::Authority(error) => error.classify(),
            Self::Episode(error) => error.classify(),
            Self::Proposal(error) => error.classify(),
            Self::Review(error) => error.classify(),
            #[cfg(feature = "sync")]
            Self::Sync(error) => error.classify(),
            Self::Json(error) => (error.code(), BadInput),
            Self::UnknownId(_) => (ErrorCode::UnknownId, BadInput),
            Self::AmbiguousId { .. } => (ErrorCode::AmbiguousId, BadInput),
            Self::WrongKind { .. } => (ErrorCode::WrongKind, BadInput),
            Self::Empty(_) => (ErrorCode::Empty, BadInput),
            Self::TooLong(_) | Self::TooMany(_) => (ErrorCode::TooLarge, BadInput),
            Self::Credential { .. } => (ErrorCode::Credential, BadInput),
            Self::NotCurrent { .. } => (ErrorCode::NotCurrent, Refused),
            Self::Conflicted { .. } => (ErrorCode::Conflicted, Refused),
            Self::NotInConflict(_) => (ErrorCode::NotInConflict, BadInput),
            Self::Pending(_) => (ErrorCode::Pending, Refused),
            Self::Unchanged(_) => (ErrorCode::Unchanged, Refused),
            Self::Disowned { .. } => (ErrorCode::CorrectedBefore, Refused),
            Self::CannotRecapture { .. } => (ErrorCode::CannotRecite, Refused),
            Self::DependencyGone(_) => (ErrorCode::DependencyGone, Refused),
            Self::Circular(_) => (ErrorCode::CircularDependency, BadInput),
            Self::SelfContradiction => (ErrorCode::SelfContradiction, BadInput),
            Self::AlreadyExpired => (ErrorCode::AlreadyExpired, BadInput),
            Self::Newer(_) => (ErrorCode::NewerFormat, Refused),
            Self::ReasonRepeatsText => (ErrorCode::ReasonRepeatsText, BadInput),
            Self::Closed(_) => (ErrorCode::QuestionClosed, Refused),
            Self::NotAHandoff(_) => (ErrorCode::NotAHandoff, BadInput),
            Self::IgnoredEvidence(_) => (ErrorCode::IgnoredEvidence, Refused),
            Self::Overtaken => (ErrorCode::Overtaken, Environment),
            Self::Input(_) => (ErrorCode::UnreadableInput, BadInput),
            Self::At { source, .. } => source.classify(),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        AuthorityError::from(refusal).into()
    }
}

impl From<ReceiptError> for Error {
    fn from(rule: ReceiptError) -> Self {
        EpisodeError::from(rule).into()
    }
}

impl From<correction::Refusal> for Error {
    fn from(refusal: correction::Refusal) -> Self {
        ProposalError::from(refusal).into()
    }
}

impl From<EntryError> for Error {
    fn from(error: EntryError) -> Self {
        Self::Store(error.into())
    }
}

#[cfg(feature = "sync")]
impl From<holo_sync::SyncError> for Error {
    fn from(error: holo_sync::SyncError) -> Self {
        match error {
            holo_sync::SyncError::Store(error) => Self::Store(error),
            other => Self::Sync(other),
        }
    }
}

fn list(ids: &[EntryId], digits: usize) -> String {
    ids.iter().map(|id| format!("{id:.digits$}")).collect::<Vec<_>>().join(", ")
}

/// The cause alone, where the error would name the citation a second time.
fn obstacle(error: &holo_evidence::Error) -> String {
    match error {
        holo_evidence::Error::Gone { why, .. } => why.clone(),
        other => other.to_string(),
    }
}

fn describe(current: &ClaimView) -> String {
    match (current.status, &current.text) {
        (Status::Erased, _) => "the claim is erased".to_owned(),
        (Status::Retracted, _) | (_, None) => {
            format!("the claim is {} ({:.8})", current.status, current.id)
        }
        (_, Some(text)) => format!("the current version is {:.8}, {}", current.id, quote(text)),
    }
}
