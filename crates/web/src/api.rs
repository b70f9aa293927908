//! The JSON routes that the page calls, from `page/api.js`. Each only reads the ledger.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use holo_ledger::{
    ClaimView, EntryView, Error, Filter, Focus, Gate, HandoffRef, HandoffView, Ledger, Status,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::paging::{Page, WITH_LOOKAHEAD, offset};
use crate::subject::Subject;

pub(crate) fn routes(ledger: Arc<Ledger>) -> Router {
    Router::new()
        .route("/api/health", read(|ledger, NoQuery {}| ledger.health()))
        .route("/api/verify", read(|ledger, NoQuery {}| ledger.verify()))
        .route("/api/claims", read(claims))
        .route("/api/search", read(search))
        .route("/api/show", read(|ledger, ById { id }| Subject::find(ledger, &id)))
        .route("/api/timeline", read(timeline))
        .route("/api/handoffs", read(handoffs))
        .route("/api/gate", read(gate))
        .with_state(ledger)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoQuery {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ById {
    id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClaimsQuery {
    status: Option<Status>,
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchQuery {
    q: String,
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PageQuery {
    #[serde(default)]
    page: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TimelineQuery {
    before: Option<String>,
}

#[derive(Serialize)]
struct SearchReply {
    #[serde(flatten)]
    page: Page<ClaimView>,
    partial: bool,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct GateReply {
    gate: Option<Gate>,
    /// The claims of the gate's first changes, as they stand now.
    changed: Page<ClaimView>,
}

fn claims(
    ledger: &Ledger,
    ClaimsQuery { status, page }: ClaimsQuery,
) -> Result<Page<ClaimView>, Error> {
    let mut filter = Filter::default();
    (filter.status, filter.skip, filter.limit) = (status, offset(page), Some(WITH_LOOKAHEAD));
    ledger.list(&filter).map(Page::of)
}

fn search(ledger: &Ledger, SearchQuery { q, page }: SearchQuery) -> Result<SearchReply, Error> {
    let found = ledger.search(&q, None, offset(page) + WITH_LOOKAHEAD)?;
    let page = Page::of(found.hits.into_iter().skip(offset(page)));
    Ok(SearchReply { page, partial: found.partial, warnings: found.warnings })
}

fn timeline(
    ledger: &Ledger,
    TimelineQuery { before }: TimelineQuery,
) -> Result<Page<EntryView>, Error> {
    Ok(Page::of(ledger.replay_before(before.as_deref(), WITH_LOOKAHEAD)?.into_iter().rev()))
}

fn handoffs(ledger: &Ledger, PageQuery { page }: PageQuery) -> Result<Page<HandoffView>, Error> {
    Ok(Page::of(ledger.handoffs()?.into_iter().skip(offset(page))))
}

fn gate(ledger: &Ledger, ById { id }: ById) -> Result<GateReply, Error> {
    let gate = ledger.resume_handoff(HandoffRef::Id(&id), false, &Focus::default())?.gate;
    let changed = gate.iter().flat_map(|gate| &gate.changes).map(|change| change.claim);
    Ok(GateReply { changed: crate::subject::claims(ledger, changed)?, gate })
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
