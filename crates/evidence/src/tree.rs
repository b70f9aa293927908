//! The files that citations are examined against: a work tree, or a commit.

use std::path::PathBuf;
use std::time::Duration;

use holo_receipts::WorkspacePath;

use crate::Error;
use crate::content::Content;
use crate::directory::Contents;
use crate::stamp::{self, Stamp};

pub(crate) trait Tree: Sync {
    /// What is at each of these paths, which are all in one directory.
    fn entries(&self, siblings: &[&WorkspacePath]) -> Vec<Result<Entry, Error>>;

    /// A file's content, and its stamp from just before it was read.
    fn read(&self, path: &WorkspacePath) -> Result<(Content, Stamp), Error>;

    /// The contents of each of these directories.
    fn directories(&self, paths: &[&WorkspacePath]) -> Vec<Result<Contents, Error>>;

    /// The files that evidence may have moved to.
    fn candidates(&self) -> Candidates;

    /// The commit that the files are based on.
    fn head(&self) -> Option<String>;

    /// The files that differ from that commit's, if git can say.
    fn uncommitted(&self) -> Option<Vec<String>>;

    /// How long `copy` had been lying there when `original` last changed.
    fn head_start(&self, copy: &WorkspacePath, original: &WorkspacePath) -> Duration;
}

/// The project's regular files, in no particular order.
pub(crate) struct Candidates {
    pub(crate) files: Vec<Candidate>,
    /// Whether there were too many to list.
    pub(crate) cut_short: bool,
}

pub(crate) struct Candidate {
    pub(crate) path: WorkspacePath,
    /// `None` if a sparse checkout leaves it out.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) is_tracked: bool,
}

impl Candidate {
    /// Stands for this state of this file in the cache.
    pub(crate) fn key(&self) -> u128 {
        stamp::key(&(&self.path, self.stamp.map(|stamp| stamp.id)))
    }
}

/// What is at a path, once symbolic links are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Missing,
    File(Stamp),
    Directory,
    /// A pipe, socket or device.
    Special,
}

/// Files in no particular order, with paths from the root.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<(PathBuf, Stamp)>,
    /// Whether there were too many to list.
    pub(crate) cut_short: bool,
}

impl Listing {
    /// The files, unless some were left out.
    pub(crate) fn complete(self) -> Result<Vec<(PathBuf, Stamp)>, Error> {
        if self.cut_short { Err(Error::TooManyFiles) } else { Ok(self.files) }
    }

    /// The files whose paths a citation can spell.
    pub(crate) fn citable(self) -> impl Iterator<Item = (WorkspacePath, Stamp)> {
        self.files.into_iter().filter_map(|(path, stamp)| Some((citable(path)?, stamp)))
    }
}

/// A normal path from the root, as citations store it.
pub(crate) fn citable(path: PathBuf) -> Option<WorkspacePath> {
    let path = path.into_os_string().into_string().ok()?;
    if cfg!(windows) { path.replace('\\', "/") } else { path }.try_into().ok()
}

/// The directory, which is empty at the root, and the file name.
pub(crate) fn split(path: &WorkspacePath) -> (&str, &str) {
    path.as_str().rsplit_once('/').unwrap_or(("", path.as_str()))
}
