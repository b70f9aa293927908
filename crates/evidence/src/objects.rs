//! Reads committed files through one `git cat-file`, started when the first is needed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use holo_receipts::WorkspacePath;

use crate::content::Content;
use crate::git::{Git, is_object_id};
use crate::{Error, MAX_FILE_BYTES};

/// The history of a work tree. Outside git it is empty.
pub(crate) struct Objects<'a> {
    git: Option<&'a Git>,
    batch: Mutex<Option<Batch>>,
}

/// What a commit has at a path.
pub(crate) enum Object {
    File(Vec<u8>),
    TooLarge,
    Directory,
    /// A symbolic link that leads out of the work tree.
    Outside,
    Missing,
}

impl<'a> Objects<'a> {
    pub(crate) fn new(git: Option<&'a Git>) -> Self {
        Self { git, batch: Mutex::default() }
    }

    /// A file as it was at `commit`, if git can say.
    pub(crate) fn content(&self, commit: Option<&str>, path: &WorkspacePath) -> Option<Content> {
        match self.get(commit?, path.as_str()) {
            Ok(Object::File(bytes)) => Some(Content::new(path.clone(), &bytes)),
            _ => None,
        }
    }

    /// Whether this repository has `commit`. A shallow clone may not.
    pub(crate) fn has(&self, commit: &str) -> bool {
        matches!(self.get(commit, ""), Ok(Object::Directory))
    }

    /// Looks up `path`, following symbolic links. Both arguments may come from a ledger.
    pub(crate) fn get(&self, commit: &str, path: &str) -> Result<Object, Error> {
        let Some(git) = self.git.filter(|_| is_object_id(commit)) else {
            return Ok(Object::Missing);
        };
        // Requests are lines, so such a path would be read as a second request.
        if path.contains(['\n', '\r']) {
            return Err(Error::invalid(path, "git cannot be asked for a name with a line break"));
        }
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut ask = || {
            // A failed exchange drops the process, whose output is then out of step.
            let mut batch = slot.take().map_or_else(|| Batch::start(git), Ok)?;
            let object = batch.ask(&format!("{commit}:{path}\n"))?;
            *slot = Some(batch);
            Ok(object)
        };
        ask().map_err(|error: io::Error| Error::Git { message: error.to_string() })
    }
}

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
    fn ask(&mut self, request: &str) -> io::Result<Object> {
        let requests = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(request.as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let mut fields = header.trim_end().rsplit(' ');
        let (size, kind) = match (fields.next(), fields.next()) {
            (Some("missing" | "submodule"), _) => return Ok(Object::Missing),
            (Some(size), Some(kind)) => (size.parse::<u64>().map_err(io::Error::other)?, kind),
            _ => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        let mut body = (&mut self.replies).take(size);
        let object = match kind {
            "blob" if size > MAX_FILE_BYTES => Object::TooLarge,
            "blob" => {
                let mut bytes = Vec::new();
                body.read_to_end(&mut bytes)?;
                Object::File(bytes)
            }
            "tree" => Object::Directory,
            "symlink" => Object::Outside,
            _ => Object::Missing,
        };
        io::copy(&mut body, &mut io::sink())?;
        self.replies.read_exact(&mut [0])?;
        Ok(object)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
