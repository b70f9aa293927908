//! Which of a client's events run each of holo's hooks.

use crate::Client;
use crate::hook::Event::{self, PostEdit, PostRead, PreToolUse, Prompt, SessionStart};

/// One of a client's events, and the hook that it runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trigger {
    pub(crate) event: Event,
    /// The client's name for the event.
    pub(crate) name: &'static str,
    /// The tools that it follows, or whatever else the client matches on. Empty for everything.
    pub(crate) matcher: &'static str,
    /// The matcher that an earlier release wrote, and that setup may therefore replace.
    pub(crate) earlier_matcher: Option<&'static str>,
}

impl Trigger {
    /// `client`'s triggers, with the main one of each hook before its others.
    pub(crate) fn all(client: Client) -> &'static [Self] {
        match client {
            Client::ClaudeCode => CLAUDE_CODE,
            Client::Codex => CODEX,
            Client::Copilot | Client::VsCode => COPILOT,
            Client::Cursor => CURSOR,
            Client::Gemini => GEMINI,
            Client::OpenCode => OPENCODE,
        }
    }

    pub(crate) const fn new(event: Event, name: &'static str, matcher: &'static str) -> Self {
        Self { event, name, matcher, earlier_matcher: None }
    }

    pub(crate) const fn replacing(self, matcher: &'static str) -> Self {
        Self { earlier_matcher: Some(matcher), ..self }
    }
}

const SHELLS: &str = "Bash|PowerShell";

const CLAUDE_CODE: &[Trigger] = &[
    Trigger::new(SessionStart, "SessionStart", ""),
    Trigger::new(SessionStart, "SubagentStart", ""),
    Trigger::new(Prompt, "UserPromptSubmit", ""),
    Trigger::new(PostRead, "PostToolUse", "Read|Bash|PowerShell"),
    // A command that exits with an error raises this event instead.
    Trigger::new(PostRead, "PostToolUseFailure", SHELLS),
    Trigger::new(
        PostEdit,
        "PostToolUse",
        "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Agent|Task|TaskOutput",
    )
    .replacing("Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
    Trigger::new(PostEdit, "PostToolUseFailure", "Bash|PowerShell|Agent|Task"),
    Trigger::new(PreToolUse, "PreToolUse", SHELLS),
    // A skill's inline command raises no other event.
    Trigger::new(PreToolUse, "PreSkillShellCommand", ""),
];

const CODEX: &[Trigger] = &[
    Trigger::new(SessionStart, "SessionStart", ""),
    Trigger::new(SessionStart, "SubagentStart", ""),
    Trigger::new(Prompt, "UserPromptSubmit", ""),
    Trigger::new(PostRead, "PostToolUse", "Bash"),
    // Codex puts the tool's namespace in front of `wait_agent`.
    Trigger::new(PostEdit, "PostToolUse", "apply_patch|Bash|.*wait_agent")
        .replacing("apply_patch|Bash"),
    Trigger::new(PreToolUse, "PreToolUse", "Bash"),
];

/// Under capitalised event names, Copilot calls its tools what Claude Code calls them.
const COPILOT: &[Trigger] = &[
    Trigger::new(SessionStart, "SessionStart", ""),
    Trigger::new(SessionStart, "SubagentStart", ""),
    Trigger::new(SessionStart, "PreCompact", ""),
    Trigger::new(Prompt, "UserPromptSubmit", ""),
    Trigger::new(PostRead, "PostToolUse", "Read|Bash|PowerShell"),
    Trigger::new(
        PostEdit,
        "PostToolUse",
        "Edit|Write|apply_patch|Bash|PowerShell|Agent|read_agent",
    )
    .replacing(""),
    Trigger::new(PostEdit, "PostToolUseFailure", "Bash|PowerShell|Agent"),
    // Copilot denies a tool when this hook fails, as it does where holo is not installed.
    Trigger::new(PreToolUse, "PreToolUse", SHELLS).replacing(""),
];

/// Cursor takes no context with a prompt, or at the start of a subagent.
const CURSOR: &[Trigger] = &[
    Trigger::new(SessionStart, "sessionStart", ""),
    Trigger::new(SessionStart, "preCompact", ""),
    Trigger::new(PostRead, "postToolUse", "Read|Shell"),
    Trigger::new(PostEdit, "postToolUse", "Write|Delete|Shell|Task")
        .replacing("Write|Delete|Shell"),
    Trigger::new(PostEdit, "postToolUseFailure", "Shell|Task"),
    Trigger::new(PreToolUse, "preToolUse", "Shell"),
];

const GEMINI: &[Trigger] = &[
    Trigger::new(SessionStart, "SessionStart", ""),
    // With `auto` it comes before every request to the model, whether or not anything is compressed.
    Trigger::new(SessionStart, "PreCompress", "manual"),
    Trigger::new(Prompt, "BeforeAgent", ""),
    Trigger::new(PostRead, "AfterTool", "read_file|read_many_files|run_shell_command"),
    Trigger::new(PostEdit, "AfterTool", "write_file|replace|run_shell_command|invoke_agent"),
    // Gemini CLI drops this reply. The call notes what is stale before the subagent starts.
    Trigger::new(PostEdit, "BeforeTool", "invoke_agent"),
    Trigger::new(PreToolUse, "BeforeTool", "run_shell_command"),
];

/// The plugin itself chooses among the tools.
const OPENCODE: &[Trigger] = &[
    Trigger::new(SessionStart, "experimental.chat.system.transform", ""),
    Trigger::new(Prompt, "chat.message", ""),
    Trigger::new(PostRead, "tool.execute.after", ""),
    Trigger::new(PostEdit, "tool.execute.after", ""),
    Trigger::new(PreToolUse, "tool.execute.before", ""),
];
