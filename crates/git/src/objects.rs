//! Reads committed files through one `git cat-file`, started when the first is needed.

use std::sync::{Mutex, PoisonError};

use crate::worktree::is_object_id;
use crate::{BlobId, CatFile, Error, Git, RawObject};

/// A reader of committed files. Outside git it has none.
#[derive(Debug)]
pub struct Objects<'a> {
    git: Option<&'a Git>,
    max_bytes: u64,
    batch: Mutex<Option<CatFile>>,
}

/// What a commit has at a path.
#[derive(Debug)]
pub enum Object {
    /// A file, with its content.
    File(Vec<u8>),
    /// A file larger than the reader's limit.
    TooLarge,
    /// A directory.
    Directory,
    /// A symbolic link that leads out of the work tree.
    Outside,
    /// Nothing.
    Missing,
}

impl<'a> Objects<'a> {
    /// A reader for files of at most `max_bytes`.
    pub fn new(git: Option<&'a Git>, max_bytes: u64) -> Self {
        Self { git, max_bytes, batch: Mutex::default() }
    }

    /// Whether this repository has `commit`. A shallow clone may not.
    pub fn has(&self, commit: &str) -> bool {
        matches!(self.get(commit, ""), Ok(Object::Directory))
    }

    /// Looks up `path`, following symbolic links. Both arguments may come from a ledger.
    ///
    /// It is an error if the commit has the path and this clone lacks the content, as a partial
    /// clone may, and as any does for a submodule.
    pub fn get(&self, commit: &str, path: &str) -> Result<Object, Error> {
        if !is_object_id(commit) {
            return Ok(Object::Missing);
        }
        // Requests are lines, so such a path would be read as a second request.
        if path.contains(['\n', '\r']) {
            return Err(Error(format!("it cannot be asked for {path:?}, which has a line break")));
        }
        let find = |path: &str| self.ask(&format!("{commit}:{path}"));
        match find(path)? {
            Reply::Object(object) => return Ok(object),
            Reply::Tree(_) => return Ok(Object::Directory),
            Reply::Absent => {}
        }
        // Git says "missing" in either case, so the nearest directory that it has must tell.
        let mut rest = path;
        while !rest.is_empty() {
            let (parent, name) = rest.rsplit_once('/').unwrap_or(("", rest));
            match find(parent)? {
                Reply::Tree(entries) if has_entry(&entries, name, commit.len() / 2) => {
                    return Err(Error(format!("this clone lacks {rest} of commit {commit:.8}")));
                }
                Reply::Absent => rest = parent,
                _ => break,
            }
        }
        Ok(Object::Missing)
    }

    /// One version of a file, unless it is too large or this clone lacks it.
    pub fn blob(&self, id: BlobId) -> Option<Vec<u8>> {
        match self.by_id(id) {
            Object::File(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// One version of a file, which is [`Object::Missing`] if this clone lacks it.
    pub fn by_id(&self, id: BlobId) -> Object {
        match self.ask(&id.to_string()) {
            Ok(Reply::Object(object)) => object,
            _ => Object::Missing,
        }
    }

    fn ask(&self, name: &str) -> Result<Reply, Error> {
        let Some(git) = self.git else { return Ok(Reply::Absent) };
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        // A failed exchange drops the process, whose output is then out of step.
        let start = || CatFile::start(&git.reader(), &["--follow-symlinks"]);
        let mut batch = slot.take().map_or_else(start, Ok)?;
        let found = batch.read(name, self.max_bytes)?;
        *slot = Some(batch);
        let Some(RawObject { kind, bytes, .. }) = found else { return Ok(Reply::Absent) };
        Ok(match kind.as_str() {
            "blob" => Reply::Object(bytes.map_or(Object::TooLarge, Object::File)),
            "tree" => Reply::Tree(bytes.unwrap_or_default()),
            "symlink" => Reply::Object(Object::Outside),
            _ => Reply::Object(Object::Missing),
        })
    }
}

// Each entry is its mode, a space, its name, a NUL and the bytes of its id.
fn has_entry(mut entries: &[u8], name: &str, id_length: usize) -> bool {
    while let Some(end) = memchr::memchr(0, entries) {
        if entries[..end].splitn(2, |&byte| byte == b' ').nth(1) == Some(name.as_bytes()) {
            return true;
        }
        entries = entries.get(end + 1 + id_length..).unwrap_or_default();
    }
    false
}

enum Reply {
    Object(Object),
    /// A directory, with its entries as git stores them.
    Tree(Vec<u8>),
    /// Git has no such object here.
    Absent,
}
