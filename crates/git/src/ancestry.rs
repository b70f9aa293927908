//! Tells whether commits and branches have been merged into the commit that is checked out.

use foldhash::{HashMap, HashSet};

use crate::{Error, Git, Objects};

/// How a commit relates to the one that is checked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ancestry {
    /// It is that commit, or one of its ancestors.
    Merged,
    /// It is in the repository, on another line of work.
    Unmerged,
    /// This clone does not have it.
    Missing,
}

/// Where a local branch, a remote's branch or the stash points.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tip {
    /// The commit's id.
    pub commit: String,
    /// The branch's name, without its remote. The stash has none.
    pub branch: Option<String>,
    /// Whether it is a remote's branch.
    pub is_remote: bool,
    /// Whether it is the branch that its remote checks out for a new clone.
    pub is_default: bool,
    /// Whether some work tree has it checked out.
    pub is_checked_out: bool,
}

impl Git {
    /// Every branch and the stash, the latest first.
    pub fn tips(&self) -> Result<Vec<Tip>, Error> {
        let format =
            "--format=%(objectname) %(refname) %(symref) %(if)%(worktreepath)%(then)*%(end)";
        let refs = ["refs/heads", "refs/remotes", "refs/stash"];
        let listing =
            self.output(&[&["for-each-ref", "--sort=-creatordate", format], &refs[..]].concat())?;
        Ok(String::from_utf8_lossy(&listing).lines().filter_map(Tip::parse).collect())
    }

    /// The ancestry of each of `commits`. They may come from a ledger.
    pub fn ancestry<'a>(
        &self,
        commits: impl IntoIterator<Item = &'a str>,
    ) -> Result<HashMap<&'a str, Ancestry>, Error> {
        let (commits, objects): (HashSet<_>, _) =
            (commits.into_iter().collect(), Objects::new(Some(self), 0));
        let (known, missing): (Vec<_>, Vec<_>) =
            commits.into_iter().partition(|commit| objects.has(commit));
        let request = [&known[..], &["^HEAD\n"]].concat().join("\n");
        let unmerged = self.reader().filter(&["rev-list", "--stdin"], &request)?;
        let unmerged = String::from_utf8_lossy(&unmerged);
        let unmerged: HashSet<_> = unmerged.lines().collect();
        let known = known.into_iter().map(|commit| {
            (commit, if unmerged.contains(commit) { Ancestry::Unmerged } else { Ancestry::Merged })
        });
        Ok(known.chain(missing.into_iter().map(|commit| (commit, Ancestry::Missing))).collect())
    }

    /// The latest commit that both `commit` and `other` come from.
    pub fn merge_base(&self, commit: &str, other: &str) -> Option<String> {
        self.object_id(&["merge-base", "--end-of-options", commit, other])
    }

    /// The commit that the checked-out line of work had reached at `second`, since the epoch, or
    /// its first if all are later.
    pub fn commit_at(&self, second: i64) -> Option<String> {
        let latest =
            |limit: &str| self.object_id(&["rev-list", "-1", "--first-parent", limit, "HEAD"]);
        latest(&format!("--until=@{second} +0000")).or_else(|| latest("--max-parents=0"))
    }

    /// Whether the work up to `tip` was squashed or rebased into what is checked out: at least half
    /// of the files that it changed have had the very same content here. The others may have been
    /// edited on both sides.
    pub fn has_copied_files(&self, tip: &str) -> bool {
        // A line is `:mode mode old new letter`, a tab and the path.
        let new_content = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            Some(format!("{} {path}", about.split(' ').nth(3)?))
        };
        let counts = self.count_copied(tip, &["--raw", "--no-abbrev"], new_content);
        counts.is_some_and(|(copied, all)| 2 * copied >= all)
    }

    /// Whether the work up to `tip` edits `paths`, and each line that it adds or removes there was
    /// added or removed here too, as a squash or a cherry-pick does.
    pub fn has_copied_lines(&self, tip: &str, paths: &[&str]) -> bool {
        let patch = ["--patch", "-U0", "--no-color", "--no-ext-diff", "--no-textconv"];
        let marks = ["--output-indicator-new=>", "--output-indicator-old=<", "--"];
        let edited = |line: &str| line.starts_with(['<', '>']).then(|| line.to_owned());
        let counts = self.count_copied(tip, &[&patch[..], &marks, paths].concat(), edited);
        counts.is_some_and(|(copied, all)| copied == all)
    }

    /// How many of the changes that only `tip` has were also made here since the two diverged, and
    /// how many there are, if any. `change` picks them from the lines of a diff with `options`.
    fn count_copied(
        &self,
        tip: &str,
        options: &[&str],
        change: impl Fn(&str) -> Option<String>,
    ) -> Option<(usize, usize)> {
        let changes = |command: &[&str]| -> Option<HashSet<String>> {
            let args = [&["--literal-pathspecs"], command, &["--no-renames"], options].concat();
            let diff = self.output(&args).ok()?;
            Some(String::from_utf8_lossy(&diff).lines().filter_map(&change).collect())
        };
        let theirs = changes(&["diff", &format!("HEAD...{tip}")]).filter(|all| !all.is_empty())?;
        let ours = changes(&["log", "--format=", &format!("{tip}..HEAD")])?;
        Some((theirs.intersection(&ours).count(), theirs.len()))
    }
}

impl Tip {
    fn parse(line: &str) -> Option<Self> {
        let [commit, name, target, mark] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        // A remote's `HEAD` stands for the branch that it points to.
        let name = if target.is_empty() { name } else { target };
        let remote = name.strip_prefix("refs/remotes/").and_then(|rest| rest.split_once('/'));
        let branch = remote.map(|(_, branch)| branch).or(name.strip_prefix("refs/heads/"));
        Some(Self {
            commit: commit.to_owned(),
            branch: branch.map(str::to_owned),
            is_remote: remote.is_some(),
            is_default: !target.is_empty(),
            is_checked_out: !mark.is_empty(),
        })
    }
}
