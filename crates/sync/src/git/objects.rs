//! Reads and writes git's objects, with one process for any number of them.

use std::io;
use std::io::{BufWriter, Write};

use holo_chain::EntryId;
use holo_git::{CatFile, RawObject, Runner};

use super::format;
use super::format::{MANIFEST, MAX_FILE_BYTES};
use crate::SyncError;
use crate::error::Result;
use crate::parcel::Parcel;

const PLAIN_FILE: &str = "100644";

/// The name under which a commit is built. It is given up before git would write it.
const DRAFT: &str = "refs/holo/draft";

/// An entry of a git tree other than a directory.
#[derive(Debug, Clone)]
pub(super) struct File {
    pub(super) path: String,
    pub(super) blob: String,
    /// Whether it is neither a link, a program nor a submodule.
    pub(super) is_plain: bool,
}

/// Reads the objects of a ledger's commits.
pub(super) struct Reader(CatFile);

/// A tree to be written.
pub(super) struct NewTree<'a> {
    /// The commit whose tree it starts from.
    pub(super) base: Option<&'a str>,
    /// The files that stay, unless all of the base's do.
    pub(super) kept: Option<Vec<File>>,
    pub(super) chunks: Parcel,
    pub(super) head: Vec<EntryId>,
}

impl Reader {
    pub(super) fn start(git: &Runner) -> Result<Self> {
        Ok(Self(CatFile::start(git, &[])?))
    }

    /// The object that `name` stands for. It has no content if it is too large to be one of ours.
    pub(super) fn read(&mut self, name: &str) -> Result<Option<RawObject>> {
        Ok(self.0.read(name, MAX_FILE_BYTES)?)
    }

    /// The content of `file`, unless it is too large to be one of ours.
    pub(super) fn blob(&mut self, file: &File) -> Result<Option<Vec<u8>>> {
        let absent = || SyncError::Git(format!("the object {} was not fetched", file.blob));
        Ok(self.read(&file.blob)?.ok_or_else(absent)?.bytes)
    }
}

impl NewTree<'_> {
    /// Writes the tree, and returns a name for it. `fast-import` needs a commit to put it in.
    pub(super) fn write(mut self, git: &Runner) -> Result<String> {
        // Salts and hashes leave little for deltas to find.
        let args = ["fast-import", "--quiet", "--done", "--depth=0"];
        let id = git.output_for(&args, |input| self.stream(BufWriter::new(input)))?;
        Ok(format!("{}^{{tree}}", String::from_utf8_lossy(&id).trim_end()))
    }

    fn stream(&mut self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "commit {DRAFT}\nmark :1\ncommitter holo <holo@localhost> 0 +0000\ndata 0")?;
        self.base.iter().try_for_each(|base| writeln!(out, "from {base}"))?;
        if let Some(kept) = &self.kept {
            writeln!(out, "deleteall")?;
            kept.iter()
                .try_for_each(|file| writeln!(out, "M {PLAIN_FILE} {} {}", file.blob, file.path))?;
        }
        for chunk in std::mem::take(&mut self.chunks.chunks) {
            let (path, size) = (format::path(chunk.run.tip()), chunk.bytes.end - chunk.bytes.start);
            writeln!(out, "M {PLAIN_FILE} inline {path}\ndata {size}")?;
            self.chunks.copy(&chunk.bytes, &mut out)?;
        }
        let manifest = format::write_manifest(std::mem::take(&mut self.head));
        writeln!(out, "M {PLAIN_FILE} inline {MANIFEST}\ndata {}\n{manifest}", manifest.len())?;
        writeln!(out, "get-mark :1\nreset {DRAFT}\n\ndone")?;
        out.flush()
    }
}

/// Every file under `log/` in `commit`.
pub(super) fn list(git: &Runner, commit: &str) -> Result<Vec<File>> {
    let listing = git.output(&["ls-tree", "-r", "-z", "--full-tree", commit, format::LOG])?;
    let file = |record: &str| {
        let (about, path) = record.split_once('\t')?;
        let [mode, _, blob] = about.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(File { path: path.into(), blob: blob.into(), is_plain: mode == PLAIN_FILE })
    };
    Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(file).collect())
}

/// The files that `new` adds under `log/`; nothing if it does more there, or `old` is gone.
pub(super) fn added(git: &Runner, old: &str, new: &str) -> Option<Vec<File>> {
    let args =
        ["diff-tree", "-r", "-z", "--no-renames", "--end-of-options", old, new, "--", format::LOG];
    let changes = String::from_utf8(git.output(&args).ok()?).ok()?;
    let file = |record: &[&str]| {
        let [_, mode, _, blob, "A"] = record[0].split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(File { path: record[1].into(), blob: blob.into(), is_plain: mode == PLAIN_FILE })
    };
    changes.split('\0').collect::<Vec<_>>().chunks_exact(2).map(file).collect()
}
