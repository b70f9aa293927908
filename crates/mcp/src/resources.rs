//! Offers the JSON Schemas of the ledger and of holosim's documents as MCP resources.

use rmcp::model::{ReadResourceResult, Resource, ResourceContents};
use schemars::Schema;

const PREFIX: &str = "holo://schemas/";
const MIME_TYPE: &str = "application/schema+json";

pub(crate) fn list() -> Vec<Resource> {
    let resource = |name| Resource::new(format!("{PREFIX}{name}"), name).with_mime_type(MIME_TYPE);
    schemas().map(|(name, _)| resource(name)).collect()
}

pub(crate) fn read(uri: &str) -> Option<ReadResourceResult> {
    let wanted = uri.strip_prefix(PREFIX)?;
    let (_, schema) = schemas().find(|&(name, _)| name == wanted)?;
    let contents = ResourceContents::text(schema.to_value().to_string(), uri);
    Some(ReadResourceResult::new(vec![contents.with_mime_type(MIME_TYPE)]))
}

fn schemas() -> impl Iterator<Item = (&'static str, Schema)> {
    holo_receipts::schemas::all().into_iter().chain(holo_holosim::documents::schemas())
}
