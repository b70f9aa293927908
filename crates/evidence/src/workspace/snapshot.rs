//! Reads the files of a commit, or those that are staged, nearly as fast as the work tree's.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::{HashMap, HashSet};
use holo_git::{BlobId, ListedKind, ListedPath, Object, Objects};
use holo_receipts::WorkspacePath;

use crate::{Error, Workspace, files};

/// The files of one git tree. Those that are the same on disk are read from there, which is quicker
/// than asking git, and works in a partial clone.
#[derive(Debug)]
pub struct Snapshot<'a> {
    workspace: &'a Workspace,
    objects: Objects<'a>,
    entries: HashMap<PathBuf, (ListedKind, BlobId)>,
    differing: HashSet<PathBuf>,
    lacks_content: AtomicBool,
}

impl Workspace {
    /// The files of the commit or tree with the full id `id`.
    pub fn snapshot(&self, id: &str) -> Result<Snapshot<'_>, Error> {
        let git = self.git().ok_or_else(|| Error::UnknownRevision { revision: id.to_owned() })?;
        let listing = git.committed(id, ".")?.into_iter();
        let own = listing.filter(|listed| self.disk.refuse_reserved(&listed.path).is_ok());
        let entries = own.filter_map(|ListedPath { path, kind, blob }| Some((path, (kind, blob?))));
        Ok(Snapshot {
            workspace: self,
            objects: self.objects(),
            entries: entries.collect(),
            differing: git.differing_on_disk(id)?.into_iter().map(PathBuf::from).collect(),
            lacks_content: AtomicBool::new(false),
        })
    }
}

impl Snapshot<'_> {
    /// The files, in no order. A symbolic link or a submodule is one.
    pub fn files(&self) -> Vec<WorkspacePath> {
        self.entries.keys().cloned().filter_map(files::citable).collect()
    }

    /// The regular file that `path` leads to, through any symbolic links.
    pub fn real_file(&self, path: &str) -> Option<WorkspacePath> {
        files::citable(self.find(path)?.0)
    }

    /// The content of the file that `path` leads to.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let missing = || Error::NotFound { what: path.to_owned(), near: Vec::new() };
        let (real, blob) = self.find(path).ok_or_else(missing)?;
        if self.differing.contains(&real) {
            self.stored(path, blob)
        } else {
            Ok(self.workspace.disk.bytes(&real)?.0)
        }
    }

    /// The id of the content of the regular file at `path`.
    pub fn blob(&self, path: &str) -> Option<BlobId> {
        let &(kind, blob) = self.entries.get(Path::new(path))?;
        (kind == ListedKind::File).then_some(blob)
    }

    /// Whether the work tree has the same regular file at `path`.
    pub fn matches_disk(&self, path: &str) -> bool {
        self.blob(path).is_some() && !self.differing.contains(Path::new(path))
    }

    /// Whether something was read that this clone has not fetched.
    pub fn lacks_content(&self) -> bool {
        self.lacks_content.load(Ordering::Relaxed)
    }

    fn find(&self, path: &str) -> Option<(PathBuf, BlobId)> {
        let real = files::without_links(path.as_ref(), |link| self.target(link))?;
        let blob = self.blob(real.to_str()?)?;
        Some((real, blob))
    }

    fn target(&self, link: &Path) -> Option<PathBuf> {
        let &(_, blob) = self.entries.get(link).filter(|(kind, _)| *kind == ListedKind::Link)?;
        Some(String::from_utf8(self.stored(link.to_str()?, blob).ok()?).ok()?.into())
    }

    fn stored(&self, path: &str, blob: BlobId) -> Result<Vec<u8>, Error> {
        match self.objects.by_id(blob) {
            Object::File(bytes) => Ok(bytes),
            Object::TooLarge => Err(Error::FileTooLarge { path: path.to_owned() }),
            _ => {
                self.lacks_content.store(true, Ordering::Relaxed);
                Err(Error::Git { message: format!("this clone lacks the content of {path}") })
            }
        }
    }
}
