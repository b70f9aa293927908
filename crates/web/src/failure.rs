//! The error that a route replies with, in the shape that `holo --json` gives it.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection, StringRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use holo_agent::chat;
use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::proposal::ProposalView;
use serde::Serialize;
use tokio::task::JoinError;

#[derive(Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    code: ErrorCode,
    message: String,
    /// What may have been meant by a citation that does not resolve.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    near: Vec<String>,
    /// What a guarded write became.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    proposals: Vec<ProposalView>,
}

#[derive(Serialize)]
struct ErrorReply {
    error: Failure,
}

impl Failure {
    pub(crate) fn new(class: ErrorClass, code: ErrorCode, message: String) -> Self {
        let status = match class {
            ErrorClass::Refused => StatusCode::CONFLICT,
            ErrorClass::BadInput => StatusCode::BAD_REQUEST,
            ErrorClass::Environment => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::with_status(status, code, message)
    }

    pub(crate) fn with_status(status: StatusCode, code: ErrorCode, message: String) -> Self {
        Self { status, code, message, near: Vec::new(), proposals: Vec::new() }
    }
}

impl From<holo_ledger::Error> for Failure {
    fn from(error: holo_ledger::Error) -> Self {
        let (near, proposals) = (error.near().into(), error.proposals().into());
        Self { near, proposals, ..Self::new(error.class(), error.code(), error.to_string()) }
    }
}

impl From<holo_notes::Error> for Failure {
    fn from(error: holo_notes::Error) -> Self {
        Self::new(ErrorClass::Environment, ErrorCode::UnreadableInput, error.to_string())
    }
}

impl From<chat::DraftError> for Failure {
    fn from(error: chat::DraftError) -> Self {
        match error {
            chat::DraftError::Ledger(error) => error.into(),
            other => Self::new(other.class(), other.code(), other.to_string()),
        }
    }
}

impl From<chat::Error> for Failure {
    fn from(error: chat::Error) -> Self {
        Self::new(error.class(), error.code(), error.to_string())
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        Self::with_status(rejection.status(), ErrorCode::Usage, rejection.body_text())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::with_status(rejection.status(), ErrorCode::Usage, rejection.body_text())
    }
}

impl From<StringRejection> for Failure {
    fn from(rejection: StringRejection) -> Self {
        Self::with_status(rejection.status(), ErrorCode::Usage, rejection.body_text())
    }
}

impl From<JoinError> for Failure {
    fn from(error: JoinError) -> Self {
        Self::new(ErrorClass::Environment, ErrorCode::Bug, error.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(ErrorReply { error: self })).into_response()
    }
}
