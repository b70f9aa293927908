//! Follows a deleted file or directory to the name that it has now.

use std::sync::{Arc, PoisonError};

use foldhash::HashMap;

use crate::history::Step;
use crate::{Age, BlobId, Change, History, Version, records};

/// With more untracked files than this, they are not a move that someone has yet to stage.
const MAX_UNTRACKED: usize = 2_000;

impl History<'_> {
    /// The name that the deleted file or directory `path` has now, through any number of renames.
    pub fn renamed(&self, path: &str) -> Option<String> {
        let (mut path, mut age) = (path.to_owned(), self.deletion(path)?);
        loop {
            path = self.renamed_at(&path, age)?;
            if self.has_now(&path) {
                return Some(path);
            }
            age = self.deletion(&path).filter(|&next| next < age)?;
        }
    }

    /// Whether `path` is there at the end of the history.
    fn has_now(&self, path: &str) -> bool {
        match &self.staged {
            Some(tree) => self.git.committed(tree, path).is_ok_and(|files| !files.is_empty()),
            None => self.git.root().join(path).exists(),
        }
    }

    fn renamed_at(&self, path: &str, age: Age) -> Option<String> {
        let renames = self.renames_at(age);
        if let Some(new) = renames.get(path) {
            // One empty file is not another one renamed.
            let is_empty =
                |change: &Change| change.age == age && change.before.is_some_and(BlobId::is_empty);
            let keeps_name = new.rsplit('/').next() == path.rsplit('/').next();
            return (keeps_name || !self.of(path).iter().any(is_empty)).then(|| new.clone());
        }
        // A directory went where most of its files did, each keeping its place within it.
        let (mut votes, mut deleted) = (HashMap::<_, usize>::default(), 0);
        for (file, changes) in self.within(path) {
            if changes.iter().any(|change| change.age == age && change.after == Version::Deleted) {
                deleted += 1;
                let new = renames.get(file).and_then(|new| new.strip_suffix(&file[path.len()..]));
                *votes.entry(new).or_default() += 1;
            }
        }
        let (winner, _) = votes.into_iter().find(|&(_, count)| 2 * count > deleted)?;
        winner.map(str::to_owned)
    }

    fn renames_at(&self, age: Age) -> Arc<HashMap<String, String>> {
        let mut known = self.renames.lock().unwrap_or_else(PoisonError::into_inner);
        let detect = || {
            let compared = match (self.step(age), &self.staged) {
                (Some(Step::Commit(commit)), _) => ["diff-tree", "--no-commit-id", &commit.id],
                (Some(Step::Gap { from }), _) => ["diff-tree", from, "HEAD"],
                (None, Some(tree)) => ["diff-tree", "HEAD", tree],
                (None, None) => ["diff-index", "--cached", "HEAD"],
            };
            let options = ["-r", "-M", "-z", "--name-status", "--diff-filter=R", "--"];
            let output = self.git.output(&[&compared[..], &options].concat()).unwrap_or_default();
            // Each rename is three records: its status, the old name and the new.
            let fields: Vec<_> = records(&output).collect();
            let staged =
                fields.chunks_exact(3).map(|record| (record[1].to_owned(), record[2].to_owned()));
            let is_on_disk = age == Age::UNCOMMITTED && self.staged.is_none();
            let unstaged = is_on_disk.then(|| self.unstaged_renames()).flatten();
            Arc::new(unstaged.into_iter().flatten().chain(staged).collect())
        };
        known.entry(age).or_insert_with(detect).clone()
    }

    /// The deleted files whose content one untracked file has, as after a plain `mv`.
    fn unstaged_renames(&self) -> Option<Vec<(String, String)>> {
        let listing =
            self.git.output(&["ls-files", "-z", "--others", "--exclude-standard"]).ok()?;
        let is_plain_file = |path: &&str| {
            let file = self.git.root().join(path).symlink_metadata();
            !path.contains(['\n', '"']) && file.is_ok_and(|file| file.is_file())
        };
        let untracked: Vec<_> = records(&listing).filter(is_plain_file).collect();
        if untracked.len() > MAX_UNTRACKED {
            return None;
        }
        let hash = ["hash-object", "--stdin-paths"];
        let ids = self.git.reader().filter(&hash, &untracked.join("\n")).ok()?;
        let mut holders = HashMap::<_, Vec<_>>::default();
        for (id, path) in str::from_utf8(&ids).ok()?.lines().zip(untracked) {
            holders.entry(BlobId::parse(id)?).or_default().push(path);
        }
        let deleted =
            self.at(Age::UNCOMMITTED).filter(|(_, change)| change.after == Version::Deleted);
        let moved = deleted.filter_map(|(old, change)| match holders.get(&change.before?)?[..] {
            [new] => Some((old.to_owned(), new.to_owned())),
            _ => None,
        });
        Some(moved.collect())
    }
}
