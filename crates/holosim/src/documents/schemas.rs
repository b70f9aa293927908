//! The three JSON Schemas that holosim publishes, derived from our own types.
//!
//! They accept the same documents as holosim's, so they have none of the ledger's extra limits.

use holo_identity::Digest;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};

use super::idx::{Packet, Receipt};
use crate::continuity::Condition;

/// Each schema, by holosim's name for it.
pub fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        schema::<Receipt>("idx-check-receipt"),
        schema::<Packet>("idx-spine-packet"),
        schema::<Submitted>("continuity-condition"),
    ]
}

/// What one system recovered, as its answer to one fixture of the continuity benchmark.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, transform = restrict_ids)]
#[expect(dead_code, reason = "`Condition::read` checks the first three; this only describes them")]
struct Submitted {
    #[schemars(extend("const" = "holo_continuity_condition"))]
    r#type: String,
    #[schemars(range(min = 1, max = 1))]
    version: u8,
    /// The seal of the fixture.
    fixture_hash: Digest,
    #[serde(flatten)]
    condition: Condition,
}

/// No text is empty, and no list has an item twice. An edge may still join a claim to itself.
fn restrict_ids(schema: &mut Schema) {
    let restrict = |schema: &mut Schema| match schema.get("type").and_then(|kind| kind.as_str()) {
        Some("string") => drop(schema.insert("minLength".into(), 1.into())),
        Some("array") if schema.get("maxItems").is_none() => {
            schema.insert("uniqueItems".into(), true.into());
        }
        _ => {}
    };
    RecursiveTransform(restrict).transform(schema);
}

fn schema<T: JsonSchema>(name: &'static str) -> (&'static str, Schema) {
    // Rust's integer formats mean nothing to other validators, and strict ones refuse them.
    let plain = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format")));
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(plain);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("holo {name}").into());
    (name, schema)
}
