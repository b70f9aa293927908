//! Encoding a scripted step as an HTTP response of each API.

use serde_json::{Value, json};

use super::{Request, Step, TOO_LONG, embedding, words};
use crate::ToolCall;

/// The answer to a request for embeddings, if this is one.
pub(super) fn embeddings(request: &Request) -> Option<Step> {
    let texts = request.body["input"].as_array()?.iter().filter_map(Value::as_str);
    let vectors: Vec<_> = texts.map(embedding).collect();
    let body = if is_ollama(request) {
        json!({"embeddings": vectors})
    } else {
        // Their order is not promised.
        let items = vectors.iter().enumerate().rev();
        let items = items.map(|(index, vector)| json!({"index": index, "embedding": vector}));
        json!({"data": items.collect::<Value>()})
    };
    Some(Step::Raw(200, body.to_string()))
}

/// The status and the body.
pub(super) fn answer(request: &Request, step: &Step) -> (u16, String) {
    let refuse = |status, message: &str| {
        let error = if is_ollama(request) { json!(message) } else { json!({"message": message}) };
        (status, json!({"error": error}).to_string())
    };
    let (calls, ending) = match step {
        Step::UnknownModel => {
            return refuse(404, &format!("model {} not found", request.body["model"]));
        }
        Step::PromptTooLong => return refuse(400, TOO_LONG),
        Step::Raw(status, body) => return (*status, body.clone()),
        Step::Say(_) => (&[][..], Some("stop")),
        Step::Call(calls) => (&calls[..], Some("stop")),
        Step::CutOff(_) => (&[][..], Some("length")),
        Step::Drop(_) | Step::Hang(_) => (&[][..], None),
    };
    let stream = if is_ollama(request) { ollama } else { openai };
    let read = request.prompt().split_whitespace().count();
    (200, stream(&words(step).collect::<Vec<_>>(), calls, ending, read))
}

fn is_ollama(request: &Request) -> bool {
    request.path.contains("/api/")
}

fn ollama(words: &[&str], calls: &[ToolCall], stop: Option<&str>, read: usize) -> String {
    let said = words.iter().map(|word| json!({"message": {"content": word}, "done": false}));
    let asked = calls.iter().map(|call| {
        let arguments = serde_json::from_str(&call.arguments).unwrap_or(json!(call.arguments));
        let call = json!({"id": call.id, "function": {"name": call.name, "arguments": arguments}});
        json!({"message": {"content": "", "tool_calls": [call]}, "done": false})
    });
    let end = stop.map(|stop| {
        json!({"done": true, "done_reason": stop, "prompt_eval_count": read, "eval_count": words.len()})
    });
    said.chain(asked).chain(end).map(|line| line.to_string() + "\n").collect()
}

fn openai(words: &[&str], calls: &[ToolCall], stop: Option<&str>, read: usize) -> String {
    let mut deltas: Vec<_> = words.iter().map(|word| json!({"content": word})).collect();
    for (index, call) in calls.iter().enumerate() {
        let first = json!({"index": index, "id": call.id, "function": {"name": call.name}});
        let rest = call.arguments.split_inclusive(':');
        let rest = rest.map(|piece| json!({"index": index, "function": {"arguments": piece}}));
        deltas.extend([first].into_iter().chain(rest).map(|piece| json!({"tool_calls": [piece]})));
    }
    let mut events: Vec<_> =
        deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]}).to_string()).collect();
    if let Some(stop) = stop {
        let usage = json!({"prompt_tokens": read, "completion_tokens": words.len()});
        events.push(json!({"choices": [{"delta": {}, "finish_reason": stop}]}).to_string());
        events.extend([json!({"choices": [], "usage": usage}).to_string(), "[DONE]".into()]);
    }
    events.iter().flat_map(|event| ["data: ", event, "\n\n"]).collect()
}
