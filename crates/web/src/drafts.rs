//! The routes that take a draft. One applies it, exactly as `holo apply` does, and is the only route
//! that can write to the ledger. The other says what applying it would come to.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::StringRejection;
use axum::http::StatusCode;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use holo_agent::chat::{Draft, DraftError};
use holo_codes::ErrorCode;
use holo_ledger::Ledger;
use serde::Serialize;
use tokio::task::spawn_blocking;

use crate::failure::Failure;
use crate::guard::{APPLY_ROUTE, REHEARSE_ROUTE};

#[derive(Serialize)]
struct Rehearsed {
    warnings: Vec<String>,
}

pub(crate) fn routes(ledger: Arc<Ledger>, is_editing: bool) -> Router {
    let apply = if is_editing { taking(Draft::apply) } else { post(async || read_only()) };
    let rehearse = taking(|draft, ledger| Ok(Rehearsed { warnings: draft.rehearse(ledger)? }));
    Router::new().route(APPLY_ROUTE, apply).route(REHEARSE_ROUTE, rehearse).with_state(ledger)
}

/// A route that parses a draft, and acts on it off the network thread.
fn taking<R>(act: fn(&Draft, &Ledger) -> Result<R, DraftError>) -> MethodRouter<Arc<Ledger>>
where
    R: Serialize + Send + 'static,
{
    post(move |ledger: State<Arc<Ledger>>, body: Result<String, StringRejection>| async move {
        let draft = Draft::parse(&body?)?;
        Ok::<_, Failure>(Json(spawn_blocking(move || act(&draft, &ledger)).await??))
    })
}

fn read_only() -> Failure {
    let message = "this page only reads: run holo serve --edit";
    Failure::with_status(StatusCode::METHOD_NOT_ALLOWED, ErrorCode::ReadOnly, message.into())
}
