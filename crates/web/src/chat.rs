//! The routes of the page's chat: read a conversation, take a turn in it, or forget it.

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
use holo_agent::chat::{Assistant, Conversation, Event, Step, Turn};
use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::Ledger;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::spawn_blocking;

use crate::failure::Failure;
use crate::guard::CHAT_ROUTE;

pub(crate) struct Chat {
    ledger: Arc<Ledger>,
    assistant: Option<Assistant>,
    is_stopping: AtomicBool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConversationQuery {
    conversation: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    conversation: String,
    question: String,
}

#[derive(Serialize)]
struct History {
    conversations: Vec<String>,
    model: Option<String>,
    turns: Vec<Turn>,
    /// Why the turns cannot be read. The other conversations can, and this one can be forgotten.
    #[serde(skip_serializing_if = "Option::is_none")]
    unreadable: Option<Failure>,
}

/// One line of the reply to a question. The last is a `Turn` or an `Error`.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Line<'a> {
    Waiting(bool),
    Text(&'a str),
    Step(&'a Step),
    Turn(&'a Turn),
    Error(&'a Failure),
}

#[derive(Serialize)]
struct Forgotten {
    forgotten: bool,
}

pub(crate) fn routes(chat: &Arc<Chat>) -> Router {
    Router::new()
        .route(CHAT_ROUTE, get(history).post(ask).delete(forget))
        .with_state(Arc::clone(chat))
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
    fn answer(
        &self,
        request: &Question,
        events: &UnboundedSender<String>,
    ) -> Result<Turn, Failure> {
        let no_model = "no model was named: run holo serve --model NAME";
        let no_model = || Failure::new(ErrorClass::BadInput, ErrorCode::NoModel, no_model.into());
        let assistant = self.assistant.as_ref().ok_or_else(no_model)?;
        let conversation = Conversation::open(&self.ledger, &request.conversation)?;
        Ok(assistant.ask(&conversation, &request.question, &mut |event| {
            let is_connected = match event {
                Event::Idle => !events.is_closed(),
                Event::Waiting => Line::Waiting(true).send(events),
                Event::Text(text) => Line::Text(text).send(events),
                Event::Step(step) => Line::Step(step).send(events),
            };
            if is_connected && !self.is_stopping.load(Ordering::Relaxed) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?)
    }
}

impl Line<'_> {
    /// Returns whether the page is still reading.
    fn send(&self, events: &UnboundedSender<String>) -> bool {
        serde_json::to_string(self).is_ok_and(|json| events.send(json + "\n").is_ok())
    }
}

async fn history(
    State(chat): State<Arc<Chat>>,
    query: Result<Query<ConversationQuery>, QueryRejection>,
) -> Result<Json<History>, Failure> {
    let Query(ConversationQuery { conversation }) = query?;
    spawn_blocking(move || {
        let turns = Conversation::open(&chat.ledger, &conversation).and_then(|open| open.turns());
        let (turns, unreadable) = match turns {
            Ok(turns) => (turns, None),
            Err(error) => (Vec::new(), Some(error.into())),
        };
        Ok(Json(History {
            conversations: Conversation::names(&chat.ledger)?,
            model: chat.assistant.as_ref().map(|assistant| assistant.name().into()),
            turns,
            unreadable,
        }))
    })
    .await?
}

/// Replies with one JSON object to a line.
async fn ask(
    State(chat): State<Arc<Chat>>,
    request: Result<Json<Question>, JsonRejection>,
) -> Result<impl IntoResponse, Failure> {
    let Json(request) = request?;
    // The limits on a turn bound what can queue here.
    let (events, mut queue) = unbounded_channel();
    spawn_blocking(move || {
        let last = chat.answer(&request, &events);
        last.as_ref().map_or_else(Line::Error, Line::Turn).send(&events)
    });
    let lines = stream::poll_fn(move |task| {
        queue.poll_recv(task).map(|line| line.map(Ok::<_, Infallible>))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

async fn forget(
    State(chat): State<Arc<Chat>>,
    query: Result<Query<ConversationQuery>, QueryRejection>,
) -> Result<Json<Forgotten>, Failure> {
    let Query(ConversationQuery { conversation }) = query?;
    let forgotten =
        spawn_blocking(move || Conversation::open(&chat.ledger, &conversation)?.forget());
    Ok(Json(Forgotten { forgotten: forgotten.await?? }))
}
