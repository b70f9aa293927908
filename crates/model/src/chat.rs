//! The messages, tools and replies of a conversation, independent of any server's API.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Sampling;

/// What a model is asked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chat {
    /// The conversation so far, oldest first.
    pub messages: Vec<Message>,
    /// What the model may ask to have called.
    pub tools: Vec<Tool>,
    /// Overrides the model's [`Settings`](crate::Settings).
    pub sampling: Sampling,
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case", deny_unknown_fields)]
pub enum Message {
    /// Standing instructions.
    System {
        /// What they are.
        text: String,
    },
    /// The user's turn.
    User {
        /// What was said.
        text: String,
    },
    /// An earlier reply.
    Assistant {
        /// The tools it asked for.
        calls: Vec<ToolCall>,
        /// What it said.
        text: String,
    },
    /// The result of a call.
    Tool {
        /// The call's id.
        call: String,
        /// The tool's name.
        name: String,
        /// The result.
        text: String,
    },
}

/// A function that a model may ask for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Tool {
    /// What the model calls it.
    pub name: String,
    /// When to use it.
    pub description: String,
    /// A JSON Schema of its arguments.
    pub parameters: Value,
}

/// A model's request for a tool. Neither its name nor its arguments have been checked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    /// As the model wrote them: a JSON object, unless it erred.
    pub arguments: String,
    /// Pairs the call with its result.
    pub id: String,
    /// The tool.
    pub name: String,
}

/// A whole reply.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// What the model said. A call that it wrote as text is left here.
    pub text: String,
    /// The calls that the server recognised.
    pub calls: Vec<ToolCall>,
    /// What it cost, if the server says.
    pub usage: Option<Usage>,
}

/// Tokens, as the server counts them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Read.
    pub prompt_tokens: u64,
    /// Written.
    #[serde(alias = "completion_tokens")]
    pub reply_tokens: u64,
}

impl Chat {
    /// A conversation with no tools.
    pub fn new(messages: impl IntoIterator<Item = Message>) -> Self {
        Self { messages: messages.into_iter().collect(), ..Self::default() }
    }

    /// One message from the user.
    pub fn user(text: impl Into<String>) -> Self {
        Self::new([Message::user(text)])
    }

    /// The conversation as one text, for a command. A lone user message is given unchanged.
    pub fn transcript(&self) -> String {
        if let ([Message::User { text }], []) = (&self.messages[..], &self.tools[..]) {
            return text.clone();
        }
        let mut sections = Vec::new();
        if !self.tools.is_empty() {
            let tools: Vec<_> = self.tools.iter().map(|tool| json!(tool).to_string()).collect();
            sections.push(format!("[tools]\n{HOW_TO_CALL}\n{}\n", tools.join("\n")));
        }
        sections.extend(self.messages.iter().map(Message::section));
        sections.join("\n")
    }
}

const HOW_TO_CALL: &str = r#"To call one, reply with only {"name": NAME, "arguments": {...}}."#;

impl Message {
    /// Standing instructions.
    pub fn system(text: impl Into<String>) -> Self {
        Self::System { text: text.into() }
    }

    /// The user's turn.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into() }
    }

    /// An earlier reply that called nothing.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant { calls: Vec::new(), text: text.into() }
    }

    /// The result of `call`.
    pub fn result(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::Tool { call: call.id.clone(), name: call.name.clone(), text: text.into() }
    }

    /// What was said.
    pub fn text(&self) -> &str {
        let (Self::System { text }
        | Self::User { text }
        | Self::Assistant { text, .. }
        | Self::Tool { text, .. }) = self;
        text
    }

    pub(crate) fn role(&self) -> &'static str {
        match self {
            Self::System { .. } => "system",
            Self::User { .. } => "user",
            Self::Assistant { .. } => "assistant",
            Self::Tool { .. } => "tool",
        }
    }

    fn section(&self) -> String {
        let mut lines = vec![format!("[{}]", self.role())];
        lines.extend(Some(self.text().to_owned()).filter(|text| !text.is_empty()));
        if let Self::Assistant { calls, .. } = self {
            let written = |call: &ToolCall| json!({"name": call.name, "arguments": call.object()});
            lines.extend(calls.iter().map(|call| written(call).to_string()));
        }
        lines.join("\n") + "\n"
    }
}

impl From<Reply> for Message {
    fn from(Reply { text, calls, .. }: Reply) -> Self {
        Self::Assistant { calls, text }
    }
}

impl ToolCall {
    /// The arguments for sending back. Servers refuse a history in which they are no object.
    pub(crate) fn object(&self) -> Value {
        Value::Object(serde_json::from_str(&self.arguments).unwrap_or_default())
    }

    /// The arguments as text, whether a server sent them as JSON or as a string of it.
    pub(crate) fn written(arguments: Value) -> String {
        match arguments {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        }
    }
}
