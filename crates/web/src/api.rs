//! The JSON routes that the page calls, from `page/api.js`. Each only reads the ledger.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use holo_ledger::proposal::{ProposalView, Stage};
use holo_ledger::{
    ClaimView, EntryId, EntryView, Error, Filter, Focus, Gate, HandoffRef, HandoffView, Ledger,
    QuestionView, Scope, Status,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::findings::Findings;
use crate::paging::{Page, WITH_LOOKAHEAD, offset};
use crate::review;
use crate::search::Found;
use crate::subject::Subject;

pub(crate) fn routes(ledger: Arc<Ledger>) -> Router {
    Router::new()
        .route("/api/health", read(|ledger, NoQuery {}| ledger.health()))
        .route("/api/verify", read(|ledger, NoQuery {}| ledger.verify()))
        .route("/api/head", read(head))
        .route("/api/claims", read(claims))
        .route("/api/versions", read(versions))
        .route("/api/scopes", read(|ledger, NoQuery {}| ledger.scopes()))
        .route(
            "/api/search",
            read(|ledger, SearchQuery { q, page }| Found::search(ledger, &q, page)),
        )
        .route("/api/show", read(|ledger, ById { id }| Subject::find(ledger, &id)))
        .route("/api/review", read(|ledger, NoQuery {}| review::queue(ledger)))
        .route("/api/group", read(|ledger, ById { id }| review::group(ledger, &id)))
        .route("/api/findings", read(|ledger, NoQuery {}| Findings::of(ledger)))
        .route("/api/questions", read(questions))
        .route("/api/proposals", read(proposals))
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
struct ByIds {
    /// Joined by commas.
    ids: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClaimsQuery {
    status: Option<Status>,
    scope: Option<Scope>,
    #[serde(default)]
    private: bool,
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
struct GateReply {
    gate: Option<Gate>,
    /// The claims of the gate's first changes, as they stand now.
    changed: Page<ClaimView>,
}

fn head(ledger: &Ledger, NoQuery {}: NoQuery) -> Result<Vec<EntryId>, Error> {
    Ok(ledger.store().read()?.head())
}

fn claims(ledger: &Ledger, query: ClaimsQuery) -> Result<Page<ClaimView>, Error> {
    let mut filter = Filter::default();
    (filter.status, filter.scope, filter.private) = (query.status, query.scope, query.private);
    (filter.skip, filter.limit) = (offset(query.page), Some(WITH_LOOKAHEAD));
    ledger.list(&filter).map(Page::of)
}

fn versions(ledger: &Ledger, ByIds { ids }: ByIds) -> Result<Vec<Option<ClaimView>>, Error> {
    ledger.versions(&ids.split(',').collect::<Vec<_>>())
}

/// The open ones come first.
fn questions(ledger: &Ledger, PageQuery { page }: PageQuery) -> Result<Page<QuestionView>, Error> {
    let mut questions = ledger.questions()?;
    questions.sort_by_key(|question| !question.is_open());
    Ok(Page::of(questions.into_iter().skip(offset(page))))
}

/// The open ones come first.
fn proposals(ledger: &Ledger, PageQuery { page }: PageQuery) -> Result<Page<ProposalView>, Error> {
    let mut proposals = ledger.proposals().list(None)?;
    proposals.sort_by_key(|proposal| proposal.status != Stage::Open);
    Ok(Page::of(proposals.into_iter().skip(offset(page))))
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
fn read<Q, R, E>(answer: fn(&Ledger, Q) -> Result<R, E>) -> MethodRouter<Arc<Ledger>>
where
    Q: DeserializeOwned + Send + 'static,
    R: Serialize + Send + 'static,
    E: Into<Failure> + 'static,
{
    get(move |ledger: State<Arc<Ledger>>, query: Result<Query<Q>, QueryRejection>| async move {
        let Query(query) = query?;
        let answer = move || answer(&ledger, query).map_err(Into::into);
        tokio::task::spawn_blocking(answer).await?.map(Json)
    })
}
