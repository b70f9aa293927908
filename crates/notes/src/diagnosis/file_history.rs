//! The versions of one cited file, each read and parsed once for all of its citations.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use holo_evidence::{FileVersion, Workspace};
use holo_git::{Change, Object, Version};
use holo_receipts::{Citation, WorkspacePath};

use crate::proof::Past;

/// How many of a file's changes are looked through for the one that made a citation stale.
const MAX_CHANGES: usize = 100;

pub(super) struct FileHistory<'a> {
    workspace: &'a Workspace,
    past: Option<Past<'a>>,
    /// The path that it was cited at.
    pub(super) cited: &'a WorkspacePath,
    /// The path that it has today, unless it is gone.
    pub(super) path: Option<WorkspacePath>,
    versions: RefCell<HashMap<Version, Option<Rc<FileVersion>>>>,
    commits: RefCell<HashMap<String, Option<Rc<FileVersion>>>>,
}

/// The change that made a citation stale, and the last version in which it held.
pub(super) struct Ending {
    pub(super) path: WorkspacePath,
    pub(super) change: Change,
    pub(super) before: Rc<FileVersion>,
}

impl<'a> FileHistory<'a> {
    pub(super) fn new(
        workspace: &'a Workspace,
        past: Option<Past<'a>>,
        cited: &'a WorkspacePath,
    ) -> Self {
        let path = match workspace.has(cited.as_str()) {
            Ok(false) => past.and_then(|past| past.new_path(cited.as_str())?.try_into().ok()),
            Ok(true) | Err(_) => Some(cited.clone()),
        };
        let (versions, commits) = Default::default();
        Self { workspace, past, cited, path, versions, commits }
    }

    /// Its path today, if that is another.
    pub(super) fn new_path(&self) -> Option<&WorkspacePath> {
        self.path.as_ref().filter(|path| *path != self.cited)
    }

    pub(super) fn today(&self) -> Option<Rc<FileVersion>> {
        self.version(Version::OnDisk)
    }

    pub(super) fn at_commit(&self, commit: &str) -> Option<Rc<FileVersion>> {
        let read = || match self.past?.objects.get(commit, self.cited.as_str()) {
            Ok(Object::File(bytes)) => Some(Rc::new(FileVersion::new(self.cited.clone(), &bytes))),
            _ => None,
        };
        self.commits.borrow_mut().entry(commit.to_owned()).or_insert_with(read).clone()
    }

    /// The latest change before which `citation` held, and after which it did not.
    pub(super) fn ending(&self, citation: &Citation) -> Option<Ending> {
        let history = self.past?.history;
        let holding = |version| self.version(version).filter(|file| file.holds(citation));
        let paths = self.new_path().into_iter().chain([self.cited]);
        let changes = paths
            .flat_map(|path| history.of(path.as_str()).iter().map(move |change| (path, *change)));
        changes.take(MAX_CHANGES).find_map(|(path, change)| {
            let before = holding(Version::Blob(change.before?))?;
            holding(change.after).is_none().then(|| Ending { path: path.clone(), change, before })
        })
    }

    fn version(&self, version: Version) -> Option<Rc<FileVersion>> {
        let read = || {
            let bytes = match version {
                Version::Deleted => None,
                Version::Blob(blob) => self.past?.objects.blob(blob),
                Version::OnDisk => self.workspace.read(self.path.as_ref()?.as_str()).ok(),
            };
            let path = self.path.as_ref().unwrap_or(self.cited);
            Some(Rc::new(FileVersion::new(path.clone(), &bytes?)))
        };
        self.versions.borrow_mut().entry(version).or_insert_with(read).clone()
    }
}
