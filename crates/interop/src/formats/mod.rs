//! One reader for each foreign format. None touches a file or the ledger.

pub(crate) mod graphiti;
pub(crate) mod holosim;
pub(crate) mod langgraph;
pub(crate) mod letta;
pub(crate) mod markdown;
pub(crate) mod mcp_memory;
pub(crate) mod mem0;
