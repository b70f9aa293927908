//! One part of a setup, such as a hook, and the file that it goes in.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::edit::Edit;

/// What a piece of a setup is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Starts `holo mcp`.
    Server,
    /// Runs `holo hook session-start`.
    SessionStart,
    /// Runs `holo hook post-edit`.
    PostEdit,
    /// Runs `holo hook pre-tool-use`. It is added only for a guard.
    PreToolUse,
    /// Tells the agent when to use its memory.
    Guidance,
    /// Keeps a local setup's files out of `git status`.
    Exclusion,
}

pub(crate) struct Part {
    pub(crate) role: Role,
    pub(crate) path: PathBuf,
    pub(crate) edit: Box<dyn Edit>,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Server => "MCP server",
            Self::SessionStart => "session-start hook",
            Self::PostEdit => "post-edit hook",
            Self::PreToolUse => "pre-tool-use hook",
            Self::Guidance => "guidance",
            Self::Exclusion => "ignore rules",
        })
    }
}
