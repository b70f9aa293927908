//! Gets the records out of JSON, however a script saved them: a list, a reply, pages or lines.

use serde::Deserialize;
use serde_json::Value;

use crate::Format;

/// The keys under which replies and dumps hold their lists of records.
const LISTS: [&str; 10] = [
    "results",
    "memories",
    "history",
    "items",
    "entities",
    "relations",
    "edges",
    "facts",
    "nodes",
    "episodes",
];

/// The records of a file, in order.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub(crate) list: Vec<Value>,
    /// Whether the last page points to another.
    pub(crate) is_partial: bool,
}

impl Records {
    pub(crate) fn parse(text: &str) -> serde_json::Result<Self> {
        let mut records = Self::default();
        for value in serde_json::Deserializer::from_str(text).into_iter() {
            records.add(match value? {
                Value::String(inner) if is_encoded(&inner) => serde_json::from_str(&inner)?,
                value => value,
            });
        }
        Ok(records)
    }

    /// The format of the first record that has one.
    pub(crate) fn format(&self) -> Option<Format> {
        self.list.iter().find_map(Format::of_record)
    }

    fn add(&mut self, mut value: Value) {
        if let Value::Array(values) = value {
            for value in values {
                self.add(value);
            }
        } else if is_wrapper(&value) {
            for key in LISTS {
                if let Some(list) = value.get_mut(key).filter(|list| list.is_array()) {
                    self.add(list.take());
                }
            }
            self.is_partial = value["next"].is_string();
        } else {
            self.list.push(value);
        }
    }
}

/// Whether `value` is, or could hold, another system's records.
pub(crate) fn could_be_foreign(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.iter().all(|value| value.is_object() || value.is_array()),
        Value::String(inner) => is_encoded(inner),
        value => Format::of_record(value).is_some() || is_wrapper(value),
    }
}

/// Reads one record, or says what to count it as.
pub(crate) fn parse<'a, T: Deserialize<'a>>(record: &'a Value) -> Result<T, &'static str> {
    T::deserialize(record).map_err(|error| {
        let is_time = error.to_string() == crate::time::UNREADABLE;
        if is_time { crate::time::UNREADABLE } else { "not a record of this format" }
    })
}

fn is_wrapper(value: &Value) -> bool {
    Format::of_record(value).is_none() && LISTS.iter().any(|key| value[key].is_array())
}

/// Whether a string holds a whole document, as when JSON is encoded twice.
fn is_encoded(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_records() {
        for text in [
            "{\"a\":1}\n\n{\"a\":2}",
            r#"{"a":1}{"a":2}"#,
            r#"[[{"a":1}], [{"a":2}]]"#,
            r#"{"count":2,"next":null,"results":[{"a":1},{"a":2}]}"#,
            r#"[{"next":"2","results":[{"a":1}]}, {"next":null,"results":[{"a":2}]}]"#,
            r#""[{\"a\":1},{\"a\":2}]""#,
        ] {
            let records = Records::parse(text).unwrap();
            assert_eq!(records.list, [json!({"a": 1}), json!({"a": 2})], "{text}");
            assert!(!records.is_partial, "{text}");
        }
    }

    #[test]
    fn a_page_that_points_on_is_partial() {
        assert!(Records::parse(r#"{"next":"2","results":[]}"#).unwrap().is_partial);
    }

    #[test]
    fn a_record_with_a_list_of_its_own_stays_whole() {
        let edge = r#"{"uuid":"1","fact":"a","episodes":["e"]}"#;
        assert_eq!(Records::parse(edge).unwrap().format(), Some(Format::Graphiti));
    }
}
