//! Parses one line of input into messages, and answers whatever in it cannot be read.

use holo_codes::ErrorCode;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::refusal::Refusal;
use crate::reply::Reply;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// What a line of input holds.
#[derive(Default)]
pub(crate) struct Line {
    pub(crate) is_batch: bool,
    pub(crate) messages: Vec<ClientJsonRpcMessage>,
    /// The answers to what could not be read.
    pub(crate) refusals: Vec<Value>,
}

impl Line {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        // A line that is not text may still have an id that can be read.
        let text = holo_text::decode_verbatim(bytes);
        let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes()).trim_ascii();
        let mut line = Self::default();
        match serde_json::from_slice::<Vec<&RawValue>>(bytes) {
            _ if bytes.is_empty() => {}
            Ok(batch) if !batch.is_empty() && bytes.len() <= MAX_REQUEST_BYTES => {
                line.is_batch = true;
                for message in batch {
                    line.add(message.get().as_bytes());
                }
            }
            _ => line.add(bytes),
        }
        line
    }

    fn add(&mut self, message: &[u8]) {
        let refusal = if message.len() > MAX_REQUEST_BYTES {
            Refusal::new(ErrorCode::TooLarge, "the request is larger than the limit of 1 MiB")
        } else {
            match serde_json::from_slice(message) {
                Ok(message) => return self.messages.push(message),
                Err(error) => Refusal::new(
                    ErrorCode::InvalidJson,
                    format!("cannot read the request: {error}"),
                ),
            }
        };
        self.refusals.extend(answer(message, refusal));
    }
}

/// The answer to a `message` that could not be read. A notification or a reply gets none.
fn answer(message: &[u8], refusal: Refusal) -> Option<Value> {
    /// The other fields are skipped, whatever their depth or escapes.
    #[derive(Default, Deserialize)]
    struct Outline {
        id: Option<RequestId>,
        method: Option<String>,
        result: Option<IgnoredAny>,
        error: Option<IgnoredAny>,
    }
    let outline = serde_json::from_slice(message).ok().filter(|_| message.starts_with(b"{"));
    let (id, error) = match outline.unwrap_or_default() {
        Outline { id: Some(id), method: Some(method), .. } if method == "tools/call" => {
            let result = ServerResult::CallToolResult(Reply::from(refusal).finish(None));
            return Some(json!(ServerJsonRpcMessage::response(result, id)));
        }
        Outline { id: None, method: Some(_), .. }
        | Outline { method: None, result: Some(_), .. }
        | Outline { method: None, error: Some(_), .. } => return None,
        _ if serde_json::from_slice::<IgnoredAny>(message).is_err() => {
            (None, ErrorData::parse_error(refusal.message, None))
        }
        Outline { id, .. } => (id, ErrorData::invalid_request(refusal.message, None)),
    };
    // JSON-RPC wants an id that could not be read given as null, and `rmcp` would leave it out.
    Some(json!({"jsonrpc": "2.0", "id": id, "error": error}))
}
