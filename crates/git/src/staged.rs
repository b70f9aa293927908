//! What `git commit` would commit now.

use std::path::PathBuf;
use std::{env, fs};

use crate::worktree::{is_object_id, is_repository};
use crate::{Error, Git};

/// The next commit, as far as it exists yet.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Staged {
    /// The id of its tree.
    pub tree: String,
    /// The checked-out commit, if there is one, and then those that are being merged into it.
    pub parents: Vec<String>,
}

impl Git {
    /// What is staged. `None` while a conflict is unresolved.
    ///
    /// This is the one call that writes: git stores the tree, as the commit is about to.
    pub fn staged(&self) -> Result<Option<Staged>, Error> {
        let git = self.reader().with_variable("GIT_INDEX_FILE", self.index_to_commit());
        let tree = match git.text(&["write-tree", "--missing-ok"]) {
            Ok(tree) => tree,
            Err(_) if !git.output(&["ls-files", "--unmerged"])?.is_empty() => return Ok(None),
            Err(error) => return Err(error),
        };
        let parents = self.commit().into_iter().chain(self.being_merged()).collect();
        Ok(Some(Staged { tree, parents }))
    }

    /// `git commit --all` and `git commit PATH` give their hooks a temporary index.
    fn index_to_commit(&self) -> PathBuf {
        let is_foreign = |index: &PathBuf| {
            let dir = index.parent().and_then(|dir| dir.canonicalize().ok());
            dir.is_none_or(|dir| dir != self.dir() && is_repository(&dir))
        };
        let named = env::var_os("GIT_INDEX_FILE").filter(|path| !path.is_empty());
        // Git runs a hook in the root of the work tree.
        let named = named.map(|path| self.root().join(path));
        named.filter(|index| !is_foreign(index)).unwrap_or_else(|| self.index_file())
    }

    /// `git merge` runs its hook before it writes `MERGE_HEAD`, and sets `GITHEAD_<id>` for it.
    fn being_merged(&self) -> Vec<String> {
        if let Ok(heads) = fs::read_to_string(self.dir().join("MERGE_HEAD")) {
            return heads.lines().filter(|id| is_object_id(id)).map(str::to_owned).collect();
        }
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let ids = names.filter_map(|name| name.strip_prefix("GITHEAD_").map(str::to_owned));
        ids.filter(|id| is_object_id(id) && self.reader().has(id)).collect()
    }
}
