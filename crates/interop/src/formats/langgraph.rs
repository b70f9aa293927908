//! A `LangGraph` store: each item is a JSON value under a namespace and a key.

use std::collections::BTreeMap;

use holo_ledger::Identity;
use serde::Deserialize;
use serde_json::Value;

use crate::reading::{Reading, item, say, scope};
use crate::records;
use crate::time::Time;

/// Field names that say no more than "here is the text".
const PLAIN_FIELDS: [&str; 6] = ["content", "data", "fact", "memory", "text", "value"];

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(alias = "prefix")]
    namespace: Namespace,
    key: &'a str,
    value: Value,
    #[serde(default, alias = "createdAt")]
    created_at: Time,
    #[serde(default, alias = "updatedAt")]
    updated_at: Time,
}

/// Labels hold no `.`, so a store's database joins them with it.
#[derive(Deserialize)]
#[serde(untagged)]
enum Namespace {
    Labels(Vec<String>),
    Joined(String),
}

pub(crate) fn read(records: &[Value]) -> Reading {
    let mut reading = Reading::default();
    for record in records {
        reading.add(records::parse(record).map(|stored: Stored<'_>| {
            let namespace = match stored.namespace {
                Namespace::Labels(labels) => labels.join("."),
                Namespace::Joined(joined) => joined,
            };
            let step = say(&spell(&stored.value, ""), stored.updated_at.or(stored.created_at));
            let identity = Identity::Key(format!("{namespace}/{}", stored.key));
            item(identity, scope(namespace.split('.')), [step])
        }));
    }
    reading
}

/// `value`, which lies at `path`, as words that can be searched: `editor.theme: dark; tabs: 4`.
fn spell(value: &Value, path: &str) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::Object(fields) => {
            // Sorted here, whatever order the map keeps: another order would pass for a change.
            let fields: BTreeMap<_, _> = fields.iter().collect();
            let parts = fields.into_iter().map(|(name, value)| match path {
                _ if PLAIN_FIELDS.contains(&name.as_str()) => spell(value, path),
                "" => spell(value, name),
                _ => spell(value, &format!("{path}.{name}")),
            });
            return join(parts, "; ");
        }
        Value::Array(values) => join(values.iter().map(|value| spell(value, "")), ", "),
        Value::String(text) => text.clone(),
        scalar => scalar.to_string(),
    };
    if path.is_empty() || text.is_empty() { text } else { format!("{path}: {text}") }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_spelled_out_whole() {
        let profile = json!({"tabs": 4, "editor": {"theme": "dark"}, "os": ["a", "b"], "x": null});
        let reading = read(&[
            json!({"namespace": ["u", "1"], "key": "k", "value": {"content": {"content": "Tea"}}}),
            json!({"prefix": "u.1", "key": "profile", "value": profile}),
            json!({"checkpoint": {}}),
        ]);
        assert_eq!(
            reading.outline(),
            [
                "[u/1] Tea",
                "[u/1] editor.theme: dark; os: a, b; tabs: 4",
                "skipped: not a record of this format",
            ]
        );
    }
}
