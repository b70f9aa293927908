//! Lists the parts of each client's setup, and the file that each goes in.

use std::path::{Path, PathBuf};

use crate::edit::{Block, Dialect, Edit, JsonHook, JsonServer, PROGRAM, TomlServer};
use crate::hook::Event;
use crate::part::{Part, Role};
use crate::{Client, Error, Reach, Site};

const GUIDANCE: &str = include_str!("guidance.md");
/// Claude Code reads `AGENTS.md` only while there is no `CLAUDE.md`, so a new one has to import it.
const IMPORT_AGENTS: &str = "<!-- holo: this file would hide AGENTS.md -->\n@AGENTS.md\n";
const CURSOR_RULE: &str = "---\nalwaysApply: true\n---\n";
const VSCODE_RULE: &str = "---\napplyTo: \"**\"\n---\n";

/// The parts of `client`'s setup.
pub(crate) fn parts(client: Client, reach: Reach, site: &Site) -> Result<Vec<Part>, Error> {
    let mut layout = Layout { client, site, parts: Vec::new() };
    let project = |path: &str| site.root.join(path);
    let homes = || site.homes.as_ref().ok_or(Error::NoHome);
    match (client, reach) {
        (Client::ClaudeCode, Reach::Shared) => {
            let hides = project("AGENTS.md").exists() && !project(".claude/CLAUDE.md").exists();
            layout
                .server(project(".mcp.json"), &["mcpServers"])
                .hooks(&project(".claude/settings.json"))
                .guidance(project("CLAUDE.md"), if hides { IMPORT_AGENTS } else { "" })
        }
        // A rule, because `CLAUDE.local.md` would hide `AGENTS.md` too.
        (Client::ClaudeCode, Reach::Local) => layout
            .server(homes()?.claude.join(".claude.json"), &["projects", &key(site), "mcpServers"])
            .hooks(&project(".claude/settings.local.json"))
            .guidance(project(".claude/rules/holo.local.md"), "")
            .excluding(&[".claude/settings.local.json", ".claude/rules/holo.local.md"]),
        (Client::Codex, Reach::Shared) => layout
            .toml_server(project(".codex/config.toml"))
            .hooks(&project(".codex/hooks.json"))
            .guidance(project("AGENTS.md"), ""),
        // No guidance: Codex's private file, `AGENTS.override.md`, would hide the team's.
        (Client::Codex, Reach::Local) => layout
            .toml_server(homes()?.codex.join("config.toml"))
            .hooks_everywhere(&homes()?.codex.join("hooks.json")),
        (Client::Cursor, Reach::Shared) => layout
            .server(project(".cursor/mcp.json"), &["mcpServers"])
            .hooks(&project(".cursor/hooks.json"))
            .guidance(project(".cursor/rules/holo.mdc"), CURSOR_RULE),
        (Client::Cursor, Reach::Local) => layout
            .server(homes()?.cursor.join("mcp.json"), &["mcpServers"])
            .hooks_everywhere(&homes()?.cursor.join("hooks.json"))
            .guidance(project(".cursor/rules/holo.local.mdc"), CURSOR_RULE)
            .excluding(&[".cursor/rules/holo.local.mdc"]),
        (Client::VsCode, Reach::Shared) => layout
            .server(project(".vscode/mcp.json"), &["servers"])
            .hooks(&project(".github/hooks/holo.json"))
            .guidance(project(".github/copilot-instructions.md"), ""),
        (Client::VsCode, Reach::Local) => {
            let hooks = ".github/hooks/holo.local.json";
            let guidance = ".github/instructions/holo.local.instructions.md";
            layout
                .server(homes()?.vscode.join("mcp.json"), &["servers"])
                .hooks(&project(hooks))
                .guidance(project(guidance), VSCODE_RULE)
                .excluding(&[hooks, guidance])
        }
    };
    Ok(layout.parts)
}

struct Layout<'a> {
    client: Client,
    site: &'a Site,
    parts: Vec<Part>,
}

impl Layout<'_> {
    fn server(&mut self, path: PathBuf, under: &[&str]) -> &mut Self {
        // The editors do not promise to start a server in the project.
        let args = match self.client {
            Client::ClaudeCode | Client::Codex => self.args(&["mcp"]),
            Client::Cursor | Client::VsCode => self.args(&["mcp", "-C", "${workspaceFolder}"]),
        };
        let under = under.iter().map(|&key| key.to_owned()).collect();
        self.with(Role::Server, path, JsonServer { under, args })
    }

    fn toml_server(&mut self, path: PathBuf) -> &mut Self {
        self.with(Role::Server, path, TomlServer { args: self.args(&["mcp"]) })
    }

    fn hooks(&mut self, path: &Path) -> &mut Self {
        self.hook(path, Event::SessionStart, &[]).tool_hooks(path)
    }

    /// These run in all the user's projects, most of which have no store and want no hint.
    fn hooks_everywhere(&mut self, path: &Path) -> &mut Self {
        self.hook(path, Event::SessionStart, &["--no-hint"]).tool_hooks(path)
    }

    fn tool_hooks(&mut self, path: &Path) -> &mut Self {
        self.hook(path, Event::PostEdit, &[]).hook(path, Event::PreToolUse, &[])
    }

    fn hook(&mut self, path: &Path, event: Event, flags: &[&str]) -> &mut Self {
        let (dialect, editors, shells) = match self.client {
            Client::ClaudeCode => {
                (Dialect::Grouped, "Edit|MultiEdit|Write|NotebookEdit", "Bash|PowerShell")
            }
            Client::Codex => (Dialect::Grouped, "apply_patch", "Bash"),
            Client::Cursor => (Dialect::Cursor, "Write|Delete", "Shell"),
            Client::VsCode => (Dialect::Flat, "", ""),
        };
        let (role, matcher) = match event {
            Event::SessionStart => (Role::SessionStart, None),
            Event::Prompt | Event::PostRead => return self,
            Event::PostEdit => (Role::PostEdit, Some(format!("{editors}|{shells}"))),
            Event::PreToolUse => (Role::PreToolUse, Some(shells.to_owned())),
        };
        // VS Code ignores matchers.
        let matcher = matcher.filter(|_| self.client != Client::VsCode);
        let command = self.args(&[&[PROGRAM, "hook", event.name()], flags].concat());
        let syncs = self.site.syncs && event != Event::PreToolUse;
        let hook = JsonHook { dialect, event, matcher, command: shell_words::join(command), syncs };
        self.with(role, path.to_owned(), hook)
    }

    fn guidance(&mut self, path: PathBuf, front_matter: &'static str) -> &mut Self {
        let (begin, end) = ("<!-- holo:begin -->".to_owned(), "<!-- holo:end -->".to_owned());
        let block = Block { begin, end, body: GUIDANCE.replace('\r', ""), front_matter };
        self.with(Role::Guidance, path, block)
    }

    fn excluding(&mut self, paths: &[&str]) -> &mut Self {
        let Some(git_dir) = &self.site.git_dir else { return self };
        let block = Block {
            begin: format!("# holo:begin {}", self.client),
            end: format!("# holo:end {}", self.client),
            body: paths.iter().flat_map(|path| ["/", path, "\n"]).collect(),
            front_matter: "",
        };
        self.with(Role::Exclusion, git_dir.join("info/exclude"), block)
    }

    fn args(&self, words: &[&str]) -> Vec<String> {
        let store = self.site.store.iter();
        let store = store.flat_map(|store| ["--store".to_owned(), store.display().to_string()]);
        words.iter().map(|&word| word.to_owned()).chain(store).collect()
    }

    fn with(&mut self, role: Role, path: PathBuf, edit: impl Edit + 'static) -> &mut Self {
        self.parts.push(Part { role, path, edit: Box::new(edit) });
        self
    }
}

/// The workspace as Claude Code names it among its `projects`.
fn key(site: &Site) -> String {
    let root = site.root.display().to_string();
    if cfg!(windows) { root.trim_start_matches(r"\\?\").replace('\\', "/") } else { root }
}
