//! The tools. Each is a type: its fields are the arguments, and its doc comments are what a model
//! reads.

mod grounds;
mod idx;
mod question;
mod read;
mod resume;
mod review;
mod tool;
mod write;

pub(crate) use tool::{Caller, Tool};

/// Every tool, in a fixed order, since clients cache prompts that contain the list.
pub(crate) fn all() -> Vec<Tool> {
    vec![
        Tool::of::<write::Remember>("remember"),
        Tool::of::<write::Correct>("correct"),
        Tool::of::<write::Confirm>("confirm"),
        Tool::of::<write::Retract>("retract"),
        Tool::of::<read::Search>("search"),
        Tool::of::<read::Show>("show"),
        Tool::of::<resume::Resume>("resume"),
        Tool::of::<resume::Handoff>("handoff"),
        Tool::of::<review::Review>("review"),
        Tool::of::<review::Settle>("settle"),
        Tool::of::<question::Ask>("ask"),
        Tool::of::<question::Answer>("answer"),
        Tool::new::<idx::IdxCheck, idx::IdxCheck>("idx_check", true, idx::run),
    ]
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_schema_is_one_that_all_clients_accept() {
        for Tool { listing, .. } in all() {
            let (name, schema) = (&listing.name, &listing.input_schema);
            assert!((80..2000).contains(&listing.description.as_ref().unwrap().len()), "{name}");
            assert!(schema.keys().all(|key| ["type", "properties", "required"].contains(&&**key)));
            assert_plain(name, &schema["properties"]);
        }
    }

    fn assert_plain(tool: &str, properties: &Value) {
        for (argument, property) in properties.as_object().unwrap() {
            let mut rest = property.as_object().unwrap().clone();
            assert!(rest.remove("description").is_some(), "{tool}.{argument}");
            assert!(rest.remove("type").unwrap().is_string(), "{tool}.{argument}");
            match (rest.remove("properties"), rest.remove("items")) {
                (Some(inner), _) => assert_plain(tool, &inner),
                (_, Some(items)) if items != json!({"type": "string"}) => {
                    assert_plain(tool, &items["properties"]);
                }
                _ => {}
            }
            let is_limit = |key: &String| key.starts_with("min") || key.starts_with("max");
            assert!(rest.keys().all(|key| is_limit(key) || key == "required"), "{tool}.{argument}");
        }
    }
}
