//! Finds the workspace that a call is about, and keeps a ledger open on each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use holo_codes::ErrorCode;
use holo_ledger::{Embedder, Error, Ledger, Workspace};
use holo_store::Store;

use crate::refusal::Refusal;

/// A client gives up on a call after about a minute, and should learn before then who holds the
/// lock.
const LOCK_LIMIT: Duration = Duration::from_secs(20);

/// An agent that makes a worktree for each task must not grow the server without end.
const MAX_OPEN: usize = 32;

/// The project and the store that a server uses.
#[derive(Debug, Clone)]
pub struct Config {
    /// The project's directory. Paths in calls start from it.
    pub dir: PathBuf,
    /// The store, if not the workspace's own.
    pub store: Option<PathBuf>,
    /// A store that is not in a directory. It comes before `store`.
    pub database: Option<Store>,
    /// The user's configuration directory, which has the results of allowed commands.
    pub user_config: Option<PathBuf>,
}

/// A workspace of the project, as it was found for one call.
pub(crate) struct Worktree {
    workspace: Workspace,
    is_project: bool,
}

/// Ledgers outlive calls because each remembers the git user, which costs a process to ask for.
pub(crate) struct Ledgers {
    config: Config,
    embedder: Option<Arc<dyn Embedder>>,
    /// By workspace root and git directory: `git init` may happen while the server runs.
    open: HashMap<(PathBuf, Option<PathBuf>), Ledger>,
}

impl Worktree {
    pub(crate) fn root(&self) -> &Path {
        self.workspace.root()
    }
}

impl Ledgers {
    pub(crate) fn new(config: Config, embedder: Option<Arc<dyn Embedder>>) -> Self {
        Self { config, embedder, open: HashMap::new() }
    }

    /// Whether the project is known to have no store. One that cannot be opened is still a store.
    pub(crate) fn lacks_store(&self) -> bool {
        let Config { dir, store, database, .. } = &self.config;
        let is_missing = |error: Error| error.code() == ErrorCode::NoStore;
        database.is_none()
            && Workspace::discover(dir)
                .is_ok_and(|project| Ledger::open(project, store.as_deref()).is_err_and(is_missing))
    }

    /// The project's own workspace, or the one that holds `worktree` if it shares the repository.
    pub(crate) fn find(&self, worktree: Option<&Path>) -> Result<Worktree, Refusal> {
        let project = Workspace::discover(&self.config.dir).map_err(|error| {
            Refusal::new(
                ErrorCode::NoWorkspace,
                format!("cannot open the project's directory: {error}"),
            )
        })?;
        let Some(worktree) = worktree else {
            return Ok(Worktree { workspace: project, is_project: true });
        };
        let is_sibling = |other: &Workspace| {
            project.git_common_dir().is_some_and(|git| other.git_common_dir() == Some(git))
        };
        match Workspace::discover(&self.config.dir.join(worktree)) {
            Ok(named) if named.root() == project.root() => {
                Ok(Worktree { workspace: project, is_project: true })
            }
            Ok(named) if is_sibling(&named) => {
                let workspace = Workspace::at(named.root()).map_err(Error::from)?;
                Ok(Worktree { workspace, is_project: false })
            }
            _ => {
                let (named, project) = (worktree.display(), project.root().display());
                let message = format!("{named} is not a worktree of the repository at {project}");
                Err(Refusal::new(ErrorCode::NotAWorktree, message))
            }
        }
    }

    /// The ledger as seen from `worktree`, recording `client` on what it writes.
    pub(crate) fn ledger(&mut self, worktree: Worktree, client: &str) -> Result<&Ledger, Refusal> {
        let key =
            (worktree.root().to_owned(), worktree.workspace.git_common_dir().map(Path::to_owned));
        let kept = self.open.remove(&key).filter(|ledger| ledger.dir().is_dir());
        let ledger = kept.map_or_else(|| self.open_at(worktree, client), Ok)?.with_client(client);
        if self.open.len() >= MAX_OPEN {
            self.open.clear();
        }
        Ok(self.open.entry(key).or_insert(ledger))
    }

    fn open_at(&mut self, worktree: Worktree, client: &str) -> Result<Ledger, Refusal> {
        // A store from before `git init` lies in the project, where no other worktree would look.
        let store = if worktree.is_project {
            self.config.store.clone()
        } else {
            Some(self.ledger(self.find(None)?, client)?.dir().to_owned())
        };
        let workspace =
            self.config.user_config.iter().fold(worktree.workspace, Workspace::with_config);
        let ledger = match self.config.database.clone() {
            Some(database) => Ledger::on(workspace, database),
            None => Ledger::open(workspace, store.as_deref())?,
        };
        Ok(self
            .embedder
            .iter()
            .cloned()
            .fold(ledger.with_lock_limit(LOCK_LIMIT), Ledger::with_embedder))
    }
}
