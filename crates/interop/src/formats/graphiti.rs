//! Graphiti: each edge states a fact. One that was invalidated arrives retracted.

use holo_ledger::{Act, Identity, Item, Step};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::reading::{Reading, item, say, scope};
use crate::records;
use crate::time::Time;

#[derive(Deserialize)]
struct Edge {
    uuid: String,
    fact: String,
    group_id: Option<String>,
    #[serde(flatten)]
    times: Times,
}

/// When Graphiti learned and retired a fact, and when it held in the world.
#[derive(Deserialize, Default)]
#[serde(default)]
#[expect(clippy::struct_field_names, reason = "they are Graphiti's")]
struct Times {
    created_at: Time,
    expired_at: Time,
    valid_at: Time,
    invalid_at: Time,
}

pub(crate) fn read(records: &[Value], now: Timestamp) -> Reading {
    let mut reading = Reading::default();
    for record in records {
        reading.add(match (record.get("uuid"), record.get("fact")) {
            (Some(_), None) => Err("an entity or episode, which states no fact"),
            _ => records::parse(record).map(|edge| adopt(edge, now)),
        });
    }
    reading
}

fn adopt(Edge { uuid, fact, group_id, times }: Edge, now: Timestamp) -> Item {
    let mut item = item(Identity::Id(uuid), scope(group_id), [say(&fact, times.created_at.0)]);
    let (past, future) = match times.invalid_at.0 {
        Some(end) if end > now => (None, Some(end)),
        end => (end, None),
    };
    item.expires = future;
    if let Some(time) = times.expired_at.0.or(past) {
        let mut reason = "invalidated in Graphiti".to_owned();
        reason.extend(times.valid_at.0.map(|start| format!(", valid from {start:.0}")));
        reason.extend(times.invalid_at.0.map(|end| format!(", invalid from {end:.0}")));
        item.steps.push(Step::new(Act::Withdraw(reason), Some(time)));
    }
    item
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_an_edge_that_still_holds_is_current() {
        let records = [
            json!({"uuid": "1", "fact": "a", "group_id": "g", "invalid_at": null}),
            json!({"uuid": "2", "fact": "b", "invalid_at": "2025-01-01"}),
            json!({"uuid": "3", "fact": "c", "expired_at": "2025-01-01"}),
            json!({"uuid": "4", "fact": "d", "invalid_at": "2027-01-01"}),
            json!({"uuid": "5", "name": "api", "group_id": "g"}),
        ];
        let reading = read(&records, "2026-01-01T00:00:00Z".parse().unwrap());
        assert_eq!(
            reading.outline(),
            [
                "[g] a",
                "[] b -> (invalidated in Graphiti, invalid from 2025-01-01T00:00:00Z)",
                "[] c -> (invalidated in Graphiti)",
                "[] d",
                "skipped: an entity or episode, which states no fact",
            ]
        );
        assert_eq!(reading.items[3].expires, "2027-01-01T00:00:00Z".parse().ok());
    }
}
