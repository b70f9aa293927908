//! The page's chat: read a conversation, take a turn in it, or forget it.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Body;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use futures_util::stream;
use holo_agent::chat::{Assistant, Conversation, Error, Event, Turn};
use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::Ledger;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::spawn_blocking;

use crate::api::Failure;

pub(crate) const ROUTE: &str = "/api/chat";

pub(crate) struct Chat {
    ledger: Arc<Ledger>,
    assistant: Option<Assistant>,
    is_stopping: AtomicBool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    conversation: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    conversation: String,
    question: String,
}

#[derive(Serialize)]
struct History {
    conversations: Vec<String>,
    model: Option<String>,
    turns: Vec<Turn>,
}

pub(crate) fn routes(chat: &Arc<Chat>) -> Router {
    Router::new().route(ROUTE, get(history).post(ask).delete(forget)).with_state(Arc::clone(chat))
}

impl Chat {
    pub(crate) fn new(ledger: Arc<Ledger>, assistant: Option<Assistant>) -> Self {
        Self { ledger, assistant, is_stopping: false.into() }
    }

    /// Cancels every turn that is under way.
    pub(crate) fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }

    /// Takes a turn, and cancels it once nobody reads `events`.
    fn answer(&self, asked: &Asked, events: &UnboundedSender<Value>) -> Result<Turn, Failure> {
        let no_model = "no model was named: run holo serve --model NAME";
        let no_model = || Failure::new(ErrorClass::BadInput, ErrorCode::NoModel, no_model.into());
        let assistant = self.assistant.as_ref().ok_or_else(no_model)?;
        let conversation = Conversation::open(&self.ledger, &asked.conversation)?;
        Ok(assistant.ask(&conversation, &asked.question, &mut |event| {
            let is_heard = match event {
                Event::Idle => !events.is_closed(),
                Event::Waiting => events.send(json!({"waiting": true})).is_ok(),
                Event::Text(text) => events.send(json!({"text": text})).is_ok(),
                Event::Step(step) => events.send(json!({"step": step})).is_ok(),
            };
            if is_heard && !self.is_stopping.load(Ordering::Relaxed) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?)
    }
}

async fn history(
    State(chat): State<Arc<Chat>>,
    named: Result<Query<Named>, QueryRejection>,
) -> Result<Json<History>, Failure> {
    let Query(Named { conversation }) = named?;
    spawn_blocking(move || {
        Ok(Json(History {
            conversations: Conversation::names(&chat.ledger)?,
            model: chat.assistant.as_ref().map(|assistant| assistant.name().into()),
            turns: Conversation::open(&chat.ledger, &conversation)?.turns()?,
        }))
    })
    .await?
}

/// Replies with one JSON object to a line. The last has `turn` or `error`.
async fn ask(
    State(chat): State<Arc<Chat>>,
    asked: Result<Json<Asked>, JsonRejection>,
) -> Result<impl IntoResponse, Failure> {
    let Json(asked) = asked?;
    // The limits on a turn bound what can queue here.
    let (events, mut queue) = unbounded_channel();
    spawn_blocking(move || {
        let last = chat.answer(&asked, &events);
        events.send(last.map_or_else(|error| json!({"error": error}), |turn| json!({"turn": turn})))
    });
    let line = |event: Value| Ok::<_, Infallible>(format!("{event}\n"));
    let lines = stream::poll_fn(move |task| queue.poll_recv(task).map(|event| event.map(line)));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

async fn forget(
    State(chat): State<Arc<Chat>>,
    named: Result<Query<Named>, QueryRejection>,
) -> Result<Json<Value>, Failure> {
    let Query(Named { conversation }) = named?;
    let forgotten =
        spawn_blocking(move || Conversation::open(&chat.ledger, &conversation)?.forget());
    Ok(Json(json!({"forgotten": forgotten.await??})))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.class(), error.code(), error.to_string())
    }
}
