//! The coding agents that holo can be set up in.

use std::fmt;

use crate::Site;

/// A coding agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    /// Claude Code.
    ClaudeCode,
    /// The Codex command line and editor extension.
    Codex,
    /// GitHub Copilot CLI.
    Copilot,
    /// Cursor.
    Cursor,
    /// Gemini CLI.
    Gemini,
    /// `OpenCode`.
    OpenCode,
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
    pub const ALL: [Self; 7] = [
        Self::ClaudeCode,
        Self::Codex,
        Self::Copilot,
        Self::Cursor,
        Self::Gemini,
        Self::OpenCode,
        Self::VsCode,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::VsCode => "vscode",
        }
    }

    /// The other names that people know it by.
    pub fn aliases(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &["claude"],
            Self::Codex => &["codex-cli"],
            Self::Copilot => &["copilot-cli", "github-copilot"],
            Self::Cursor => &[],
            Self::Gemini => &["gemini-cli"],
            Self::OpenCode => &["open-code"],
            Self::VsCode => &["vs-code", "code"],
        }
    }

    /// Whether there is a sign of it: its program, the user's settings for it, or the project's.
    pub fn is_present(self, site: &Site) -> bool {
        let (programs, project_files): (&[&str], &[&str]) = match self {
            Self::ClaudeCode => (&["claude"], &[".claude"]),
            Self::Codex => (&["codex"], &[".codex"]),
            Self::Copilot => (&["copilot"], &[".github/copilot"]),
            Self::Cursor => (&["cursor", "cursor-agent"], &[".cursor"]),
            Self::Gemini => (&["gemini"], &[".gemini"]),
            Self::OpenCode => (&["opencode"], &[".opencode", "opencode.json", "opencode.jsonc"]),
            Self::VsCode => (&["code"], &[".vscode"]),
        };
        programs.iter().any(|program| which::which(program).is_ok())
            || project_files.iter().any(|file| site.root.join(file).exists())
            || site.homes.as_ref().is_some_and(|homes| homes.of(self).is_dir())
    }

    /// What is left for a person to do. Setup never grants a client's trust on their behalf.
    pub fn next_step(self) -> &'static str {
        match self {
            Self::ClaudeCode => "start Claude Code here, and approve the holo server if it asks",
            Self::Codex => "start Codex here, trust the project, and approve the hooks in /hooks",
            Self::Copilot => "start Copilot here, and trust the folder if it asks",
            Self::Cursor => "enable the holo server in Cursor's MCP settings, and open a new chat",
            Self::Gemini => "start Gemini CLI in the project's top folder, and trust it if it asks",
            Self::OpenCode => "start OpenCode here",
            Self::VsCode => "start the holo server from \"MCP: List Servers\", and open a new chat",
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
