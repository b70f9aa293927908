//! Tells which client is calling. Several run each other's hooks, and send nearly the same input.

use std::env;
use std::path::PathBuf;

use super::Call;
use crate::Client;
use crate::edit::COPY_DIR;

const GEMINI_EVENTS: [&str; 4] = ["BeforeAgent", "BeforeTool", "AfterTool", "PreCompress"];
const CURSOR_EVENTS: [&str; 7] = [
    "sessionStart",
    "subagentStart",
    "preCompact",
    "beforeSubmitPrompt",
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
];

/// What a hook knows of its caller besides the input. A variable is weak evidence, because one
/// client inherits the variables of another that started it.
#[derive(Debug, Default)]
pub(super) struct Environment {
    /// The client whose settings the hook's command line is from.
    named: Option<Client>,
    is_under_claude_code: bool,
    is_under_copilot: bool,
    is_under_gemini: bool,
    pub(super) origin: Origin,
    /// Where Claude Code was started. A call's `cwd` follows the agent's `cd`.
    pub(super) project_dir: Option<PathBuf>,
}

/// Which of the hooks that Claude Code may run side by side this one is.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// One in its settings.
    #[default]
    Settings,
    /// One in its settings that falls back on the copy of holo.
    Launcher,
    Plugin,
}

impl Call {
    /// The call, with what this process's environment says of the caller. `named` is the client that
    /// the hook's command line names.
    #[must_use]
    pub fn with_caller(mut self, named: Option<Client>) -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let last_searched = variable("PATH").and_then(|path| env::split_paths(&path).last());
        let origin = if variable("CLAUDE_PLUGIN_ROOT").is_some() {
            Origin::Plugin
        } else if last_searched.is_some_and(|dir| dir.ends_with(COPY_DIR)) {
            Origin::Launcher
        } else {
            Origin::Settings
        };
        self.environment = Environment {
            named,
            is_under_claude_code: variable("CLAUDECODE").is_some(),
            is_under_copilot: variable("COPILOT_CLI").is_some(),
            is_under_gemini: variable("GEMINI_SESSION_ID").is_some(),
            origin,
            project_dir: variable("CLAUDE_PROJECT_DIR").map(PathBuf::from),
        };
        self
    }

    /// Whether it comes from holo's plugin, which is on in projects that want nothing of holo too.
    pub fn is_from_plugin(&self) -> bool {
        self.environment.origin == Origin::Plugin
    }

    /// Claude Code, unless something shows otherwise.
    pub(super) fn client(&self) -> Client {
        let environment = &self.environment;
        let event = self.hook_event_name.as_deref().unwrap_or_default();
        let transcript = self.transcript_path.as_ref().and_then(|path| path.file_name()?.to_str());
        // Of the clients that share Claude Code's spelling, only it and Codex send no time.
        let is_timed = self.timestamp.is_some();
        let is_claude_codes = environment.is_under_claude_code && transcript.is_some() && !is_timed;
        match environment.named {
            // These two read each other's hooks.
            Some(Client::Copilot | Client::VsCode) if environment.is_under_copilot => {
                Client::Copilot
            }
            Some(Client::Copilot) if is_timed => Client::VsCode,
            Some(named) => named,
            None if self.cursor_version.is_some() || CURSOR_EVENTS.contains(&event) => {
                Client::Cursor
            }
            None if GEMINI_EVENTS.contains(&event) => Client::Gemini,
            None if self.turn_id.is_some() || transcript.is_some_and(is_codex_transcript) => {
                Client::Codex
            }
            None if environment.is_under_gemini => Client::Gemini,
            None if environment.is_under_copilot && !is_claude_codes => Client::Copilot,
            None if is_timed => Client::VsCode,
            None => Client::ClaudeCode,
        }
    }
}

fn is_codex_transcript(name: &str) -> bool {
    name.starts_with("rollout-")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn client(input: &Value, environment: Environment) -> Client {
        let mut call = Call::read(input.to_string().as_bytes()).unwrap();
        call.environment = environment;
        call.client()
    }

    #[test]
    fn the_input_alone_tells_most_clients_apart() {
        for (input, expected) in [
            (json!({}), Client::ClaudeCode),
            (json!({"transcript_path": "/s/rollout-1.jsonl"}), Client::Codex),
            (json!({"hook_event_name": "postToolUseFailure"}), Client::Cursor),
            (json!({"hook_event_name": "BeforeTool", "timestamp": "t"}), Client::Gemini),
            (json!({"hook_event_name": "PreToolUse", "timestamp": "t"}), Client::VsCode),
        ] {
            assert_eq!(client(&input, Environment::default()), expected);
        }
    }

    #[test]
    fn a_client_that_copilot_started_is_not_taken_for_copilot() {
        for (input, expected) in [
            (json!({"timestamp": "t"}), Client::Copilot),
            (json!({"transcript_path": "/s/1.jsonl"}), Client::ClaudeCode),
            (json!({"turn_id": "1"}), Client::Codex),
        ] {
            let (is_under_copilot, is_under_claude_code) = (true, true);
            let both = Environment { is_under_claude_code, is_under_copilot, ..Default::default() };
            assert_eq!(client(&input, both), expected);
        }
    }
}
