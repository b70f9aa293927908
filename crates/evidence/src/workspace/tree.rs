//! The [`Tree`] trait, which lets citations be examined against either the work tree or a commit.

use std::time::Duration;

use holo_receipts::WorkspacePath;

use super::directories::DirectoryFiles;
use crate::Error;
use crate::files::stamp::Stamp;
use crate::files::{Content, Entry, stamp};

pub(crate) trait Tree: Sync {
    /// What is at each of these paths, which are all in one directory.
    fn entries(&self, siblings: &[&WorkspacePath]) -> Vec<Result<Entry, Error>>;

    /// A file's content, and its stamp from just before it was read.
    fn read(&self, path: &WorkspacePath) -> Result<(Content, Stamp), Error>;

    /// The contents of each of these directories.
    fn directories(&self, paths: &[&WorkspacePath]) -> Vec<Result<DirectoryFiles, Error>>;

    /// The files that evidence may have moved to.
    fn candidates(&self) -> Candidates;

    /// The commit that the files are based on.
    fn head(&self) -> Option<String>;

    /// The files that differ from that commit's, if git can say.
    fn uncommitted(&self) -> Option<Vec<String>>;

    /// How long `copy` had been lying there when `original` last changed.
    fn age_at_change(&self, copy: &WorkspacePath, original: &WorkspacePath) -> Duration;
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
    /// The cache key for this state of this file.
    pub(crate) fn key(&self) -> u128 {
        stamp::key(&(&self.path, self.stamp.map(|stamp| stamp.id)))
    }
}
