//! Lists the paths in the index, the work tree or a commit, each with its kind and stored content.

use std::path::PathBuf;

use crate::worktree::{is_object_id, path_from_bytes};
use crate::{BlobId, Error, Git};

/// One path that git knows of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedPath {
    /// From the root.
    pub path: PathBuf,
    /// What is there.
    pub kind: ListedKind,
    /// What git has stored for it, unless it is untracked.
    pub blob: Option<BlobId>,
}

/// What is at a listed path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListedKind {
    /// A file, or anything untracked but a repository.
    File,
    /// A tracked symbolic link.
    Link,
    /// A submodule, or an untracked repository.
    Repository,
    /// A tracked file that git does not keep in the work tree, as in a sparse checkout.
    Skipped,
}

impl Git {
    /// What is tracked. A tracked file need not be in the work tree.
    pub fn tracked(&self) -> Result<Vec<ListedPath>, Error> {
        // `git clone --no-checkout` leaves no index, and no file.
        if let Some(head) = self.commit().filter(|_| !self.index_file().exists()) {
            let skip = |listed| ListedPath { kind: ListedKind::Skipped, ..listed };
            return Ok(self.committed(&head, ".")?.into_iter().map(skip).collect());
        }
        self.list(&[], &[])
    }

    /// What is tracked, and what is untracked and not ignored: within `paths`, if any are given.
    pub fn unignored(&self, paths: &[&str]) -> Result<Vec<ListedPath>, Error> {
        self.list(&["--others", "--exclude-standard"], paths)
    }

    /// What `commit` has at or below `path`.
    pub fn committed(&self, commit: &str, path: &str) -> Result<Vec<ListedPath>, Error> {
        if !is_object_id(commit) {
            return Ok(Vec::new());
        }
        let args =
            ["--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", commit, "--", path];
        // Each record is `MODE TYPE ID`, a tab and the path.
        let parse = |record| {
            let ([mode, _, id], path) = fields(record)?;
            Some(ListedPath { path, kind: ListedKind::of(mode), blob: BlobId::parse(id) })
        };
        Ok(self.output(&args)?.split(|&byte| byte == 0).filter_map(parse).collect())
    }

    /// The file that changes whenever what is tracked does.
    pub fn index_file(&self) -> PathBuf {
        self.dir().join("index")
    }

    fn list(&self, options: &[&str], paths: &[&str]) -> Result<Vec<ListedPath>, Error> {
        let args = ["--literal-pathspecs", "ls-files", "-z", "-t", "--stage"];
        let output = self.output(&[&args, options, &["--"], paths].concat())?;
        // Each record is `? PATH`, or else `LETTER MODE ID STAGE`, a tab and the path.
        let parse = |record: &[u8]| {
            if let Some(path) = record.strip_prefix(b"? ") {
                let (path, kind) = match path.strip_suffix(b"/") {
                    Some(repository) => (repository, ListedKind::Repository),
                    None => (path, ListedKind::File),
                };
                return Some(ListedPath { path: path_from_bytes(path), kind, blob: None });
            }
            let ([letter, mode, id], path) = fields(record)?;
            let kind = match ListedKind::of(mode) {
                ListedKind::File | ListedKind::Link if letter == "S" => ListedKind::Skipped,
                kind => kind,
            };
            Some(ListedPath { path, kind, blob: BlobId::parse(id) })
        };
        let mut listed: Vec<_> = output.split(|&byte| byte == 0).filter_map(parse).collect();
        // A file in conflict is listed once for each side.
        listed.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        Ok(listed)
    }
}

impl ListedKind {
    fn of(mode: &str) -> Self {
        match mode {
            "120000" => Self::Link,
            "160000" => Self::Repository,
            _ => Self::File,
        }
    }
}

/// The first three words before a record's tab, and the path after it.
fn fields(record: &[u8]) -> Option<([&str; 3], PathBuf)> {
    let tab = memchr::memchr(b'\t', record)?;
    let mut words = str::from_utf8(&record[..tab]).ok()?.split(' ');
    Some(([words.next()?, words.next()?, words.next()?], path_from_bytes(&record[tab + 1..])))
}
