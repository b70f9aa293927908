//! The error that a route replies with, in the shape that `holo --json` gives it.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use holo_agent::chat;
use holo_codes::{ErrorClass, ErrorCode};
use serde::Serialize;
use tokio::task::JoinError;

#[derive(Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    code: ErrorCode,
    message: String,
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
        Self { status, code, message }
    }
}

impl From<holo_ledger::Error> for Failure {
    fn from(error: holo_ledger::Error) -> Self {
        Self::new(error.class(), error.code(), error.to_string())
    }
}

impl From<chat::Error> for Failure {
    fn from(error: chat::Error) -> Self {
        Self::new(error.class(), error.code(), error.to_string())
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        Self { status: rejection.status(), code: ErrorCode::Usage, message: rejection.body_text() }
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self { status: rejection.status(), code: ErrorCode::Usage, message: rejection.body_text() }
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
