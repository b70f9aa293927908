//! The coding agents that holo can be set up in.

use std::fmt;

/// A coding agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    /// Claude Code.
    ClaudeCode,
    /// The Codex command line and editor extension.
    Codex,
    /// Cursor.
    Cursor,
    /// Agent mode in Visual Studio Code.
    VsCode,
}

/// Whom a setup is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Everyone who clones the repository: it goes in files that are committed.
    Shared,
    /// This user: it goes in their own files, and in files that git is told to ignore.
    Local,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::Cursor, Self::VsCode];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
        }
    }

    /// What is left for a person to do. Setup never grants a client's trust on their behalf.
    pub fn next_step(self) -> &'static str {
        match self {
            Self::ClaudeCode => "start Claude Code here, and approve the holo server if it asks",
            Self::Codex => "start Codex here, trust the project, and approve both hooks in /hooks",
            Self::Cursor => "enable the holo server in Cursor's MCP settings, and open a new chat",
            Self::VsCode => "start the holo server from \"MCP: List Servers\", and open a new chat",
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
