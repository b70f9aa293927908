//! How commits and branches stand to the commit that is checked out.

use foldhash::{HashMap, HashSet};

use crate::worktree::is_object_id;
use crate::{Error, Git, Objects, records};

/// Beyond this many paths, it is quicker to list every change than to match each against them.
const MAX_PATHSPECS: usize = 200;

/// How a commit stands to the one that is checked out.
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

    /// How each of `commits` stands. They may come from a ledger.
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
        self.commit_from(&["merge-base", "--end-of-options", commit, other])
    }

    /// The commit that the checked-out line of work had reached at `second`, since the epoch, or
    /// its first if all are later.
    pub fn commit_at(&self, second: i64) -> Option<String> {
        let latest =
            |limit: &str| self.commit_from(&["rev-list", "-1", "--first-parent", limit, "HEAD"]);
        latest(&format!("--until=@{second} +0000")).or_else(|| latest("--max-parents=0"))
    }

    /// The commits after `start`, up to `end`, that change any of `paths`, each with the files
    /// that it changes, the oldest first. With no `start`, all that do.
    pub fn changes(
        &self,
        start: Option<&str>,
        end: &str,
        paths: &[&str],
    ) -> Result<Vec<(String, Vec<String>)>, Error> {
        let range = start.map_or(end.to_owned(), |start| format!("{start}..{end}"));
        let paths = if paths.len() > MAX_PATHSPECS { &[] } else { paths };
        let log = ["--literal-pathspecs", "log", "-z", "--format=/%H", "--name-only", "--reverse"];
        let how = ["--no-renames", "--no-show-signature", "--full-history", "-c", &range, "--"];
        let listing = self.output(&[&log[..], &how, paths].concat())?;
        let mut commits: Vec<(String, Vec<String>)> = Vec::new();
        for record in records(&listing).map(|record| record.trim_start_matches('\n')) {
            // No path starts with a slash.
            match (record.strip_prefix('/'), commits.last_mut()) {
                (Some(commit), _) => commits.push((commit.to_owned(), Vec::new())),
                (None, Some((_, files))) => files.push(record.to_owned()),
                (None, None) => {}
            }
        }
        Ok(commits)
    }

    /// Whether the work up to `tip` has been squashed or rebased into what is checked out: at
    /// least half of the files that it changed have been just so here. Others may have been edited
    /// on both sides.
    pub fn has_absorbed(&self, tip: &str) -> bool {
        let written = |args: &[&str]| -> Option<HashSet<String>> {
            let listing = self.output(&[args, &["--raw", "--no-abbrev", "--no-renames"]].concat());
            let listing = String::from_utf8_lossy(&listing.ok()?).into_owned();
            // A line is `:mode mode old new letter`, a tab and the path.
            let change = |line: &str| {
                let (about, path) = line.split_once('\t')?;
                Some(format!("{} {path}", about.split(' ').nth(3)?))
            };
            Some(listing.lines().filter_map(change).collect())
        };
        let theirs = written(&["diff", &format!("HEAD...{tip}")]).unwrap_or_default();
        let ours = written(&["log", "--format=", &format!("{tip}..HEAD")]).unwrap_or_default();
        2 * theirs.intersection(&ours).count() >= theirs.len().max(1)
    }

    /// Whether `commit` edits `paths` since `base`, and each line that it adds or removes there has
    /// been added or removed here too, as a squash or a cherry-pick does.
    pub fn has_repeated(&self, base: &str, commit: &str, paths: &[&str]) -> bool {
        let edited = |args: &[&str]| -> HashSet<String> {
            let how = ["-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"];
            let marks = ["--output-indicator-new=>", "--output-indicator-old=<", "--"];
            let patch =
                self.output(&[&["--literal-pathspecs"], args, &how, &marks, paths].concat());
            let patch = patch.unwrap_or_default();
            let patch = String::from_utf8_lossy(&patch);
            patch.lines().filter(|line| line.starts_with(['<', '>'])).map(str::to_owned).collect()
        };
        let theirs = edited(&["diff", base, commit]);
        let ours = || edited(&["log", "--patch", "--format=", &format!("{base}..HEAD")]);
        !theirs.is_empty() && theirs.is_subset(&ours())
    }

    fn commit_from(&self, args: &[&str]) -> Option<String> {
        let output = String::from_utf8(self.output(args).ok()?).ok()?;
        Some(output.trim_end().to_owned()).filter(|id| is_object_id(id))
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
