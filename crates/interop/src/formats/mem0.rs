//! mem0: the memories as they stand, and the history of each. The two share their ids.

use std::collections::HashMap;

use holo_ledger::{Act, Identity, Item, Scope, Step};
use serde::Deserialize;
use serde_json::Value;

use crate::reading::{Reading, item, say, scope};
use crate::records;
use crate::time::Time;

/// How many memories `get_all` returns unless it is asked for more.
const DEFAULT_TOP_K: usize = 20;

#[derive(Deserialize)]
struct Memory {
    id: String,
    #[serde(rename = "memory")]
    text: String,
    #[serde(default)]
    expiration_date: Time,
    #[serde(flatten)]
    shared: Shared,
}

#[derive(Deserialize)]
struct Change {
    memory_id: String,
    event: Event,
    old_memory: Option<String>,
    new_memory: Option<String>,
    #[serde(flatten)]
    shared: Shared,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Event {
    Add,
    Update,
    Delete,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Shared {
    created_at: Time,
    updated_at: Time,
    user_id: Value,
    agent_id: Value,
    run_id: Value,
}

pub(crate) fn read(records: &[Value]) -> Reading {
    let mut reading = Reading::default();
    let (mut changes, mut memories) = (Vec::<Change>::new(), Vec::<Memory>::new());
    for record in records {
        let parsed = match record.get("memory_id") {
            Some(_) => records::parse(record).map(|change| changes.push(change)),
            None => records::parse(record).map(|memory| memories.push(memory)),
        };
        reading.skipped.extend(parsed.err());
    }
    if memories.len() == DEFAULT_TOP_K {
        let doubt =
            "20 memories is all that `get_all` returns by default: raise `top_k` to be sure";
        reading.warnings.push(doubt.to_owned());
    }

    let mut items = Items::default();
    changes.sort_by_key(|change| (change.event != Event::Add, change.shared.time()));
    for Change { memory_id, event, old_memory, new_memory, shared } in changes {
        let act = match (&event, new_memory) {
            (Event::Delete, _) => Act::Withdraw("deleted in mem0".to_owned()),
            (_, Some(text)) => Act::Say(text.trim().to_owned()),
            (_, None) => {
                reading.skipped.push("a change with no text");
                continue;
            }
        };
        let item = items.with_id(memory_id, &shared);
        // A history that starts late still tells what came before.
        if let Some(old) = old_memory.filter(|_| item.steps.is_empty() && event != Event::Add) {
            item.steps.push(say(&old, shared.created_at.0));
        }
        item.steps.push(Step::new(act, shared.time()));
    }
    for Memory { id, text, expiration_date, shared } in memories {
        let item = items.with_id(id, &shared);
        let step = say(&text, shared.time());
        item.expires = expiration_date.0;
        // The history may have been taken later than the memories.
        if item.steps.last().is_none_or(|last| last.act != step.act && last.time <= step.time) {
            item.steps.push(step);
        }
    }
    Reading { items: items.list, ..reading }
}

/// One item for each id, in order of appearance.
#[derive(Default)]
struct Items {
    list: Vec<Item>,
    places: HashMap<String, usize>,
}

impl Items {
    fn with_id(&mut self, id: String, shared: &Shared) -> &mut Item {
        let place = *self.places.entry(id).or_insert_with_key(|id| {
            self.list.push(item(Identity::Id(id.clone()), None, []));
            self.list.len() - 1
        });
        let item = &mut self.list[place];
        item.scope = item.scope.take().or_else(|| shared.scope());
        item
    }
}

impl Shared {
    fn time(&self) -> Option<jiff::Timestamp> {
        self.updated_at.or(self.created_at)
    }

    fn scope(&self) -> Option<Scope> {
        let owners = [("user", &self.user_id), ("agent", &self.agent_id), ("run", &self.run_id)];
        let labels = owners.into_iter().filter_map(|(role, id)| match id {
            Value::String(id) if !id.is_empty() => Some([role.to_owned(), id.clone()]),
            Value::Number(id) => Some([role.to_owned(), id.to_string()]),
            _ => None,
        });
        scope(labels.flatten())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn change(event: &str, old: Option<&str>, new: Option<&str>, day: u8) -> Value {
        json!({"memory_id": "m", "event": event, "old_memory": old, "new_memory": new,
               "created_at": "2025-01-01", "updated_at": format!("2025-01-0{day}")})
    }

    #[test]
    fn a_history_is_put_in_order() {
        let rows = [
            change("DELETE", Some("b"), None, 3),
            change("UPDATE", Some("a"), Some("b"), 2),
            change("ADD", None, Some("a"), 1),
            change("NONE", None, None, 4),
        ];
        let expected = ["[] a -> b -> (deleted in mem0)", "skipped: not a record of this format"];
        assert_eq!(read(&rows).outline(), expected);
    }

    #[test]
    fn a_memory_and_its_history_are_one_item() {
        let memory = json!({"id": "m", "memory": "b", "user_id": 7, "updated_at": "2025-01-02"});
        let rows = [memory, change("UPDATE", Some("a"), Some("b"), 2)];
        assert_eq!(read(&rows).outline(), ["[user/7] a -> b"]);
    }

    #[test]
    fn a_time_that_cannot_be_read_is_not_dropped() {
        let memory = json!({"id": "m", "memory": "b", "expiration_date": "soon"});
        assert_eq!(read(&[memory]).outline(), ["skipped: has a time that is not ISO 8601"]);
    }

    #[test]
    fn the_default_page_size_is_suspect() {
        let memories = vec![json!({"id": "m", "memory": "b"}); 21];
        assert_eq!(read(&memories[..20]).warnings.len(), 1);
        assert!(read(&memories).warnings.is_empty());
    }
}
