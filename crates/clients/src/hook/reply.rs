//! What a hook prints, in the form that its caller reads.

use holo_text::plain::{clip, line};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Call, Event};

/// Claude Code and Cursor pass on 10,000 characters whole, and Codex 2,500 tokens, which it takes
/// to be four bytes each. Counting the bytes of the whole reply satisfies them all.
pub(super) const MAX_BYTES: usize = 10_000;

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
        Self(if call.is_from_cursor() {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        } else {
            json!({"hookSpecificOutput": {
                "hookEventName": Event::PreToolUse.trigger(),
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }})
        })
    }

    pub(super) fn context(call: &Call, event: Event, text: &str) -> Self {
        Self(if call.is_from_cursor() {
            json!({"additional_context": text})
        } else {
            json!({"hookSpecificOutput": {"hookEventName": event.trigger(), "additionalContext": text}})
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

    /// Its size when printed, newline included.
    pub(super) fn bytes(&self) -> usize {
        self.0.to_string().len() + 1
    }

    /// Context that the person sees too, where the client can show it.
    fn notice(call: &Call, event: Event, text: &str) -> Self {
        let Self(mut reply) = Self::context(call, event, text);
        if !call.is_from_cursor() {
            reply["systemMessage"] = text.into();
        }
        Self(reply)
    }
}
