//! Turns each crate's error into a Python exception, with its code and a hint.

use std::fmt::Display;

use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, Error};
use holo_text::plain::line;
use pyo3::prelude::*;
use serde::Serialize;

use crate::hints::hint_for;

pub(crate) struct Failure(Box<Details>);

/// The `error` of the command's JSON.
#[derive(Serialize)]
struct Details {
    #[serde(skip)]
    class: ErrorClass,
    code: ErrorCode,
    message: String,
    hint: String,
    near: Vec<String>,
    current: Option<ClaimView>,
    proposals: Vec<ProposalView>,
}

impl Failure {
    pub(crate) fn new((code, class): (ErrorCode, ErrorClass), message: impl Display) -> Self {
        Self(Box::new(Details {
            class,
            code,
            message: line(&message.to_string()),
            hint: hint_for(code).to_owned(),
            near: Vec::new(),
            current: None,
            proposals: Vec::new(),
        }))
    }

    pub(crate) fn bad_input(code: ErrorCode, message: impl Display) -> Self {
        Self::new((code, ErrorClass::BadInput), message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::bad_input(ErrorCode::Usage, message)
    }

    pub(crate) fn refused(code: ErrorCode, message: impl Display) -> Self {
        Self::new((code, ErrorClass::Refused), message)
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
        self
    }

    pub(crate) fn into_exception(self, py: Python<'_>) -> PyErr {
        let class = match self.0.class {
            ErrorClass::Refused => "RefusedError",
            ErrorClass::BadInput => "InputError",
            ErrorClass::Environment => "EnvironmentFailure",
        };
        let exception = || {
            let class = py.import("holo_invariant.errors")?.getattr(class)?;
            class.call_method1("_from_json", (pythonize::pythonize(py, &self.0)?,))
        };
        exception().map_or_else(|bug| bug, PyErr::from_value)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut failure = Self::new((error.code(), error.class()), &error);
        failure.0.near = error.near().into();
        failure.0.current = error.current().cloned();
        failure.0.proposals = error.proposals().into();
        match error.cause() {
            _ if !error.near().is_empty() => {
                failure.with_hint(format!("did you mean {}?", error.near().join(" or ")))
            }
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                failure.with_hint(hint_for(ErrorCode::Pending))
            }
            Error::NotCurrent { current, .. } if current.status.is_live() => failure
                .with_hint("read the exception's `current`; if you still mean this, pass that"),
            _ => failure,
        }
    }
}

impl From<holo_host::Error> for Failure {
    fn from(error: holo_host::Error) -> Self {
        match error {
            holo_host::Error::Ledger(error) => error.into(),
            holo_host::Error::Url(_) => Self::new(error.classify(), error),
            holo_host::Error::NoHome => {
                Self::new(error.classify(), error).with_hint("set HOLO_DATA_DIR")
            }
        }
    }
}

impl From<holo_notes::Error> for Failure {
    fn from(error: holo_notes::Error) -> Self {
        use holo_notes::Error::{Edited, NotText, TooLarge, Workspace, Write};
        match error {
            Workspace(holo_evidence::Error::NotFound { .. }) | NotText(_) | TooLarge(_) => {
                Self::bad_input(ErrorCode::UnreadableInput, error)
            }
            Workspace(error) => Error::from(error).into(),
            Edited(_) => Self::refused(ErrorCode::Edited, error).with_hint("check it again"),
            Write(..) => Self::new((ErrorCode::Io, ErrorClass::Environment), error),
        }
    }
}

impl From<holo_holosim::chain::Error> for Failure {
    fn from(error: holo_holosim::chain::Error) -> Self {
        Self::new(error.classify(), error)
    }
}
