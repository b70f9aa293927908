//! holosim's one tool. It needs no store.

use holo_holosim::documents::idx;
use holo_holosim::documents::idx::Packet;
use rmcp::model::{CallToolResult, JsonObject};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arguments;
use crate::reply::Reply;

/// Check that a packet of named texts is exactly what a frozen IDX (a holosim list of their
/// hashes) admits. The status is PASS, ABORT with the first difference, or ERROR for bad input.
/// It neither reads nor writes the memory.
#[derive(Deserialize, JsonSchema)]
pub(super) struct IdxCheck {
    /// The text of the IDX, not its path.
    frozen_idx: String,
    /// The texts to check.
    #[schemars(with = "Packet")]
    packet: Value,
}

/// The receipt's schema is closed, so nothing is added to it or cut from it. ERROR is an answer.
pub(super) fn run(schema: &JsonObject, arguments: JsonObject) -> CallToolResult {
    match arguments::parse(schema, arguments) {
        Ok(IdxCheck { frozen_idx, packet }) => {
            CallToolResult::structured(json!(idx::check(&frozen_idx, &packet)))
        }
        Err(refusal) => Reply::from(refusal).finish(None),
    }
}
