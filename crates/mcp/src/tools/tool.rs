//! Turns a type into a tool: its schema for the list of tools, and the function that runs a call.

use std::path::PathBuf;

use holo_codes::ErrorCode;
use holo_ledger::{Error, Ledger};
use rmcp::model::{CallToolResult, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::arguments;
use crate::ledgers::Ledgers;
use crate::refusal::Refusal;
use crate::reply::Reply;

#[derive(Clone)]
pub(crate) struct Tool {
    pub(crate) listing: rmcp::model::Tool,
    run: Run,
}

/// The client that made a call.
pub(crate) struct Caller<'a> {
    pub(crate) name: &'a str,
    /// Whether it has cancelled the call by now, and so will get no reply.
    pub(crate) has_cancelled: &'a dyn Fn() -> bool,
}

/// Takes the tool's schema, the ledgers, the caller and the arguments.
type Run = fn(&JsonObject, &mut Ledgers, &Caller<'_>, JsonObject) -> CallToolResult;

/// The arguments of a tool on the ledger, and what it does with them.
pub(super) trait Call: DeserializeOwned + JsonSchema {
    const READ_ONLY: bool = false;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error>;
}

// What every tool on the ledger takes besides its own arguments.
#[derive(Deserialize, JsonSchema)]
struct InWorktree<C> {
    #[serde(flatten)]
    call: C,
    /// The path of the git worktree you work in, if it is not the project's directory.
    worktree: Option<PathBuf>,
}

impl Tool {
    /// Blocks on the disk. An error is returned as a result, which the model sees and can act on.
    pub(crate) fn call(
        &self,
        ledgers: &mut Ledgers,
        caller: &Caller<'_>,
        arguments: JsonObject,
    ) -> CallToolResult {
        (self.run)(&self.listing.input_schema, ledgers, caller, arguments)
    }

    pub(super) fn of<C: Call>(name: &'static str) -> Self {
        Self::new::<C, InWorktree<C>>(name, C::READ_ONLY, run::<C>)
    }

    /// The tool that `C` describes, whose arguments are the fields of `A`.
    pub(super) fn new<C: JsonSchema, A: JsonSchema>(
        name: &'static str,
        read_only: bool,
        run: Run,
    ) -> Self {
        let description = arguments::schema::<C>().remove("description").unwrap_or_default();
        let description = description.as_str().unwrap_or_default().to_owned();
        let mut schema = arguments::schema::<A>();
        schema.remove("description");
        let hints =
            ToolAnnotations::new().read_only(read_only).destructive(false).open_world(false);
        let listing = rmcp::model::Tool::new(name, description, schema).with_annotations(hints);
        Self { listing, run }
    }
}

fn run<C: Call>(
    schema: &JsonObject,
    ledgers: &mut Ledgers,
    caller: &Caller<'_>,
    arguments: JsonObject,
) -> CallToolResult {
    let mut root = None;
    let reply =
        arguments::parse(schema, arguments).and_then(|InWorktree::<C> { call, worktree }| {
            let worktree = ledgers.find(worktree.as_deref())?;
            root = Some(worktree.root().to_owned());
            let ledger = ledgers.ledger(worktree, caller.name)?;
            if !C::READ_ONLY {
                // A write cannot be called off once it has begun, so it waits for other writers here.
                drop(ledger.store().read()?);
            }
            if (caller.has_cancelled)() {
                return Err(Refusal::new(ErrorCode::Cancelled, "the call was cancelled"));
            }
            Ok(call.run(ledger)?)
        });
    reply.unwrap_or_else(Reply::from).finish(root.as_deref())
}
