//! The error that every command returns, and how a ledger error becomes one.

use std::io;
use std::path::Path;

use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::proposal::{ProposalError, ProposalView, Stage};
use holo_ledger::review::ReviewError;
use holo_ledger::{ClaimView, Error};
use holo_text::plain;
use serde::Serialize;

use super::hints::{READ_ONLY_HINT, authority_hint, default_hint};
use crate::render::{RED, hint};

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
    hint: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    near: Box<[String]>,
    /// What a guarded write became.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    proposals: Box<[ProposalView]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<Box<ClaimView>>,
    #[serde(skip)]
    pub(crate) class: ErrorClass,
}

impl Failure {
    pub(crate) fn bad_input(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::classified((code, ErrorClass::BadInput), message)
    }

    pub(crate) fn refused(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::classified((code, ErrorClass::Refused), message)
    }

    pub(crate) fn environment(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::classified((code, ErrorClass::Environment), message)
    }

    pub(crate) fn classified(
        (code, class): (ErrorCode, ErrorClass),
        message: impl Into<String>,
    ) -> Self {
        Self {
            code,
            message: message.into(),
            hint: default_hint(code).to_owned(),
            near: Box::default(),
            proposals: Box::default(),
            current: None,
            class,
        }
    }

    /// The command line asks for something that makes no sense.
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::bad_input(ErrorCode::Usage, message)
    }

    /// A path that the user named cannot be read.
    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        let message = format!("cannot read {}: {error}", path.display());
        Self::bad_input(ErrorCode::UnreadableInput, message)
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::environment(ErrorCode::Io, format!("cannot write {}: {error}", path.display()))
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub(crate) fn text(&self) -> String {
        format!("{RED}error:{RED:#} {}\n{}", plain::line(&self.message), hint(&self.hint))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut failure = Self::classified((error.code(), error.class()), error.to_string());
        failure.near = error.near().into();
        failure.proposals = error.proposals().into();
        failure.current = error.current().cloned().map(Box::new);
        match error.cause() {
            _ if failure.code == ErrorCode::AmbiguousCitation => {
                failure.hint = "name one in full".into();
            }
            _ if !failure.near.is_empty() => {
                failure.hint = format!("did you mean {}?", failure.near.join(" or "));
            }
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                failure.hint = format!(
                    "its correction is pending: change it in a checkout that has the change; \
                     if that was given up, `holo correct {:.8}` back to this text",
                    current.id
                );
            }
            Error::NotCurrent { current, .. } if current.status.is_live() => {
                failure.hint = format!(
                    "read the current version; if you still mean this, name {:.8}",
                    current.id
                );
            }
            Error::Input(error) if error.kind() == io::ErrorKind::InvalidData => {
                failure.hint = "save it as UTF-8 text".into();
            }
            Error::Store(holo_store::Error::Io(error))
                if matches!(
                    error.source.kind(),
                    io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied
                ) =>
            {
                failure.hint = READ_ONLY_HINT.into();
            }
            Error::Conflicted { others, .. } => {
                let flags: Vec<_> = others.iter().map(|id| format!("--also {id:.8}")).collect();
                failure.hint =
                    format!("read each side with `holo show`, then add `{}`", flags.join(" "));
            }
            Error::Proposal(ProposalError::Proposed { proposals, .. }) => {
                let open = proposals.iter().filter(|proposal| proposal.status == Stage::Open);
                let ids: Vec<_> = open.map(|proposal| format!("{:.8}", proposal.id)).collect();
                if !ids.is_empty() {
                    failure.hint =
                        format!("a person can run `holo proposal approve {}`", ids.join(" "));
                }
            }
            Error::Review(ReviewError::NoText | ReviewError::Unused) => {
                failure.hint = "answer `correct --text TEXT`".into();
            }
            Error::Review(ReviewError::SeveralClaims(_)) => {
                failure.hint = "give a claim's id in place of the group's key".into();
            }
            Error::Authority(_) if let Some(hint) = authority_hint(failure.code) => {
                failure.hint = hint.into();
            }
            _ => {}
        }
        failure
    }
}

impl From<holo_evidence::Error> for Failure {
    fn from(error: holo_evidence::Error) -> Self {
        Error::from(error).into()
    }
}
