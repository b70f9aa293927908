//! The directories that a setup is made in.

use std::path::{Path, PathBuf};

use holo_git::{Git, Runner};
use holo_ledger::Workspace;

/// A workspace, and the user who works in it.
#[derive(Debug, Clone)]
pub struct Site {
    pub(crate) root: PathBuf,
    pub(crate) git_dir: Option<PathBuf>,
    git: Option<Runner>,
    pub(crate) homes: Option<Homes>,
    pub(crate) store: Option<PathBuf>,
    pub(crate) syncs: bool,
}

/// Where each client keeps the user's own settings.
#[derive(Debug, Clone)]
pub struct Homes {
    /// The directory that holds `.claude.json`.
    pub claude: PathBuf,
    /// Usually `~/.codex`.
    pub codex: PathBuf,
    /// Usually `~/.cursor`.
    pub cursor: PathBuf,
    /// The default profile of VS Code, `Code/User`.
    pub vscode: PathBuf,
}

impl Site {
    /// Without `homes`, only shared setups can be made or found.
    pub fn new(workspace: &Workspace, homes: Option<Homes>) -> Self {
        let git_dir = workspace.git_common_dir().map(Path::to_owned);
        let git = workspace.git().map(Git::runner).map(Runner::read_only);
        Self { root: workspace.root().to_owned(), git_dir, git, homes, store: None, syncs: false }
    }

    /// Makes the server and the hooks use the store at this absolute path, not the workspace's own.
    pub fn with_store(self, store: PathBuf) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Makes the hooks start a sync in the background, including hooks that are already installed.
    pub fn syncing(self) -> Self {
        Self { syncs: true, ..self }
    }

    /// `path` as a person would name it: from the root, if it is in the workspace.
    pub(crate) fn shorten(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_owned()
    }

    pub(crate) fn tracks(&self, path: &Path) -> bool {
        let lists = |git: &Runner| {
            let listed = git.command(&["--literal-pathspecs", "ls-files", "--"]).arg(path).output();
            listed.is_ok_and(|run| !run.stdout.is_empty())
        };
        path.starts_with(&self.root) && self.git.as_ref().is_some_and(lists)
    }
}
