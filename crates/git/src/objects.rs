//! Reads committed files through one `git cat-file`, started when the first is needed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::worktree::is_object_id;
use crate::{BlobId, Error, Git};

/// A reader of committed files. Outside git it has none.
#[derive(Debug)]
pub struct Objects<'a> {
    git: Option<&'a Git>,
    max_bytes: u64,
    batch: Mutex<Option<Batch>>,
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
        let find = |path: &str| self.ask(&format!("{commit}:{path}\n"));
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
        match self.ask(&format!("{id}\n")) {
            Ok(Reply::Object(Object::File(bytes))) => Some(bytes),
            _ => None,
        }
    }

    fn ask(&self, request: &str) -> Result<Reply, Error> {
        let Some(git) = self.git else { return Ok(Reply::Absent) };
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        // A failed exchange drops the process, whose output is then out of step.
        let mut batch = slot.take().map_or_else(|| Batch::start(git), Ok)?;
        let reply = batch.ask(request, self.max_bytes)?;
        *slot = Some(batch);
        Ok(reply)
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

#[derive(Debug)]
struct Batch {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Batch {
    fn start(git: &Git) -> io::Result<Self> {
        let mut command = git.command();
        command.args(["cat-file", "--batch", "--follow-symlinks"]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let replies = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, replies })
    }

    // A reply is `<request> missing`, or `[<id> ]<kind> <size>` and then that many bytes.
    fn ask(&mut self, request: &str, max_bytes: u64) -> io::Result<Reply> {
        let requests = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(request.as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let mut fields = header.trim_end().rsplit(' ');
        let (size, kind) = match (fields.next(), fields.next()) {
            (Some("missing" | "submodule"), _) => return Ok(Reply::Absent),
            (Some(size), Some(kind)) => (size.parse::<u64>().map_err(io::Error::other)?, kind),
            _ => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        let mut body = (&mut self.replies).take(size);
        let mut read = || {
            let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or(0));
            body.read_to_end(&mut bytes).map(|_| bytes)
        };
        let reply = match kind {
            "blob" if size > max_bytes => Reply::Object(Object::TooLarge),
            "blob" => Reply::Object(Object::File(read()?)),
            "tree" => Reply::Tree(read()?),
            "symlink" => Reply::Object(Object::Outside),
            _ => Reply::Object(Object::Missing),
        };
        io::copy(&mut body, &mut io::sink())?;
        self.replies.read_exact(&mut [0])?;
        Ok(reply)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
