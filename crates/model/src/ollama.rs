//! Ollama's own API: one JSON object to a line.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::Call;
use crate::dialect::{Dialect, tools, without_nulls};
use crate::http::Http;
use crate::{Chat, Error, Message, Sampling, ToolCall, Usage};

pub(crate) struct Ollama;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    message: Said,
    done: bool,
    done_reason: String,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    content: String,
    tool_calls: Option<Vec<Asked>>,
}

#[derive(Deserialize)]
struct Asked {
    #[serde(default)]
    id: String,
    function: Function,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: String,
    arguments: Value,
}

impl Dialect for Ollama {
    fn chat(&self, http: &Http, chat: &Chat, sampling: Sampling) -> (&'static str, Value) {
        let body = json!({
            "model": http.model,
            "messages": chat.messages.iter().map(message).collect::<Vec<_>>(),
            "tools": tools(chat),
            "stream": true,
            // Otherwise it silently drops the start of a prompt, before or during the reply.
            "truncate": false,
            "shift": false,
            "options": without_nulls(json!({
                "seed": sampling.seed,
                "temperature": sampling.temperature,
                "num_predict": sampling.max_tokens,
                "num_ctx": sampling.context,
            })),
        });
        ("/api/chat", without_nulls(body))
    }

    fn read(&self, http: &Http, line: &str, call: &mut Call) -> Result<(), Error> {
        let chunk: Chunk = serde_json::from_str(line)?;
        if let Some(error) = chunk.error {
            return Err(http.refusal(500, &error));
        }
        call.say(&chunk.message.content)?;
        for Asked { id, function } in chunk.message.tool_calls.into_iter().flatten() {
            let arguments = ToolCall::written(function.arguments);
            call.call(None, ToolCall { arguments, id, name: function.name })?;
        }
        if chunk.done {
            let counts = chunk.prompt_eval_count.zip(chunk.eval_count);
            call.cost(
                counts.map(|(read, wrote)| Usage { prompt_tokens: read, reply_tokens: wrote }),
            );
            call.stop(&chunk.done_reason);
        }
        Ok(())
    }

    fn embed(&self, http: &Http, texts: &[&str]) -> (&'static str, Value) {
        let options = without_nulls(json!({"num_ctx": http.settings.sampling.context}));
        let body =
            json!({"model": http.model, "input": texts, "truncate": false, "options": options});
        ("/api/embed", body)
    }

    fn vectors(&self, body: &str) -> Result<Vec<Vec<f32>>, Error> {
        #[derive(Deserialize)]
        struct Answer {
            embeddings: Vec<Vec<f32>>,
        }
        Ok(serde_json::from_str::<Answer>(body)?.embeddings)
    }
}

fn message(message: &Message) -> Value {
    let mut sent = json!({"role": message.role(), "content": message.text()});
    match message {
        Message::Assistant { calls, .. } if !calls.is_empty() => {
            let asked = |call: &ToolCall| {
                let function = json!({"name": call.name, "arguments": call.object()});
                json!({"id": call.id, "function": function})
            };
            sent["tool_calls"] = calls.iter().map(asked).collect();
        }
        Message::Tool { call, name, .. } => {
            sent["tool_call_id"] = json!(call);
            sent["tool_name"] = json!(name);
        }
        _ => {}
    }
    sent
}
