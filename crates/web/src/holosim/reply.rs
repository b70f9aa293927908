//! JSON replies, laid out as holosim's server writes them.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use holo_holosim::json::{Escape, Value};

pub(super) fn ok(body: impl Into<Value>) -> Response {
    document(StatusCode::OK, body)
}

pub(super) fn document(status: StatusCode, body: impl Into<Value>) -> Response {
    let json = body.into().spaced(Escape::Ascii);
    (status, [(CONTENT_TYPE, "application/json")], json).into_response()
}
