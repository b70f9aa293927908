//! The reference MCP memory server: entities with observations, and relations. No ids, no times.

use holo_ledger::Identity;
use serde::Deserialize;
use serde_json::Value;

use crate::reading::{Reading, item, say, scope};
use crate::records;

// Told apart by their fields, since the server's replies leave out the file's `type`.
#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Record {
    Entity { name: String, entity_type: String, observations: Option<Vec<Value>> },
    Relation { from: String, to: String, relation_type: String },
}

pub(crate) fn read(records: &[Value]) -> Reading {
    let mut reading = Reading::default();
    for record in records {
        match records::parse(record) {
            Ok(Record::Entity { name, entity_type, observations }) => {
                // With nothing observed, its type is all that is known of it.
                let observations = observations.filter(|list| !list.is_empty());
                for observation in observations.unwrap_or_else(|| vec![entity_type.as_str().into()])
                {
                    let text = observation.as_str().filter(|text| !text.trim().is_empty());
                    reading.add(text.ok_or("an observation with no text").map(|text| {
                        // An observation leaves out its subject, which a claim cannot.
                        let step = say(&format!("{name}: {}", text.trim()), None);
                        item(Identity::Text(name.clone()), scope([&entity_type, &name]), [step])
                    }));
                }
            }
            Ok(Record::Relation { from, to, relation_type }) => {
                let step = say(&format!("{from} {relation_type} {to}"), None);
                reading.items.push(item(Identity::Text(from), scope(["relations"]), [step]));
            }
            Err(reason) => reading.skipped.push(reason),
        }
    }
    reading
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_observation_and_relation_is_an_item() {
        let reading = super::read(&[
            json!({"name": "api", "entityType": "service", "observations": ["On 8080", " ", 7]}),
            json!({"type": "entity", "name": "db", "entityType": "service", "observations": []}),
            json!({"type": "relation", "from": "api", "to": "cache", "relationType": "uses"}),
            json!({"type": "marker"}),
        ]);
        assert_eq!(
            reading.outline(),
            [
                "[service/api] api: On 8080",
                "[service/db] db: service",
                "[relations] api uses cache",
                "skipped: an observation with no text",
                "skipped: an observation with no text",
                "skipped: not a record of this format",
            ]
        );
    }
}
