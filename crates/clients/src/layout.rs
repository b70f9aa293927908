//! Lists the parts of each client's setup, and the file that each goes in.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::CstInputValue;

use crate::edit::{
    AllowRules, Block, Dialect, Edit, HookCommand, JsonHook, JsonServer, PROGRAM, Plugin, TextFile,
    TomlServer,
};
use crate::hook::Event;
use crate::part::{Part, Role};
use crate::trigger::Trigger;
use crate::{Client, Error, Homes, Reach, Site, settings};

const GUIDANCE: &str = include_str!("guidance.md");
/// Claude Code reads `AGENTS.md` only while there is no `CLAUDE.md`, so a new one has to import it.
const IMPORT_AGENTS: &str = "<!-- holo: this file would hide AGENTS.md -->\n@AGENTS.md\n";
const CURSOR_RULE: &str = "---\nalwaysApply: true\n---\n";
const COPILOT_RULE: &str = "---\napplyTo: \"**\"\n---\n";
const CLAUDE_LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// The variables that choose the store, the guards and the database's credentials. Codex hands a
/// server only those that its entry names.
const CODEX_VARIABLES: &[&str] = &[
    "HOLO_STORE",
    "HOLO_CONFIG_DIR",
    "HOLO_DATA_DIR",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "PGUSER",
    "PGPASSWORD",
    "PGPASSFILE",
    "PGSSLMODE",
    "PGSSLROOTCERT",
    "PGSSLCERT",
    "PGSSLKEY",
];

/// Those of them that Gemini CLI may take for secrets, and withhold unless the entry names them.
const GEMINI_VARIABLES: [&str; 5] =
    ["HOLO_STORE", "PGPASSWORD", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY"];

/// The parts of `client`'s setup. Those of one file are next to each other.
pub(crate) fn parts(client: Client, reach: Reach, site: &Site) -> Result<Vec<Part>, Error> {
    let mut layout = Layout { client, reach, site, parts: Vec::new() };
    match reach {
        Reach::Shared => layout.shared(),
        Reach::Local => layout.local(site.homes.as_ref().ok_or(Error::NoHome)?),
    }
    Ok(layout.parts)
}

struct Layout<'a> {
    client: Client,
    reach: Reach,
    site: &'a Site,
    parts: Vec<Part>,
}

impl Layout<'_> {
    fn shared(&mut self) {
        let site = self.site;
        let project = |path: &str| site.root.join(path);
        match self.client {
            Client::ClaudeCode => {
                let settings = project(".claude/settings.json");
                let hides = project("AGENTS.md").exists() && !project(".claude/CLAUDE.md").exists();
                self.server(project(".mcp.json"), &["mcpServers"]);
                self.hooks(&settings);
                self.allow_rules(settings.clone());
                self.guidance(project("CLAUDE.md"), if hides { IMPORT_AGENTS } else { "" });
                if site.git_dir.is_some() {
                    self.borrow(|layout| layout.copy_for_subfolders(&settings));
                }
            }
            Client::Codex => {
                self.toml_server(project(".codex/config.toml"));
                self.hooks(&project(".codex/hooks.json"));
                self.guidance(project("AGENTS.md"), "");
                // In a linked worktree, Codex reads the main checkout's hooks instead.
                let main = site.main_root.join(".codex");
                if !is_same_file(&project(".codex"), &main) {
                    self.hooks(&main.join("hooks.json"));
                }
            }
            Client::Copilot => {
                self.borrow(|layout| layout.server(project(".mcp.json"), &["mcpServers"]));
                self.hooks(&project(".github/hooks/holo-copilot.json"));
                self.guidance(project(".github/copilot-instructions.md"), "");
            }
            Client::Cursor => {
                self.editor_server(project(".cursor/mcp.json"), "mcpServers");
                self.hooks(&project(".cursor/hooks.json"));
                self.guidance(project(".cursor/rules/holo.mdc"), CURSOR_RULE);
            }
            Client::Gemini => {
                let names = settings::gemini_instruction_names(&site.root, None);
                self.server(project(".gemini/settings.json"), &["mcpServers"]);
                self.hooks(&project(".gemini/settings.json"));
                self.guidance(project(&names[0]), "");
            }
            Client::OpenCode => {
                // It reads `CLAUDE.md` only while there is no `AGENTS.md`, and imports nothing.
                let reads_claude = project("CLAUDE.md").exists() && !project("AGENTS.md").exists();
                self.opencode_server(&site.root);
                self.plugin(&project(".opencode/plugins/holo.js"));
                self.guidance(project(if reads_claude { "CLAUDE.md" } else { "AGENTS.md" }), "");
            }
            Client::VsCode => {
                self.editor_server(project(".vscode/mcp.json"), "servers");
                // For sessions that run on Copilot CLI's harness.
                self.borrow(|layout| layout.server(project(".mcp.json"), &["mcpServers"]));
                self.hooks(&project(".github/hooks/holo.json"));
                self.guidance(project(".github/copilot-instructions.md"), "");
            }
        }
    }

    fn local(&mut self, homes: &Homes) {
        let site = self.site;
        let project = |path: &str| site.root.join(path);
        let copilot_servers = homes.copilot.join("mcp-config.json");
        match self.client {
            Client::ClaudeCode => {
                // A rule, because `CLAUDE.local.md` would hide `AGENTS.md` too.
                let rule = ".claude/rules/holo.local.md";
                let under = ["projects", &site.claude_project(), "mcpServers"];
                self.server(homes.claude_state.clone(), &under);
                // The main checkout's file serves every worktree. A worktree's own is read too.
                let (main, own) =
                    (site.main_root.join(CLAUDE_LOCAL_SETTINGS), project(CLAUDE_LOCAL_SETTINGS));
                self.hooks(&main);
                self.allow_rules(main.clone());
                if !is_same_file(&own, &main) && text_of(&own).contains("holo hook") {
                    self.hooks(&own);
                }
                self.guidance(project(rule), "");
                self.excluding(&[CLAUDE_LOCAL_SETTINGS, rule]);
            }
            // No guidance: Codex's private file, `AGENTS.override.md`, would hide the team's.
            Client::Codex => {
                self.toml_server(homes.codex.join("config.toml"));
                self.hooks(&homes.codex.join("hooks.json"));
            }
            Client::Copilot => {
                self.server(copilot_servers, &["mcpServers"]);
                self.copilot_local_files(".github/hooks/holo-copilot.local.json");
            }
            Client::Cursor => {
                let rule = ".cursor/rules/holo.local.mdc";
                self.editor_server(homes.cursor.join("mcp.json"), "mcpServers");
                self.hooks(&homes.cursor.join("hooks.json"));
                self.guidance(project(rule), CURSOR_RULE);
                self.excluding(&[rule]);
            }
            // No guidance here either: neither client has a private file for one project.
            Client::Gemini => {
                self.server(homes.gemini.join("settings.json"), &["mcpServers"]);
                self.hooks(&homes.gemini.join("settings.json"));
            }
            Client::OpenCode => {
                self.opencode_server(&homes.opencode);
                self.plugin(&homes.opencode.join("plugins/holo.js"));
            }
            Client::VsCode => {
                self.editor_server(homes.vscode.join("mcp.json"), "servers");
                self.borrow(|layout| layout.server(copilot_servers, &["mcpServers"]));
                self.copilot_local_files(".github/hooks/holo.local.json");
            }
        }
    }

    /// Claude Code reads `settings.json` only in the folder where it starts, and the main checkout's
    /// `settings.local.json` wherever it starts. A command that is in both runs once.
    fn copy_for_subfolders(&mut self, settings: &Path) {
        let (original, copy) = (text_of(settings), self.site.main_root.join(CLAUDE_LOCAL_SETTINGS));
        for &trigger in Trigger::all(self.client) {
            let hook = self.hook(trigger, settings).copying(&original);
            self.add(trigger.event.into(), copy.clone(), hook);
        }
        self.allow_rules(copy);
        self.excluding(&[CLAUDE_LOCAL_SETTINGS]);
    }

    fn copilot_local_files(&mut self, hooks: &str) {
        let guidance = ".github/instructions/holo.local.instructions.md";
        self.hooks(&self.site.root.join(hooks));
        self.guidance(self.site.root.join(guidance), COPILOT_RULE);
        self.excluding(&[hooks, guidance]);
    }

    fn server(&mut self, path: PathBuf, under: &[&str]) {
        let mut server = JsonServer::stdio(under, self.server_args(&[]));
        match self.client {
            // Otherwise the model has to search for the tools before it can call them.
            Client::ClaudeCode => server.additions.push(("alwaysLoad", true.into())),
            Client::Gemini => {
                let passed_on = |name: &str| (name.to_owned(), format!("${name}").into());
                let variables = CstInputValue::Object(GEMINI_VARIABLES.map(passed_on).into());
                server.additions.push(("env", variables));
            }
            _ => {}
        }
        self.add(Role::Server, path, server);
    }

    /// The editors do not promise to start a server in the project.
    fn editor_server(&mut self, path: PathBuf, under: &str) {
        let args = self.server_args(&["-C", "${workspaceFolder}"]);
        self.add(Role::Server, path, JsonServer::stdio(&[under], args));
    }

    fn opencode_server(&mut self, dir: &Path) {
        let (plain, commented) = (dir.join("opencode.json"), dir.join("opencode.jsonc"));
        let path = if commented.exists() && !plain.exists() { commented } else { plain };
        let command = [vec![PROGRAM.to_owned()], self.server_args(&[])].concat();
        let fields = vec![("type", "local".into()), ("command", command.into())];
        let server = JsonServer { under: vec!["mcp".into()], fields, additions: Vec::new() };
        self.add(Role::Server, path, server);
    }

    fn toml_server(&mut self, path: PathBuf) {
        let server = TomlServer { args: self.server_args(&[]), variables: CODEX_VARIABLES };
        self.add(Role::Server, path, server);
    }

    fn server_args(&self, flags: &[&str]) -> Vec<String> {
        let words = ["mcp"].iter().chain(flags).map(|&word| word.to_owned());
        words.chain(self.store().into_iter().flat_map(|store| ["--store".into(), store])).collect()
    }

    fn store(&self) -> Option<String> {
        self.site.store.as_ref().map(|store| store.display().to_string())
    }

    fn hooks(&mut self, path: &Path) {
        for &trigger in Trigger::all(self.client) {
            self.add(trigger.event.into(), path.to_owned(), self.hook(trigger, path));
        }
    }

    fn hook(&self, trigger: Trigger, path: &Path) -> JsonHook {
        let dialect = match self.client {
            Client::ClaudeCode | Client::Codex => Dialect::Grouped,
            Client::Gemini => Dialect::Gemini,
            _ => Dialect::Flat,
        };
        JsonHook::new(dialect, trigger, self.command(trigger, path))
    }

    fn plugin(&mut self, path: &Path) {
        for &trigger in Trigger::all(self.client) {
            let plugin = Plugin { command: self.command(trigger, path) };
            self.add(trigger.event.into(), path.to_owned(), plugin);
        }
    }

    fn command(&self, trigger: Trigger, path: &Path) -> HookCommand {
        let event = trigger.event;
        let main = Trigger::all(self.client).iter().find(|other| other.event == event);
        let is_main = main.is_some_and(|main| main.name == trigger.name);
        // These run in all the user's projects, most of which have no store and want no hint.
        let runs_everywhere =
            self.site.homes.as_ref().is_some_and(|homes| path.starts_with(homes.of(self.client)))
                && self.reach == Reach::Local;
        // Other clients run Claude Code's hooks too. The guard's call shows all that it needs, and
        // a flag that an older holo does not know would make it deny every command.
        let names_client = self.client != Client::ClaudeCode && event != Event::PreToolUse;
        let may_sync = is_main && matches!(event, Event::SessionStart | Event::PostEdit);
        HookCommand {
            event,
            no_hint: event == Event::SessionStart && (runs_everywhere || !is_main),
            store: self.store(),
            syncs: self.site.syncs && may_sync,
            client: names_client.then_some(self.client),
        }
    }

    fn allow_rules(&mut self, path: PathBuf) {
        self.add(Role::AllowRules, path, AllowRules);
    }

    fn guidance(&mut self, path: PathBuf, front_matter: &'static str) {
        let (begin, end) = ("<!-- holo:begin -->".to_owned(), "<!-- holo:end -->".to_owned());
        let block = Block { begin, end, body: GUIDANCE.replace('\r', ""), front_matter };
        self.add(Role::Guidance, path, block);
    }

    fn excluding(&mut self, paths: &[&str]) {
        let Some(git_dir) = &self.site.git_dir else { return };
        let whose = if self.reach == Reach::Shared { " (shared setup)" } else { "" };
        let block = Block {
            begin: format!("# holo:begin {}{whose}", self.client),
            end: format!("# holo:end {}{whose}", self.client),
            body: paths.iter().flat_map(|path| ["/", path, "\n"]).collect(),
            front_matter: "",
        };
        self.add(Role::Exclusion, git_dir.join("info/exclude"), block);
    }

    /// Marks the parts that `add` adds as borrowed from another setup.
    fn borrow(&mut self, add: impl FnOnce(&mut Self)) {
        let first = self.parts.len();
        add(self);
        for part in &mut self.parts[first..] {
            part.is_borrowed = true;
        }
    }

    fn add(&mut self, role: Role, path: PathBuf, edit: impl Edit + 'static) {
        self.parts.push(Part { role, path, edit: Box::new(edit), is_borrowed: false });
    }
}

/// A file that cannot be read counts as empty here. The plan reports it.
fn text_of(path: &Path) -> String {
    TextFile::read(path).map(|file| file.text()).unwrap_or_default()
}

/// People link a worktree's settings to the main checkout's.
fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().ok() == Some(one))
}
