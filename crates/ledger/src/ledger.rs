//! A store together with the workspace that its claims are checked against.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use holo_chain::Strand;
use holo_evidence::Workspace;
use holo_receipts::Provenance;
use holo_store::{Embedder, Progress, Store};

use crate::error::Result;
use crate::sources::System;
use crate::{Sources, StoreView};

/// One agent's or person's handle on the memory. Threads and processes may share a store freely.
///
/// Methods that take an `id` accept any unique prefix of an entry's id.
pub struct Ledger {
    pub(crate) store: Store,
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) sources: Arc<dyn Sources>,
    pub(crate) embedder: Option<Arc<dyn Embedder>>,
    pub(crate) allows_credentials: bool,
    pub(crate) is_shareable: bool,
    client: Option<String>,
    /// The git user's name and address. Asking costs a process, so it is done once.
    user: OnceLock<(Option<String>, Option<String>)>,
}

impl Ledger {
    /// Opens the store in `store`, or the workspace's own, creating it if there is none.
    pub fn create(workspace: Workspace, store: Option<&Path>) -> Result<Self> {
        let store = Store::create(&Self::locate(&workspace, store))?;
        Ok(Self::on(workspace, store))
    }

    /// Opens the store in `store`, or the workspace's own. A submodule that has none is part of the
    /// project around it.
    pub fn open(workspace: Workspace, store: Option<&Path>) -> Result<Self> {
        match Store::open(&Self::locate(&workspace, store)) {
            Err(missing @ holo_store::Error::NotFound(_)) if store.is_none() => {
                Self::open(workspace.superproject().ok_or(missing)?, None)
            }
            opened => Ok(Self::on(workspace, opened?)),
        }
    }

    /// Works on a store that is already open, such as one in a database.
    pub fn on(workspace: Workspace, store: Store) -> Self {
        Self {
            workspace: Arc::new(workspace.excluding(store.dir()).with_cache(store.cache_dir())),
            store,
            sources: Arc::new(System),
            embedder: None,
            allows_credentials: false,
            is_shareable: false,
            client: None,
            user: OnceLock::new(),
        }
    }

    /// The store that holds the entries, for reading.
    pub fn store(&self) -> StoreView {
        self.store.clone().into()
    }

    /// Records `client` on each entry, as the agent that wrote it.
    pub fn with_client(self, client: impl Into<String>) -> Self {
        Self { client: Some(client.into()), ..self }
    }

    /// Takes time and randomness from `sources`.
    pub fn with_sources(self, sources: Arc<dyn Sources>) -> Self {
        Self { sources, ..self }
    }

    /// Uses `embedder` once [search by meaning](crate::Upkeep::search_by_meaning) is turned on.
    pub fn with_embedder(self, embedder: Arc<dyn Embedder>) -> Self {
        Self { embedder: Some(embedder), ..self }
    }

    /// Reports long work to `progress`.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { store: self.store.with_progress(progress), ..self }
    }

    /// Waits no longer than `limit` for the store's lock, for a caller that must answer in time.
    /// Otherwise only a holder that has stalled is given up on.
    pub fn with_lock_limit(self, limit: Duration) -> Self {
        Self { store: self.store.with_lock_limit(limit), ..self }
    }

    /// Lets text that looks like a credential be written. Only a person should decide that.
    pub fn allowing_credentials(self) -> Self {
        Self { allows_credentials: true, ..self }
    }

    /// The same ledger, as it may be shown to a model or sent in a notice. Reading it yields no
    /// private note, no content of an ignored file and no output of a command.
    pub fn shareable(&self) -> Self {
        Self {
            store: self.store.clone().hiding_private(),
            workspace: Arc::clone(&self.workspace),
            sources: Arc::clone(&self.sources),
            embedder: self.embedder.clone(),
            allows_credentials: self.allows_credentials,
            is_shareable: true,
            client: self.client.clone(),
            user: self.user.clone(),
        }
    }

    /// The directory that holds `log/`.
    pub fn dir(&self) -> &Path {
        self.store.dir()
    }

    /// A directory for data that can be recomputed. It may vanish at any time, as on erasure.
    pub fn cache_dir(&self) -> PathBuf {
        self.store.cache_dir()
    }

    /// The workspace that claims are checked against.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Who is writing, and on which branch and commit.
    pub(crate) fn provenance(&self) -> Provenance {
        let (author, email) = self.user.get_or_init(|| self.workspace.git_user()).clone();
        let (branch, commit) = (self.workspace.branch(), self.workspace.commit());
        Provenance { author, branch, client: self.client.clone(), commit, email }
    }

    #[cfg(feature = "sync")]
    pub(crate) fn replica(&self) -> holo_sync::Replica<'_> {
        holo_sync::Replica { store: &self.store, git: self.workspace.git() }
    }

    pub(crate) fn fresh_strand(&self) -> Strand {
        let random = self.sources.random();
        let strand = Strand::from_bytes(std::array::from_fn(|at| random[at]));
        if strand.is_private() { self.fresh_strand() } else { strand }
    }

    /// Inside git's common directory, where every worktree shares it and no checkout can hurt it.
    /// A `.holo/` made before `git init` stays in use.
    fn locate(workspace: &Workspace, given: Option<&Path>) -> PathBuf {
        let plain = workspace.root().join(".holo");
        let in_git = workspace.git_common_dir().map(|git| git.join("holo"));
        let in_git = in_git.filter(|dir| dir.exists() || !plain.join("log").is_dir());
        given.map(Path::to_owned).or(in_git).unwrap_or(plain)
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ledger = f.debug_struct("Ledger");
        ledger
            .field("store", &self.dir())
            .field("root", &self.workspace.root())
            .finish_non_exhaustive()
    }
}
