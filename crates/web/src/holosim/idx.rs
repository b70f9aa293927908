//! `POST /api/idx-check`. It reads nothing but its request, so both servers have it.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::post;
use holo_holosim::documents::idx;
use holo_holosim::json::{self, Object, Value};
use serde::Deserialize;

use super::reply::document;
use crate::guard::IDX_CHECK_ROUTE;

/// holosim's own limit.
const MAX_REQUEST_BYTES: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    frozen_idx: String,
    packet: Object,
}

pub(crate) fn routes() -> Router {
    Router::new().route(IDX_CHECK_ROUTE, post(answer))
}

async fn answer(headers: HeaderMap, body: Body) -> Response {
    let receipt = receipt(&headers, body).await.unwrap_or_else(|error| {
        Object::new()
            .with("status", "ERROR")
            .with("code", "IDX_REQUEST_INVALID")
            .with("fused", false)
            .with("error", error)
    });
    let is_error = receipt.get("status").and_then(Value::as_str) == Some("ERROR");
    document(if is_error { StatusCode::BAD_REQUEST } else { StatusCode::OK }, receipt.disclaimed())
}

async fn receipt(headers: &HeaderMap, body: Body) -> Result<Object, String> {
    let bytes = to_bytes(body, MAX_REQUEST_BYTES).await;
    let bytes = bytes.map_err(|_| format!("the body is cut, or over {MAX_REQUEST_BYTES} bytes"))?;
    let media_type =
        headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json")) {
        return Err("the body must be application/json".to_owned());
    }
    let text = holo_text::decode(&bytes).map_err(|_| "the body is not UTF-8")?;
    check(&text).map_err(|error| error.to_string())
}

fn check(request: &str) -> Result<Object, json::Error> {
    let Request { frozen_idx, packet } = json::from_value(&json::parse(request)?)?;
    json::from_value(&json::to_value(&idx::check(&frozen_idx, &packet))?)
}
