//! The [`Tree`] of the files on disk. It tells a deleted file from one that a sparse checkout or an
//! absent submodule leaves out.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use holo_git::ListedKind;
use holo_receipts::WorkspacePath;
use rayon::prelude::*;

use super::directories::DirectoryFiles;
use super::git_index::Tracked;
use super::tree::{Candidate, Candidates, Tree};
use crate::files::stamp::Stamp;
use crate::files::{Content, Entry};
use crate::{Error, Workspace, files};

/// A view for one operation. Git's index is read at most once, and only if a path is missing.
pub(crate) struct WorkTree<'a> {
    workspace: &'a Workspace,
    tracked: OnceLock<Result<Tracked, holo_git::Error>>,
}

impl Workspace {
    pub(crate) fn work_tree(&self) -> WorkTree<'_> {
        WorkTree { workspace: self, tracked: OnceLock::new() }
    }

    /// What is at `path`. It is an error if this checkout leaves it out.
    pub(crate) fn entry(&self, path: &WorkspacePath) -> Result<Entry, Error> {
        self.work_tree().unless_left_out(path, self.disk.entry(path.as_str())?)
    }
}

impl WorkTree<'_> {
    fn unless_left_out(&self, path: &WorkspacePath, entry: Entry) -> Result<Entry, Error> {
        if entry == Entry::Missing {
            let tracked = self.tracked.get_or_init(|| self.workspace.tracked());
            let tracked =
                tracked.as_ref().map_err(|error| Error::Git { message: error.0.clone() })?;
            let real = self.workspace.disk.real(path.as_str().as_ref()).and_then(files::citable);
            let real = real.as_ref().unwrap_or(path);
            tracked.confirm_missing(self.workspace.root(), real.as_str(), path.as_str())?;
        }
        Ok(entry)
    }
}

impl Tree for WorkTree<'_> {
    fn entries(&self, siblings: &[&WorkspacePath]) -> Vec<Result<Entry, Error>> {
        let entries = self.workspace.disk.entries(siblings).into_iter().zip(siblings);
        entries.map(|(entry, path)| self.unless_left_out(path, entry?)).collect()
    }

    fn read(&self, path: &WorkspacePath) -> Result<(Content, Stamp), Error> {
        self.workspace.disk.read(path)
    }

    fn directories(&self, paths: &[&WorkspacePath]) -> Vec<Result<DirectoryFiles, Error>> {
        self.workspace.directories(paths)
    }

    fn candidates(&self) -> Candidates {
        let Workspace { disk, git, .. } = self.workspace;
        let Some(listing) = git.as_ref().and_then(|git| git.unignored(&[]).ok()) else {
            let listing = disk.list();
            let cut_short = listing.cut_short;
            let untracked =
                |(path, stamp)| Candidate { path, stamp: Some(stamp), is_tracked: false };
            return Candidates { files: listing.citable().map(untracked).collect(), cut_short };
        };
        let files = listing.into_par_iter().filter_map(|listed| {
            disk.refuse_reserved(&listed.path).ok()?;
            let stamp = match disk.root.join(&listed.path).symlink_metadata() {
                Ok(file) if file.is_file() => Some(Stamp::of_std(file)),
                Err(_) if listed.kind == ListedKind::Skipped => None,
                _ => return None,
            };
            let is_tracked = listed.blob.is_some();
            Some(Candidate { path: files::citable(listed.path)?, stamp, is_tracked })
        });
        Candidates { files: files.collect(), cut_short: false }
    }

    fn head(&self) -> Option<String> {
        self.workspace.commit()
    }

    fn uncommitted(&self) -> Option<Vec<String>> {
        self.workspace.git.as_ref()?.changed_files().ok()
    }

    fn age_at_change(&self, copy: &WorkspacePath, original: &WorkspacePath) -> Duration {
        let look = |path: &Path| self.workspace.root().join(path).symlink_metadata().ok();
        let measure = || {
            let copy = look(copy.as_str().as_ref())?;
            let written = copy.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
            // Deleting a file dates the folder that held it.
            let left = Stamp::of_std(Path::new(original.as_str()).ancestors().find_map(look)?);
            let was_renamed = Stamp::of_std(copy).changed > written;
            (!was_renamed).then(|| left.changed.saturating_sub(written))
        };
        measure().unwrap_or_default()
    }
}
