//! The directories that a setup is made in.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use holo_git::Runner;
use holo_ledger::Workspace;

use crate::Client;
use crate::program_copy::ProgramCopy;

/// A workspace, and the user who works in it.
#[derive(Debug, Clone)]
pub struct Site {
    pub(crate) root: PathBuf,
    /// The root of the main checkout, if this is a linked worktree; or else `root`.
    pub(crate) main_root: PathBuf,
    /// Whether the user stands below the root.
    pub(crate) is_in_subfolder: bool,
    pub(crate) git_dir: Option<PathBuf>,
    pub(crate) homes: Option<Homes>,
    pub(crate) store: Option<PathBuf>,
    pub(crate) syncs: bool,
    /// The `holo` that is running.
    pub(crate) program: Option<PathBuf>,
}

/// Where each client keeps the user's own settings.
#[derive(Debug, Clone)]
pub struct Homes {
    /// The home directory itself.
    pub home: PathBuf,
    /// Usually `~/.claude`.
    pub claude: PathBuf,
    /// Usually `~/.claude.json`.
    pub claude_state: PathBuf,
    /// Usually `~/.codex`.
    pub codex: PathBuf,
    /// Usually `~/.copilot`.
    pub copilot: PathBuf,
    /// Usually `~/.cursor`.
    pub cursor: PathBuf,
    /// Usually `~/.gemini`.
    pub gemini: PathBuf,
    /// Usually `~/.config/opencode`.
    pub opencode: PathBuf,
    /// The default profile of VS Code, `Code/User`.
    pub vscode: PathBuf,
}

impl Homes {
    /// This user's, as their environment moves them. `None` if there is no home directory.
    pub fn find() -> Option<Self> {
        let moved = |name| env::var_os(name).filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let usual = etcetera::choose_base_strategy().ok()?;
        let home = usual.home_dir();
        let applications = if cfg!(target_os = "macos") {
            home.join("Library/Application Support")
        } else {
            usual.config_dir()
        };
        let claude = moved("CLAUDE_CONFIG_DIR");
        let xdg_config = moved("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        Some(Self {
            home: home.to_owned(),
            claude_state: claude.as_deref().unwrap_or(home).join(".claude.json"),
            claude: claude.unwrap_or_else(|| home.join(".claude")),
            codex: moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            copilot: moved("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot")),
            cursor: home.join(".cursor"),
            gemini: moved("GEMINI_CLI_HOME").as_deref().unwrap_or(home).join(".gemini"),
            opencode: xdg_config.join("opencode"),
            vscode: applications.join("Code").join("User"),
        })
    }

    pub(crate) fn of(&self, client: Client) -> &Path {
        match client {
            Client::ClaudeCode => &self.claude,
            Client::Codex => &self.codex,
            Client::Copilot => &self.copilot,
            Client::Cursor => &self.cursor,
            Client::Gemini => &self.gemini,
            Client::OpenCode => &self.opencode,
            Client::VsCode => &self.vscode,
        }
    }
}

impl Site {
    /// Without `homes`, only shared setups can be made or found.
    pub fn new(workspace: &Workspace, homes: Option<Homes>) -> Self {
        let (root, git_dir) = (workspace.root(), workspace.git_common_dir());
        // A bare repository has no main checkout, and a submodule's git directory has another name.
        let main_root = git_dir.filter(|dir| dir.ends_with(".git")).and_then(Path::parent);
        Self {
            root: root.to_owned(),
            main_root: main_root.unwrap_or(root).to_owned(),
            is_in_subfolder: workspace.dir() != root,
            git_dir: git_dir.map(Path::to_owned),
            homes,
            store: None,
            syncs: false,
            program: None,
        }
    }

    /// Makes the server and the hooks use the store at this absolute path, not the workspace's own.
    pub fn with_store(self, store: PathBuf) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Makes the hooks start a sync in the background, including hooks that are already installed.
    pub fn syncing(self) -> Self {
        Self { syncs: true, ..self }
    }

    /// Names the `holo` that is running. Where none is [installed](crate::installed_holo), a setup
    /// then keeps a copy of it, which the server and the hooks fall back on.
    pub fn with_program(self, program: PathBuf) -> Self {
        Self { program: Some(program), ..self }
    }

    /// Where that copy is, or would be.
    pub fn program_copy(&self) -> Option<PathBuf> {
        ProgramCopy::of(self).map(|copy| copy.path)
    }

    /// Whether this is a worktree beside the repository's main checkout.
    pub fn is_linked_worktree(&self) -> bool {
        self.root != self.main_root
    }

    /// `path` as a person would name it: from the root, if it is in the workspace.
    pub(crate) fn shorten(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_owned()
    }

    /// The checkout that `path` lies in: this one, or else the main one.
    pub(crate) fn checkout_of(&self, path: &Path) -> Option<&Path> {
        [&*self.root, &*self.main_root].into_iter().find(|root| path.starts_with(root))
    }

    pub(crate) fn tracks(&self, path: &Path) -> bool {
        self.git_lists(&["--literal-pathspecs", "ls-files", "--"], path)
    }

    /// Whether `git add` would pass over `path`.
    pub(crate) fn ignores(&self, path: &Path) -> bool {
        self.git_lists(&["check-ignore", "--"], path)
    }

    /// The repository as Claude Code names it among its `projects`. Worktrees share the name.
    pub(crate) fn claude_project(&self) -> String {
        let root = self.main_root.display().to_string();
        if cfg!(windows) { root.trim_start_matches(r"\\?\").replace('\\', "/") } else { root }
    }

    fn git_lists(&self, args: &[&str], path: &Path) -> bool {
        let Some(checkout) = self.checkout_of(path).filter(|_| self.git_dir.is_some()) else {
            return false;
        };
        let listed = Runner::new(checkout).read_only().command(args).arg(path).output();
        listed.is_ok_and(|run| !run.stdout.is_empty())
    }
}
