//! Where a project's files are read from: the work tree, or a tree that git has stored.

use std::sync::Arc;

use holo_evidence::{Error, Snapshot, Workspace};
use holo_receipts::WorkspacePath;

#[derive(Debug, Clone)]
pub(crate) enum Source<'w> {
    Disk(&'w Workspace),
    Stored(Arc<Snapshot<'w>>),
}

impl<'w> Source<'w> {
    /// The commit or tree with the full id `id`.
    pub(crate) fn stored(workspace: &'w Workspace, id: &str) -> Result<Self, Error> {
        Ok(Self::Stored(Arc::new(workspace.snapshot(id)?)))
    }

    pub(crate) fn files(&self) -> Vec<WorkspacePath> {
        match self {
            Self::Disk(workspace) => workspace.files(),
            Self::Stored(snapshot) => snapshot.files(),
        }
    }

    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        match self {
            Self::Disk(workspace) => workspace.read(path),
            Self::Stored(snapshot) => snapshot.read(path),
        }
    }

    /// The file that `path` leads to, if there is one in the workspace.
    pub(crate) fn real_file(&self, path: &str) -> Option<WorkspacePath> {
        match self {
            Self::Disk(workspace) => {
                let real = workspace.root().join(path).canonicalize().ok()?;
                workspace.path(real.to_str()?).ok().filter(|_| real.is_file())
            }
            Self::Stored(snapshot) => snapshot.real_file(path),
        }
    }

    /// Whether something may be at `path` that is not among the files, as an ignored file is not.
    pub(crate) fn may_have_unlisted(&self, path: &str) -> bool {
        match self {
            Self::Disk(workspace) => workspace.has(path).unwrap_or(true),
            Self::Stored(_) => false,
        }
    }

    /// Whether `other` is known to have the same file at `path`.
    pub(crate) fn agrees_with(&self, other: &Self, path: &str) -> bool {
        match (self, other) {
            (Self::Disk(_), Self::Disk(_)) => true,
            (Self::Disk(_), Self::Stored(one)) | (Self::Stored(one), Self::Disk(_)) => {
                one.matches_disk(path)
            }
            (Self::Stored(one), Self::Stored(other)) => {
                one.blob(path).is_some_and(|blob| other.blob(path) == Some(blob))
            }
        }
    }

    /// Whether something was read that a partial clone has not fetched.
    pub(crate) fn lacks_content(&self) -> bool {
        matches!(self, Self::Stored(snapshot) if snapshot.lacks_content())
    }
}
