//! Lists the files whose content on disk a commit and a push would include.

use std::collections::BTreeMap;

use crate::{Error, Git, records};

/// Whether a file is in git's index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracking {
    /// It is.
    Tracked,
    /// It is not, and `git add` would take it.
    Untracked,
}

impl Git {
    /// The files at or below `path` that are tracked or could be added. Left out are those that are
    /// ignored or filtered, and those marked skip-worktree or assume-unchanged. A nested repository
    /// is one entry. `.` is the whole work tree. `filters` comes from [`Git::filters`].
    pub fn carried(
        &self,
        path: &str,
        filters: &[String],
    ) -> Result<BTreeMap<String, Tracking>, Error> {
        let mut pathspecs = vec![format!(":(literal){path}")];
        pathspecs.extend(filters.iter().map(|name| format!(":(exclude,attr:filter={name})")));
        let mut list =
            vec!["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--"];
        list.extend(pathspecs.iter().map(String::as_str));
        let listing = self.output(&list)?;
        // A record is a letter, a space and the path. `S` and the lower case mark those last two.
        let files = records(&listing).filter_map(|record| {
            let (letter, path) = record.split_once(' ')?;
            let tracking = match letter {
                "H" | "M" => Tracking::Tracked,
                "?" => Tracking::Untracked,
                _ => return None,
            };
            Some((path.trim_end_matches('/').to_owned(), tracking))
        });
        Ok(files.collect())
    }

    /// The filters that rewrite a file on its way into a commit, as git-crypt and sops do.
    /// Git LFS is not among them, since a push carries its files whole.
    pub fn filters(&self) -> Vec<String> {
        let keys = r"^filter\.[[:alnum:]_-]+\.(clean|process)$";
        let keys = self.output(&["config", "-z", "--name-only", "--get-regexp", keys]);
        let keys = keys.unwrap_or_default();
        let names = records(&keys).filter_map(|key| key.split('.').nth(1));
        names.filter(|&name| name != "lfs").map(str::to_owned).collect()
    }
}
