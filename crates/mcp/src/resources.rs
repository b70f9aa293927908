//! The ledger's JSON Schemas, as resources.

use holo_receipts::schemas;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents};

const PREFIX: &str = "holo://schemas/";
const MIME_TYPE: &str = "application/schema+json";

pub(crate) fn list() -> Vec<Resource> {
    let resource = |name| Resource::new(format!("{PREFIX}{name}"), name).with_mime_type(MIME_TYPE);
    schemas::all().into_iter().map(|(name, _)| resource(name)).collect()
}

pub(crate) fn read(uri: &str) -> Option<ReadResourceResult> {
    let wanted = uri.strip_prefix(PREFIX)?;
    let (_, schema) = schemas::all().into_iter().find(|&(name, _)| name == wanted)?;
    let contents = ResourceContents::text(schema.to_value().to_string(), uri);
    Some(ReadResourceResult::new(vec![contents.with_mime_type(MIME_TYPE)]))
}
