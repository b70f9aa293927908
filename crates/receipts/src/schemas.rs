//! The published JSON Schemas: derived from the types, plus the rules that a derive cannot see.
//!
//! A schema describes one value. Hashes, links and canonical form are `holo-chain`'s to check.

use holo_chain::{EntryId, Header, VERSION};
use holo_identity::MAX_INTEGER;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, schema_for};
use serde_json::{Map, Value, json};

use crate::{Kind, receipt};

// Validators treat `format` as a comment unless told otherwise, so the shape is spelled out too.
const RFC_3339: &str = concat!(
    "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}",
    r"(\.[0-9]{1,9})?(Z|[+-][0-9]{2}:[0-9]{2})$"
);

/// Every schema by name: `entry` for a ledger line, each kind's name for its body, and each
/// receipt's `type`.
pub fn all() -> Vec<(&'static str, Schema)> {
    let bodies = Kind::ALL.iter().map(|&kind| (kind.name(), body(kind)));
    let receipts = receipt::Kind::ALL.iter().map(|&kind| (kind.name(), receipt(kind)));
    let mut schemas: Vec<_> =
        std::iter::once(("entry", entry())).chain(bodies).chain(receipts).collect();
    for (_, schema) in &mut schemas {
        tighten(schema);
    }
    schemas
}

/// Adds to a derived schema the limits on names, integers and times that readers apply.
pub fn tighten(schema: &mut Schema) {
    restrict_names(schema);
    RecursiveTransform(bound_integer).transform(schema);
    RecursiveTransform(spell_out_times).transform(schema);
}

/// One line of the ledger.
#[derive(JsonSchema)]
#[schemars(title = "holo entry", deny_unknown_fields)]
#[expect(dead_code, reason = "holo-chain reads lines as bytes; this only describes them")]
struct Line {
    /// What the entry says, in the schema named by `header.kind`; `null` once erased or lost.
    body: Option<Map<String, Value>>,
    /// The part that the id covers.
    header: Header,
    /// The entry's identity.
    id: EntryId,
}

fn entry() -> Schema {
    let mut schema = schema_for!(Line);
    require_every_field(&mut schema);
    if let Some(header) = part(&mut schema, "/$defs/Header") {
        require_every_field(header);
        extend(header, "/properties/seen", json!({"uniqueItems": true}));
        extend(header, "/properties/seq", json!({"minimum": 1}));
        extend(header, "/properties/v", json!({"minimum": 1}));
        let rules = json!([{
            "description": "Only a first entry has no prev.",
            "if": {"properties": {"seq": {"const": 1}}},
            "then": {"properties": {"prev": {"type": "null"}}},
            "else": {"properties": {"prev": {"type": "string"}}},
        }, {
            "description": "Only a later version may add fields.",
            "if": {"properties": {"v": {"maximum": VERSION}}},
            "then": {"propertyNames": {"enum": header.get("required")}},
        }]);
        header.insert("allOf".into(), rules);
    }
    schema
}

fn body(kind: Kind) -> Schema {
    let mut schema = kind.body_schema();
    schema.insert("title".into(), format!("holo {kind} body").into());
    schema
}

fn receipt(kind: receipt::Kind) -> Schema {
    let mut schema = kind.schema();
    schema.insert("title".into(), format!("holo {kind}").into());
    schema.remove("description");
    pin_receipt(&mut schema, kind);
    let embedded = match kind {
        receipt::Kind::Validator => Some(receipt::Kind::Transformation),
        receipt::Kind::Reopen => Some(receipt::Kind::Completion),
        receipt::Kind::Provenance => Some(receipt::Kind::Transition),
        _ => None,
    };
    if let (Some(kind), Some(inner)) = (embedded, part(&mut schema, "/$defs/Unchecked")) {
        pin_receipt(inner, kind);
    }
    schema
}

fn pin_receipt(schema: &mut Schema, kind: receipt::Kind) {
    if let Some(properties) = part(schema, "/properties") {
        properties.insert("type".into(), json!({"const": kind}));
        properties.insert("version".into(), json!({"const": receipt::VERSION}));
    }
}

fn restrict_names(schema: &mut Schema) {
    let leaves = json!({"not": {"pattern": r"\x00|(^|/)\.{0,2}(/|$)"}});
    extend(schema, "/$defs/WorkspacePath", leaves);
    let labels =
        json!({"maxLength": 512, "not": {"pattern": r"[\x00-\x1f\x7f-\x9f]|(^|/)\s*(/|$)"}});
    extend(schema, "/$defs/Scope", labels);
}

/// The derive lets an `Option` be absent, where the entry format writes `null`.
fn require_every_field(schema: &mut Schema) {
    let fields = schema.get("properties").and_then(Value::as_object);
    let mut names: Vec<_> = fields.into_iter().flat_map(Map::keys).cloned().collect();
    names.sort_unstable();
    schema.insert("required".into(), names.into());
}

/// The derive names an integer's width in `format`, which no validator enforces.
fn bound_integer(schema: &mut Schema) {
    let maximum = match schema.get("format").and_then(Value::as_str) {
        Some("uint32") => u32::MAX.into(),
        Some("uint64") => MAX_INTEGER,
        _ => return,
    };
    schema.remove("format");
    schema.insert("maximum".into(), maximum.into());
}

fn spell_out_times(schema: &mut Schema) {
    for field in ["expires", "finished", "finishedOn", "not_before", "started", "startedOn", "time"]
    {
        extend(
            schema,
            &format!("/properties/{field}"),
            json!({"format": "date-time", "pattern": RFC_3339}),
        );
    }
}

/// Adds `keywords` to the part of `schema` at `pointer`, if it has such a part.
fn extend(schema: &mut Schema, pointer: &str, keywords: Value) {
    if let (Some(part), Value::Object(keywords)) = (part(schema, pointer), keywords) {
        part.ensure_object().extend(keywords);
    }
}

fn part<'a>(schema: &'a mut Schema, pointer: &str) -> Option<&'a mut Schema> {
    schema.pointer_mut(pointer)?.try_into().ok()
}
