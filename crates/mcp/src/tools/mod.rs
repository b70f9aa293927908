//! The tools. Each is a type: its fields are the arguments, and its doc comments are what a model
//! reads.

mod grounds;
mod idx;
mod question;
mod read;
mod resume;
mod write;

use std::path::PathBuf;
use std::sync::Arc;

use holo_ledger::{Error, Ledger};
use rmcp::model::{CallToolResult, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::arguments;
use crate::ledgers::Ledgers;
use crate::reply::Reply;

/// In a fixed order, since clients cache prompts that contain the list.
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
        Tool::of::<question::Ask>("ask"),
        Tool::of::<question::Answer>("answer"),
        Tool::new::<idx::IdxCheck, idx::IdxCheck>("idx_check", true, |schema, _, _, arguments| {
            idx::run(schema, arguments)
        }),
    ]
}

#[derive(Clone)]
pub(crate) struct Tool {
    pub(crate) name: &'static str,
    description: String,
    schema: Arc<JsonObject>,
    read_only: bool,
    run: Run,
}

/// Takes the tool's schema, the ledgers, the client's name and the arguments.
type Run = fn(&JsonObject, &mut Ledgers, &str, JsonObject) -> CallToolResult;

/// One tool's arguments, and what it does with them.
trait Call: DeserializeOwned + JsonSchema {
    const READ_ONLY: bool = false;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error>;
}

// What every tool on the ledger takes besides its own arguments.
#[derive(Deserialize, JsonSchema)]
struct Placed<C> {
    #[serde(flatten)]
    call: C,
    /// The path of the git worktree you work in, if it is not the project's directory.
    worktree: Option<PathBuf>,
}

impl Tool {
    pub(crate) fn listing(&self) -> rmcp::model::Tool {
        let hints =
            ToolAnnotations::new().read_only(self.read_only).destructive(false).open_world(false);
        rmcp::model::Tool::new(self.name, self.description.clone(), self.schema.clone())
            .with_annotations(hints)
    }

    /// Blocks on the disk. Whatever goes wrong is a result, which the model sees and can act on.
    pub(crate) fn call(
        &self,
        ledgers: &mut Ledgers,
        client: &str,
        arguments: JsonObject,
    ) -> CallToolResult {
        (self.run)(&self.schema, ledgers, client, arguments)
    }

    fn of<C: Call>(name: &'static str) -> Self {
        Self::new::<C, Placed<C>>(name, C::READ_ONLY, run::<C>)
    }

    /// The tool that `C` describes, whose arguments are the fields of `A`.
    fn new<C: JsonSchema, A: JsonSchema>(name: &'static str, read_only: bool, run: Run) -> Self {
        let description = arguments::schema::<C>().remove("description").unwrap_or_default();
        let description = description.as_str().unwrap_or_default().to_owned();
        let mut schema = arguments::schema::<A>();
        schema.remove("description");
        Self { name, description, schema: schema.into(), read_only, run }
    }
}

fn run<C: Call>(
    schema: &JsonObject,
    ledgers: &mut Ledgers,
    client: &str,
    arguments: JsonObject,
) -> CallToolResult {
    let mut root = None;
    let reply = arguments::parse(schema, arguments).and_then(|placed: Placed<C>| {
        let place = ledgers.place(placed.worktree.as_deref())?;
        root = Some(place.root().to_owned());
        Ok(placed.call.run(ledgers.ledger(place, client)?)?)
    });
    reply.unwrap_or_else(Reply::from).finish(root.as_deref())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_schema_is_one_that_all_clients_accept() {
        for Tool { name, description, schema, .. } in all() {
            assert!((80..2000).contains(&description.len()), "{name}");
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
