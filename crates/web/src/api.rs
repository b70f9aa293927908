//! What the page can ask. Each route is a read of the ledger; `page/api.js` is the other end.

use std::sync::Arc;

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::{
    ClaimView, EntryView, Error, Filter, Focus, Gate, HandoffRef, HandoffView, Ledger, Status,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::paging::{Page, WITH_LOOKAHEAD, offset};
use crate::subject::Subject;

pub(crate) fn routes(ledger: Arc<Ledger>) -> Router {
    Router::new()
        .route("/api/health", read(|ledger, Nothing {}| ledger.health()))
        .route("/api/verify", read(|ledger, Nothing {}| ledger.verify()))
        .route("/api/claims", read(claims))
        .route("/api/search", read(search))
        .route("/api/show", read(|ledger, Named { id }| Subject::find(ledger, &id)))
        .route("/api/timeline", read(timeline))
        .route("/api/handoffs", read(handoffs))
        .route("/api/gate", read(gate))
        .with_state(ledger)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    status: Option<Status>,
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    q: String,
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paged {
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Before {
    before: Option<String>,
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    page: Page<ClaimView>,
    partial: bool,
    capped: bool,
}

#[derive(Serialize)]
struct Judged {
    gate: Option<Gate>,
    /// The claims of the gate's first changes, as they stand now.
    changed: Page<ClaimView>,
}

fn claims(ledger: &Ledger, Listing { status, page }: Listing) -> Result<Page<ClaimView>, Error> {
    let mut filter = Filter::default();
    (filter.status, filter.skip, filter.limit) = (status, offset(page), Some(WITH_LOOKAHEAD));
    ledger.list(&filter).map(Page::of)
}

fn search(ledger: &Ledger, Search { q, page }: Search) -> Result<Found, Error> {
    let found = ledger.search(&q, None, offset(page) + WITH_LOOKAHEAD)?;
    let page = Page::of(found.hits.into_iter().skip(offset(page)));
    Ok(Found { page, partial: found.partial, capped: found.capped })
}

fn timeline(ledger: &Ledger, Before { before }: Before) -> Result<Page<EntryView>, Error> {
    Ok(Page::of(ledger.replay_before(before.as_deref(), WITH_LOOKAHEAD)?.into_iter().rev()))
}

fn handoffs(ledger: &Ledger, Paged { page }: Paged) -> Result<Page<HandoffView>, Error> {
    Ok(Page::of(ledger.handoffs()?.into_iter().skip(offset(page))))
}

fn gate(ledger: &Ledger, Named { id }: Named) -> Result<Judged, Error> {
    let gate = ledger.resume_handoff(HandoffRef::Id(&id), false, &Focus::default())?.gate;
    let changed = gate.iter().flat_map(|gate| &gate.changes).map(|change| change.claim);
    Ok(Judged { changed: crate::subject::claims(ledger, changed)?, gate })
}

/// A route that parses its query, and answers off the network thread, since the ledger blocks.
fn read<Q, R>(answer: fn(&Ledger, Q) -> Result<R, Error>) -> MethodRouter<Arc<Ledger>>
where
    Q: DeserializeOwned + Send + 'static,
    R: Serialize + Send + 'static,
{
    get(move |ledger: State<Arc<Ledger>>, query: Result<Query<Q>, QueryRejection>| async move {
        let Query(query) = query?;
        let reply = tokio::task::spawn_blocking(move || answer(&ledger, query)).await??;
        Ok::<_, Failure>(Json(reply))
    })
}

/// An error, in the shape that `holo --json` gives it.
#[derive(Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    code: ErrorCode,
    message: String,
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

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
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

impl From<tokio::task::JoinError> for Failure {
    fn from(error: tokio::task::JoinError) -> Self {
        Self {
            status: StatusCode::INTERNAL_SERVER_ERROR,
            code: ErrorCode::Bug,
            message: error.to_string(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(json!({"error": self}))).into_response()
    }
}
