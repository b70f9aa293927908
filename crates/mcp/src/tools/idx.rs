//! `idx_check`, the one tool that holosim's own server has. It needs no store.

use holo_holosim::documents::idx::{self, Packet};
use rmcp::model::{CallToolResult, JsonObject};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Caller;
use crate::arguments;
use crate::ledgers::Ledgers;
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

/// The receipt's schema is closed, so nothing is added to it or cut from it. A receipt whose status
/// is ERROR is still a successful call.
pub(super) fn run(
    schema: &JsonObject,
    _: &mut Ledgers,
    _: &Caller<'_>,
    arguments: JsonObject,
) -> CallToolResult {
    match arguments::parse(schema, arguments) {
        Ok(IdxCheck { frozen_idx, packet }) => {
            let receipt = serde_json::to_value(idx::check(&frozen_idx, &packet));
            CallToolResult::structured(receipt.expect("a receipt is a struct with string keys"))
        }
        Err(refusal) => Reply::from(refusal).finish(None),
    }
}
