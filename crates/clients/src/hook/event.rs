//! The moments at which a client calls a hook, and their names.

/// A moment at which a client calls holo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    SessionStart,
    Prompt,
    PostRead,
    PostEdit,
    PreToolUse,
}

impl Event {
    /// The word after `holo hook`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "session-start",
            Self::Prompt => "prompt",
            Self::PostRead => "post-read",
            Self::PostEdit => "post-edit",
            Self::PreToolUse => "pre-tool-use",
        }
    }

    /// What most clients call it.
    pub(crate) fn trigger(self) -> &'static str {
        match self {
            Self::SessionStart => "SessionStart",
            Self::Prompt => "UserPromptSubmit",
            Self::PostRead | Self::PostEdit => "PostToolUse",
            Self::PreToolUse => "PreToolUse",
        }
    }
}
