//! A running `git cat-file --batch`, which reads any number of objects with one process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::{Error, Runner};

/// The process. Dropping this ends it.
#[derive(Debug)]
pub struct CatFile {
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// An object as git stores it.
#[derive(Debug)]
pub struct RawObject {
    /// Its id. Git gives none for a symbolic link that it could not follow.
    pub id: String,
    /// Git's word for it, such as `blob` or `tree`.
    pub kind: String,
    /// Its content, unless it is a file larger than the limit.
    pub bytes: Option<Vec<u8>>,
}

impl CatFile {
    /// Starts the process, with any further `options`.
    pub fn start(git: &Runner, options: &[&str]) -> Result<Self, Error> {
        let mut command = git.command(&["cat-file", "--batch"]);
        command.args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let stdout = child.stdout.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        Ok(Self { child, replies: BufReader::new(stdout) })
    }

    /// The object that `name` stands for, if there is one. `name` must have no line break.
    pub fn read(&mut self, name: &str, max_bytes: u64) -> Result<Option<RawObject>, Error> {
        self.ask(name, max_bytes)
            .map_err(|error| Error(format!("cannot read the object {name}: {error}")))
    }

    // A reply is `<name> missing`, or `[<id> ]<kind> <size>` and then that many bytes.
    fn ask(&mut self, name: &str, max_bytes: u64) -> io::Result<Option<RawObject>> {
        let requests = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let mut fields = header.trim_end().rsplit(' ');
        let (size, kind) = match (fields.next(), fields.next()) {
            (Some("missing" | "ambiguous" | "submodule"), _) => return Ok(None),
            (Some(size), Some(kind)) => (size.parse::<u64>().map_err(io::Error::other)?, kind),
            _ => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        let mut content = (&mut self.replies).take(size);
        let mut bytes = (size <= max_bytes || kind == "tree")
            .then(|| Vec::with_capacity(usize::try_from(size).unwrap_or(0)));
        if let Some(bytes) = &mut bytes {
            content.read_to_end(bytes)?;
        }
        io::copy(&mut content, &mut io::sink())?;
        // Without this newline, git died part of the way through.
        self.replies.read_exact(&mut [0])?;
        let id = fields.next().unwrap_or_default().to_owned();
        Ok(Some(RawObject { id, kind: kind.to_owned(), bytes }))
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
