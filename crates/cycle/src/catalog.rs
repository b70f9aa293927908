//! The catalog of doors and tools that may be called, and the parser for calls.

use serde_json::{Value, json};

use crate::schema::{from_json, parse_json, wrong_type};
use crate::{Call, Code, Fields, Refusal, ToolCall, Type};

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

/// Everything that a caller may ask for. Anything else is refused.
#[derive(Debug, Clone, Default)]
pub struct Catalog(Vec<Tool>);

/// One entry of a catalog.
#[derive(Debug, Clone)]
pub struct Tool {
    /// The name to call it by.
    pub name: &'static str,
    /// What it is for.
    pub description: &'static str,
    /// The arguments that it accepts.
    pub arguments: Fields,
    is_door: bool,
}

/// A model's reply, with the calls that it wrote as `<tool_call>` markup taken out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply<'t> {
    /// The text without the calls, to show to the user.
    pub text: String,
    /// Each call, well formed or not, for [`Engine::dispatch`](crate::Engine::dispatch).
    pub calls: Vec<&'t str>,
}

impl Catalog {
    /// An empty catalog.
    pub fn new() -> Self {
        Self::default()
    }

    /// A catalog of the five doors, the engine's built-in calls.
    pub fn doors() -> Self {
        let text = |name, about| Fields::new().required(name, Type::Text, about);
        let policy = Fields::new()
            .optional("fuel", Type::Count, "Children allowed in one cycle, in all")
            .required("kinds", Type::Counts, "The kinds allowed, and how many of each")
            .optional("messages", Type::Count, "Unasked messages allowed in one cycle");
        let mut doors = Self::new()
            .with(
                "arbitration",
                "Settle a conflicted claim by choosing the version that stands",
                text("keep", "The id of that version").required("reason", Type::Text, "Why"),
            )
            .with(
                "standing_policy",
                "Set or withdraw what the agent may do unasked; needs a permit",
                Fields::new().optional("policy", Type::Object(policy), "Leave out to withdraw"),
            )
            .with("adoption", "Take a proposal", text("proposal", "The id of the proposal"))
            .with(
                "reasoning_mutation",
                "Set or remove one of the agent's instructions; needs a permit",
                text("name", "Its name").optional("text", Type::Text, "Leave out to remove"),
            )
            .with(
                "body_schema_completion",
                "Fill a gap in the agent's description of itself",
                text("name", "What is described").required("text", Type::Text, "The description"),
            );
        for door in &mut doors.0 {
            door.is_door = true;
        }
        doors
    }

    /// Adds a tool that [`World::act`](crate::World::act) answers, in place of any of that name.
    pub fn with(
        mut self,
        name: &'static str,
        description: &'static str,
        arguments: Fields,
    ) -> Self {
        self.0.retain(|tool| tool.name != name);
        self.0.push(Tool { name, description, arguments, is_door: false });
        self
    }

    /// The doors and tools in the catalog.
    pub fn tools(&self) -> &[Tool] {
        &self.0
    }

    /// Its entries in the `tools` form that chat endpoints take.
    pub fn schemas(&self) -> Vec<Value> {
        let function = |Tool { name, description, arguments, .. }: &Tool| json!({"description": description, "name": name, "parameters": arguments.schema()});
        self.0.iter().map(|tool| json!({"function": function(tool), "type": "function"})).collect()
    }

    /// Reads `{"name", "arguments"}`. The arguments may be an object, or a string that holds one.
    pub fn parse(&self, json: &str) -> Result<Call, Refusal> {
        let Value::Object(mut call) = parse_json(json)? else {
            return Err(wrong_type("a call", "an object"));
        };
        let mut arguments = match call.remove("arguments") {
            Some(Value::String(json)) => parse_json(&json)?,
            None | Some(Value::Null) => json!({}),
            Some(arguments) => arguments,
        };
        let mut call = Value::Object(call);
        Fields::new().required("name", Type::Text, "").check("a call", &mut call)?;
        let Some(tool) = self.0.iter().find(|tool| call["name"] == tool.name) else {
            let names = self.0.iter().map(|tool| tool.name).collect::<Vec<_>>().join(", ");
            return Err(Code::UnknownDoor.because(format!("{} is none of: {names}", call["name"])));
        };
        tool.arguments.check(tool.name, &mut arguments)?;
        if tool.is_door {
            from_json(json!({"arguments": arguments, "name": tool.name}))
        } else {
            Ok(Call::Tool(ToolCall { arguments, name: tool.name }))
        }
    }
}

impl<'t> Reply<'t> {
    /// Splits `reply`. A tag that is never closed runs to the next one, or to the end.
    pub fn split(reply: &'t str) -> Self {
        let mut parts = reply.split(OPEN);
        let mut text = parts.next().unwrap_or_default().to_owned();
        let mut calls = Vec::new();
        for part in parts {
            let (call, after) = part.split_once(CLOSE).unwrap_or((part, ""));
            calls.push(call.trim());
            text.push_str(after);
        }
        Self { text: text.trim().to_owned(), calls }
    }
}
