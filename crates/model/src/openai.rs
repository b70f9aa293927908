//! The OpenAI-compatible API: server-sent events, with tool calls in pieces.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::Call;
use crate::dialect::{Dialect, tools, without_nulls};
use crate::http::Http;
use crate::{Chat, Error, Message, Sampling, ToolCall, Usage};

pub(crate) struct OpenAi;

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Value>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    /// A server that cannot stream sends the whole `message`.
    #[serde(alias = "message")]
    delta: Option<Delta>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    tool_calls: Option<Vec<Piece>>,
}

#[derive(Deserialize)]
struct Piece {
    index: Option<usize>,
    id: Option<String>,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: Option<String>,
    arguments: Value,
}

impl Dialect for OpenAi {
    fn chat(&self, http: &Http, chat: &Chat, sampling: Sampling) -> (&'static str, Value) {
        // Its newer models refuse the older name, which is the only one that many others know.
        let is_openai = http.endpoint.to_string().starts_with("https://api.openai.com");
        let cap = if is_openai { "max_completion_tokens" } else { "max_tokens" };
        let body = json!({
            "model": http.model,
            "messages": chat.messages.iter().map(message).collect::<Vec<_>>(),
            "tools": tools(chat),
            "stream": true,
            "stream_options": {"include_usage": true},
            "seed": sampling.seed,
            "temperature": sampling.temperature,
            cap: sampling.max_tokens,
        });
        (route(http, "/v1/chat/completions"), without_nulls(body))
    }

    fn read(&self, http: &Http, line: &str, call: &mut Call) -> Result<(), Error> {
        if [":", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field)) {
            return Ok(());
        }
        let data = line.strip_prefix("data:").unwrap_or(line).trim_start();
        if data == "[DONE]" {
            call.stop("stop");
            return Ok(());
        }
        let chunk: Chunk = serde_json::from_str(data)?;
        if let Some(error) = chunk.error {
            return Err(http.refusal(500, &error));
        }
        call.cost(chunk.usage.and_then(|usage| Usage::deserialize(usage).ok()));
        let Some(choice) = chunk.choices.into_iter().flatten().next() else { return Ok(()) };
        let delta = choice.delta.unwrap_or_default();
        call.say(&delta.content.unwrap_or_default())?;
        for Piece { index, id, function } in delta.tool_calls.into_iter().flatten() {
            let Function { name, arguments } = function.unwrap_or_default();
            let (id, name) = (id.unwrap_or_default(), name.unwrap_or_default());
            call.call(index, ToolCall { arguments: ToolCall::written(arguments), id, name })?;
        }
        if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
            call.stop(&reason);
        }
        Ok(())
    }

    fn embed(&self, http: &Http, texts: &[&str]) -> (&'static str, Value) {
        (route(http, "/v1/embeddings"), json!({"model": http.model, "input": texts}))
    }

    fn vectors(&self, body: &str) -> Result<Vec<Vec<f32>>, Error> {
        #[derive(Deserialize)]
        struct Answer {
            data: Vec<Item>,
        }
        #[derive(Deserialize)]
        struct Item {
            #[serde(default)]
            index: usize,
            embedding: Vec<f32>,
        }
        let mut items = serde_json::from_str::<Answer>(body)?.data;
        items.sort_by_key(|item| item.index);
        Ok(items.into_iter().map(|item| item.embedding).collect())
    }
}

/// An endpoint with a path has said where the API is; a bare host has it under `/v1`.
fn route(http: &Http, usual: &'static str) -> &'static str {
    if http.endpoint.last_segment().is_empty() { usual } else { usual.trim_start_matches("/v1") }
}

fn message(message: &Message) -> Value {
    let mut sent = json!({"role": message.role(), "content": message.text()});
    match message {
        Message::Assistant { calls, .. } if !calls.is_empty() => {
            let asked = |call: &ToolCall| {
                let function = json!({"name": call.name, "arguments": call.object().to_string()});
                json!({"id": call.id, "type": "function", "function": function})
            };
            sent["tool_calls"] = calls.iter().map(asked).collect();
        }
        Message::Tool { call, .. } => sent["tool_call_id"] = json!(call),
        _ => {}
    }
    sent
}
