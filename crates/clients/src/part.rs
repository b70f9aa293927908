//! One part of a setup, such as a hook, and the file that it goes in.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::edit::{Edit, Found, TextFile};
use crate::hook::Event;

/// What a piece of a setup is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Starts `holo mcp`.
    Server,
    /// Runs `holo hook session-start`.
    SessionStart,
    /// Runs `holo hook prompt`.
    Prompt,
    /// Runs `holo hook post-read`.
    PostRead,
    /// Runs `holo hook post-edit`.
    PostEdit,
    /// Runs `holo hook pre-tool-use`. It is added only for a guard.
    PreToolUse,
    /// Lets the agent call the tools that only read, without asking.
    AllowRules,
    /// Tells the agent when to use its memory.
    Guidance,
    /// Keeps the user's own files out of `git status`.
    Exclusion,
    /// The copy of holo that the server and the hooks start where none is installed.
    Program,
}

pub(crate) struct Part {
    pub(crate) role: Role,
    pub(crate) path: PathBuf,
    pub(crate) edit: Box<dyn Edit>,
    /// Whether it is first of all another setup's, so that finding it is no sign of this one.
    pub(crate) is_borrowed: bool,
}

impl Part {
    /// What is in its file now. A file that cannot be read holds nothing.
    pub(crate) fn find(&self) -> Option<Found> {
        self.edit.find(&TextFile::read(&self.path).ok()?.text()).ok()?
    }

    /// Whether both are the same setting, which two setups need.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        // Each setup has ignore rules of its own, in the one file.
        self.role == other.role && self.path == other.path && self.role != Role::Exclusion
    }
}

impl From<Event> for Role {
    fn from(event: Event) -> Self {
        match event {
            Event::SessionStart => Self::SessionStart,
            Event::Prompt => Self::Prompt,
            Event::PostRead => Self::PostRead,
            Event::PostEdit => Self::PostEdit,
            Event::PreToolUse => Self::PreToolUse,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Server => "MCP server",
            Self::SessionStart => "session-start hook",
            Self::Prompt => "prompt hook",
            Self::PostRead => "post-read hook",
            Self::PostEdit => "post-edit hook",
            Self::PreToolUse => "pre-tool-use hook",
            Self::AllowRules => "allow rules",
            Self::Guidance => "guidance",
            Self::Exclusion => "ignore rules",
            Self::Program => "copy of holo",
        })
    }
}
