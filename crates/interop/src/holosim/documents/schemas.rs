//! The three JSON Schemas that holosim publishes, derived from our own types.
//!
//! They accept the same documents as holosim's, so they have none of the ledger's extra limits.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

use super::idx::{Packet, Receipt};

/// Each schema, by holosim's name for it.
pub fn schemas() -> Vec<(&'static str, Schema)> {
    vec![schema::<Receipt>("idx-check-receipt"), schema::<Packet>("idx-spine-packet")]
}

fn schema<T: JsonSchema>(name: &'static str) -> (&'static str, Schema) {
    // Rust's integer formats mean nothing to other validators, and strict ones refuse them.
    let plain = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format")));
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(plain);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("holo {name}").into());
    (name, schema)
}
