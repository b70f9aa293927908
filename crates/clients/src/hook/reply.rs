//! What a hook prints, in the form that its caller reads.

use holo_text::plain::{clip, line};
use serde::Serialize;
use serde_json::{Value, json};

use super::call::{CONTEXT_END, CONTEXT_START};
use super::{Call, Event};
use crate::Client;

/// Claude Code and Cursor pass on 10,000 characters whole, and Codex 2,500 tokens, which it takes
/// to be four bytes each. Counting the bytes of the whole reply satisfies them all.
pub(super) const MAX_BYTES: usize = 10_000;

const NESTED: &str = "hookSpecificOutput";

/// Context for the model, or a denial, as the JSON to print.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Reply(Value);

impl Reply {
    /// For the start of a session in a workspace that has no store.
    pub fn no_store(call: &Call) -> Self {
        let hint = "holo has no store in this workspace yet, so nothing is remembered here. \
            `holo sync` fetches the team's, if there is one; `holo init` starts an empty one.";
        Self::notice(call, Event::SessionStart, hint)
    }

    /// For the start of a session in which the store cannot be opened.
    pub fn unavailable(call: &Call, cause: &str) -> Self {
        Self::warning(call, Event::SessionStart, cause)
    }

    /// For a command that may be guarded, when holo cannot find out.
    pub fn cannot_tell(call: &Call, cause: &str) -> Self {
        let reason = format!(
            "holo cannot tell whether this command is guarded, so it is denied: {}. \
            The user can fix that with `holo doctor`.",
            line(&clip(cause, 300))
        );
        Self::deny(call, &reason)
    }

    pub(super) fn deny(call: &Call, reason: &str) -> Self {
        let fields = json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
        Self(match call.client() {
            Client::Cursor => {
                json!({"permission": "deny", "user_message": reason, "agent_message": reason})
            }
            Client::Gemini => json!({"decision": "deny", "reason": reason}),
            Client::Copilot | Client::VsCode => in_both_shapes(call, Event::PreToolUse, fields),
            Client::ClaudeCode | Client::Codex | Client::OpenCode => {
                nested(call, Event::PreToolUse, fields)
            }
        })
    }

    pub(super) fn context(call: &Call, event: Event, text: &str) -> Self {
        let fields = json!({"additionalContext": text});
        Self(match call.client() {
            Client::Cursor => json!({"additional_context": text}),
            Client::Copilot if starts_a_subagent(call, event) => {
                json!({"additionalContext": format!("{CONTEXT_START}\n{text}{CONTEXT_END}")})
            }
            Client::Copilot => fields,
            Client::VsCode => in_both_shapes(call, event, fields),
            Client::ClaudeCode | Client::Codex | Client::Gemini | Client::OpenCode => {
                nested(call, event, fields)
            }
        })
    }

    pub(super) fn warning(call: &Call, event: Event, cause: &str) -> Self {
        let warning = format!(
            "Warning: holo's memory is unavailable, so no claim was checked: {}. \
            `holo doctor` says how to fix it.",
            line(&clip(cause, 300))
        );
        Self::notice(call, event, &warning)
    }

    /// Its size when printed, newline included. A text that it has in two shapes counts once.
    pub(super) fn bytes(&self) -> usize {
        let copy = self.0.get("additionalContext").filter(|_| self.0.get(NESTED).is_some());
        self.0.to_string().len() + 1 - copy.map_or(0, |text| text.to_string().len())
    }

    /// Context that the person sees too, where the client can show it.
    fn notice(call: &Call, event: Event, text: &str) -> Self {
        let Self(mut reply) = Self::context(call, event, text);
        if call.client() != Client::Cursor {
            reply["systemMessage"] = text.into();
        }
        Self(reply)
    }
}

/// A client rejects a reply that names another event than the one that called, and Codex one with
/// any key that it does not know.
fn nested(call: &Call, event: Event, mut fields: Value) -> Value {
    let usual = if starts_a_subagent(call, event) { "SubagentStart" } else { event.trigger() };
    fields["hookEventName"] = call.hook_event_name.as_deref().unwrap_or(usual).into();
    json!({NESTED: fields})
}

/// VS Code's own harness reads the nested shape, and Copilot's the one at the top level.
fn in_both_shapes(call: &Call, event: Event, mut fields: Value) -> Value {
    fields[NESTED] = nested(call, event, fields.clone())[NESTED].take();
    fields
}

fn starts_a_subagent(call: &Call, event: Event) -> bool {
    event == Event::SessionStart && !call.agent().is_empty()
}
