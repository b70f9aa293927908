//! What differs between Ollama's API and the OpenAI-compatible one, and what they share.

use serde_json::{Value, json};

use crate::call::Call;
use crate::http::Http;
use crate::{Chat, Error, Sampling};

/// What differs between the APIs. A request is a route below the endpoint, and a body.
pub(crate) trait Dialect {
    fn chat(&self, http: &Http, chat: &Chat, sampling: Sampling) -> (&'static str, Value);
    /// Takes in one line of a streamed reply.
    fn read(&self, http: &Http, line: &str, call: &mut Call) -> Result<(), Error>;
    fn embed(&self, http: &Http, texts: &[&str]) -> (&'static str, Value);
    fn vectors(&self, body: &str) -> Result<Vec<Vec<f32>>, Error>;
}

/// `object` without its null members, which some servers refuse.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// The declarations of a chat's tools, if it has any.
pub(crate) fn tools(chat: &Chat) -> Option<Vec<Value>> {
    let declare = |tool| json!({"type": "function", "function": tool});
    (!chat.tools.is_empty()).then(|| chat.tools.iter().map(declare).collect())
}
