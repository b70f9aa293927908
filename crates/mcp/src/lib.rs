//! holo-mcp.
