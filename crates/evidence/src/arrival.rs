//! Decides whether the work that a claim was written on has reached this checkout. If it has not,
//! evidence that differs here is not yet stale.
//!
//! Ancestry alone cannot tell: most claims are made before their work is committed, and a squash or
//! a rebase brings a change in under another id. So the evidence is examined in the history too.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashMap;
use holo_git::{Ancestry, Edit, Git, Object, Objects, Tip};
use holo_receipts::{Arrival, Citation, Finding, Status, WorkspacePath};

use crate::citations::Judgement;
use crate::files::stamp::Stamp;
use crate::files::{Content, Entry, stamp};
use crate::text::diff;
use crate::workspace::{CommittedDirectories, DirectoryFiles, Unshared};
use crate::{Error, Workspace};

const TABLE: &str = "arrivals";

/// How many of the commits that changed its files are searched for one piece of work.
const MAX_COMMITS: usize = 128;

/// How many of the latest local branches are searched for work that was committed afterwards.
const MAX_BRANCHES: usize = 32;

/// How many of a branch's commits after the work may be the one that was squashed in.
const MAX_SQUASH_POINTS: usize = 16;

/// The usual names of the main branch, for when no remote names a default.
const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The state of the code when an entry was written, and the citations that differ in this checkout.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Work<'a> {
    /// The commit that was checked out. The work may have been uncommitted on top of it.
    pub commit: &'a str,
    /// The branch that was checked out.
    pub branch: Option<&'a str>,
    /// When the entry was written, in seconds since the epoch.
    pub second: i64,
    /// Which clone or import wrote it.
    pub writer: WrittenBy,
    /// The citations whose status is different here.
    pub citations: Vec<&'a Citation>,
    /// Whether they all held there. If not, the work is what broke them.
    pub held: bool,
}

/// Where an entry was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WrittenBy {
    /// In this clone.
    Here,
    /// In another.
    Elsewhere,
    /// In an older source, so that its evidence may have failed from the start.
    Import,
}

impl Workspace {
    /// Whether each piece of work has reached this checkout, in the order given.
    pub fn arrivals(&self, batch: &[Work<'_>]) -> Vec<Arrival> {
        self.trace(batch).unwrap_or_else(|| vec![Arrival::Presumed; batch.len()])
    }

    fn trace(&self, batch: &[Work<'_>]) -> Option<Vec<Arrival>> {
        let git = self.git.as_ref().filter(|_| !batch.is_empty())?;
        let (head, branch, tips) = (git.commit()?, git.branch(), git.tips().ok()?);
        let state = stamp::key(&(&head, &branch, &tips, git.is_shallow()));
        let (saved, mut known): (u128, HashMap<u128, Arrival>) = self.cache.load(TABLE);
        if saved != state {
            known.clear();
        }

        let keys: Vec<_> = batch.iter().map(|work| self.key(work)).collect();
        let mut new: Vec<_> =
            keys.iter().zip(batch).filter(|(key, _)| !known.contains_key(key)).collect();
        if !new.is_empty() {
            new.sort_by_key(|(_, work)| work.commit);
            let commits = new.iter().map(|(_, work)| work.commit);
            let relevant = tips.iter().filter(|tip| {
                !tip.is_remote || new.iter().any(|(_, work)| work.branch == tip.branch.as_deref())
            });
            let ancestry = git.ancestry(commits.chain(relevant.map(|tip| &*tip.commit))).ok()?;
            let (objects, unshared) = (self.objects(), RefCell::new(self.unshared()));
            // A stash keeps untracked files in its third parent.
            let stash = tips.iter().find(|tip| tip.branch.is_none());
            let stashed = stash.and_then(|tip| git.resolve(&format!("{}^3", tip.commit)));
            for group in new.chunk_by(|(_, a), (_, b)| a.commit == b.commit) {
                let tracer = Tracer {
                    workspace: self,
                    git,
                    objects: &objects,
                    unshared: &unshared,
                    stashed: stashed.as_deref(),
                    head: &head,
                    branch: branch.as_deref(),
                    tips: &tips,
                    ancestry: &ancestry,
                    paths: group
                        .iter()
                        .flat_map(|(_, work)| work.paths())
                        .map(WorkspacePath::as_str)
                        .collect(),
                    since: RefCell::default(),
                    files: RefCell::default(),
                    copied: RefCell::default(),
                    directories: CommittedDirectories::new(git, &objects),
                };
                known.extend(group.iter().map(|&(&key, work)| (key, tracer.trace(work))));
            }
            self.cache.save(TABLE, &(state, &known));
        }
        keys.iter().map(|key| known.get(key).copied()).collect()
    }

    /// A cached answer is valid while the branches and the cited files stay as they are.
    fn key(&self, work: &Work<'_>) -> u128 {
        let stamp = |path: &WorkspacePath| match self.disk.entry(path.as_str()) {
            Ok(Entry::File(stamp)) => Some(stamp.id),
            Ok(Entry::Directory) => Some(stamp::key(&self.directory(path).ok()?.digest())),
            _ => None,
        };
        stamp::key(&(work, work.paths().map(stamp).collect::<Vec<_>>()))
    }
}

impl<'a> Work<'a> {
    fn paths(&self) -> impl Iterator<Item = &'a WorkspacePath> {
        self.citations.iter().filter_map(|citation| citation.path())
    }

    /// Whether these findings match what the entry's writer saw.
    fn shows_in(&self, findings: &[Finding]) -> bool {
        if self.held {
            findings.iter().all(|finding| finding.status() == Status::Holds)
        } else {
            findings.iter().any(|finding| finding.status() == Status::Stale)
        }
    }
}

/// What is at a path, with its content if it is a file.
type Found = (Entry, Option<Arc<Content>>);

/// Traces the work that was done on one commit.
struct Tracer<'a, 'w> {
    workspace: &'w Workspace,
    git: &'a Git,
    objects: &'a Objects<'a>,
    unshared: &'a RefCell<Unshared<'w>>,
    /// The commit that holds the stash's untracked files.
    stashed: Option<&'a str>,
    /// The commit and the branch that are checked out here.
    head: &'a str,
    branch: Option<&'a str>,
    tips: &'a [Tip],
    ancestry: &'a HashMap<&'a str, Ancestry>,
    /// The files that any of the work cites.
    paths: Vec<&'a str>,
    /// By the commit that they follow: the commits here that change those files.
    since: RefCell<HashMap<Option<String>, Vec<Edit>>>,
    files: RefCell<HashMap<(String, WorkspacePath), Found>>,
    directories: CommittedDirectories<'a>,
    /// By a commit and a set of paths: whether its edits to them were made here too.
    copied: RefCell<HashMap<(String, u128), bool>>,
}

impl Tracer<'_, '_> {
    fn trace(&self, work: &Work<'_>) -> Arrival {
        if work.paths().next().is_none() {
            return self.by_ancestry(work);
        }
        let is_merged = self.is(work.commit, Ancestry::Merged);
        if is_merged && self.shows_at(work, work.commit) {
            return Arrival::Arrived;
        }
        let is_same_branch = work.branch == self.branch;
        let is_on_another_branch = self.is_on_another_branch(work);
        let is_own = is_same_branch && work.writer == WrittenBy::Here;
        if !is_on_another_branch && (is_own || is_merged && work.writer == WrittenBy::Import) {
            return Arrival::Arrived;
        }
        // An ignored file is the same on every branch.
        if work.paths().any(|path| self.unshared.borrow_mut().contains(path)) {
            return Arrival::Arrived;
        }

        let start = self.start(work);
        let before = start.as_deref().map(|start| self.findings_at(work, start));
        let after = self.findings_since(work, start);
        if before.iter().chain(&after).any(|findings| work.shows_in(findings)) {
            return Arrival::Arrived;
        }
        let is_touched = after.iter().any(|findings| Some(findings) != before.as_ref());
        let is_unmerged = self.unmerged_tips(work).next().is_some();
        if is_touched && self.is_copied_in(work) {
            Arrival::Arrived
        } else if is_on_another_branch || is_unmerged || self.is_open_elsewhere(work) {
            Arrival::Awaited
        } else if !is_merged && self.git.is_shallow() {
            self.without_history(work)
        } else if before.is_none_or(|before| before == self.findings_here(work)) {
            Arrival::Awaited
        } else if self.is(work.commit, Ancestry::Missing)
            && (self.is_trunk(work) || self.tips_of(work).next().is_none())
        {
            // The evidence has moved on here: through that work, rewritten, or beside it, unpushed.
            Arrival::Unknown
        } else {
            Arrival::Arrived
        }
    }

    /// Whether its branch's edits to the cited files, up to the work or beyond, were made here too.
    /// The evidence need never have stood here as cited: either side may have changed it further.
    fn is_copied_in(&self, work: &Work<'_>) -> bool {
        let paths: Vec<_> = work.paths().map(WorkspacePath::as_str).collect();
        let is_copied = |commit: &str| {
            let key = (commit.to_owned(), stamp::key(&paths));
            *self
                .copied
                .borrow_mut()
                .entry(key)
                .or_insert_with(|| self.git.has_copied_lines(commit, &paths))
        };
        let is_own_commit =
            self.is(work.commit, Ancestry::Unmerged) && self.shows_at(work, work.commit);
        is_own_commit && is_copied(work.commit)
            || self.unmerged_tips(work).any(|tip| {
                let start = Some(work.commit).filter(|_| !self.is(work.commit, Ancestry::Missing));
                let start =
                    start.map(str::to_owned).or_else(|| self.git.merge_base(&tip.commit, "HEAD"));
                let later = self.edits(start.as_deref(), &tip.commit, &paths);
                later.iter().take(MAX_SQUASH_POINTS).any(|edit| is_copied(&edit.commit))
            })
    }

    /// A command or a fact about the environment cannot be examined in a commit.
    fn by_ancestry(&self, work: &Work<'_>) -> Arrival {
        let is_own_line = work.branch == self.branch || self.is_trunk(work);
        let mut unmerged = self.unmerged_tips(work).peekable();
        match self.ancestry.get(work.commit) {
            Some(Ancestry::Merged) if is_own_line => Arrival::Arrived,
            _ if unmerged.peek().is_some() => {
                let is_absorbed = unmerged.any(|tip| self.git.has_copied_files(&tip.commit));
                if is_absorbed { Arrival::Arrived } else { Arrival::Awaited }
            }
            _ if self.is_open_elsewhere(work) => Arrival::Awaited,
            Some(Ancestry::Merged) => Arrival::Arrived,
            _ if is_own_line || self.git.is_shallow() => self.without_history(work),
            Some(Ancestry::Unmerged) if self.git.has_copied_files(work.commit) => Arrival::Arrived,
            Some(Ancestry::Unmerged) => Arrival::Awaited,
            _ => Arrival::Unknown,
        }
    }

    /// A checkout is taken to have the work of its own branch, and of the one that all start from.
    fn without_history(&self, work: &Work<'_>) -> Arrival {
        let is_own_line = work.branch == self.branch || self.is_trunk(work);
        if is_own_line { Arrival::Presumed } else { Arrival::Unknown }
    }

    fn is_trunk(&self, work: &Work<'_>) -> bool {
        work.branch.is_some_and(|branch| TRUNKS.contains(&branch))
            || self.tips_of(work).any(|tip| tip.is_default)
    }

    /// Whether the work was committed afterwards to a local branch that is not merged, or stashed.
    fn is_on_another_branch(&self, work: &Work<'_>) -> bool {
        let local = self.tips.iter().filter(|tip| !tip.is_remote);
        let unmerged = local.filter(|tip| self.is(&tip.commit, Ancestry::Unmerged));
        unmerged.take(MAX_BRANCHES).any(|tip| {
            let is_stashed = || {
                tip.branch.is_none() && self.stashed.is_some_and(|stash| self.shows_at(work, stash))
            };
            (self.shows_at(work, &tip.commit) || work.held && is_stashed())
                && self.git.merge_base(work.commit, &tip.commit).as_deref() == Some(work.commit)
        })
    }

    /// Whether another work tree has its branch checked out, where it may still be uncommitted.
    fn is_open_elsewhere(&self, work: &Work<'_>) -> bool {
        work.branch != self.branch && self.tips_of(work).any(|tip| tip.is_checked_out)
    }

    fn tips_of(&self, work: &Work<'_>) -> impl Iterator<Item = &Tip> {
        let branch = work.branch.map(str::to_owned);
        self.tips.iter().filter(move |tip| branch.is_some() && tip.branch == branch)
    }

    fn unmerged_tips(&self, work: &Work<'_>) -> impl Iterator<Item = &Tip> {
        self.tips_of(work).filter(|tip| self.is(&tip.commit, Ancestry::Unmerged))
    }

    fn is(&self, commit: &str, ancestry: Ancestry) -> bool {
        self.ancestry.get(commit) == Some(&ancestry)
    }

    /// The last commit here from before the work.
    fn start(&self, work: &Work<'_>) -> Option<String> {
        match self.ancestry.get(work.commit)? {
            Ancestry::Merged => Some(work.commit.to_owned()),
            Ancestry::Unmerged => self.git.merge_base(work.commit, "HEAD"),
            // A commit of the same second may bring the work in, or be what it started from.
            Ancestry::Missing => self.git.commit_at(work.second - i64::from(work.held)),
        }
    }

    /// How the evidence stood after each change to it here since `start`.
    fn findings_since(&self, work: &Work<'_>, start: Option<String>) -> Vec<Vec<Finding>> {
        let mut since = self.since.borrow_mut();
        let commits = since
            .entry(start)
            .or_insert_with_key(|start| self.edits(start.as_deref(), self.head, &self.paths));
        let is_cited = |file: &String| {
            let below = |path: &WorkspacePath| file.strip_prefix(path.as_str()).map(str::to_owned);
            work.paths().filter_map(below).any(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let changes = commits.iter().rev().filter(|edit| edit.paths.iter().any(is_cited));
        changes.take(MAX_COMMITS).map(|edit| self.findings_at(work, &edit.commit)).collect()
    }

    /// The commits after `start` and up to `end` that edit `paths`, newest first.
    fn edits(&self, start: Option<&str>, end: &str, paths: &[&str]) -> Vec<Edit> {
        let mut edits = Vec::new();
        let listed = self.git.edits(start, end, paths, |edit| {
            edits.push(edit);
            ControlFlow::Continue(())
        });
        listed.map(|()| edits).unwrap_or_default()
    }

    fn shows_at(&self, work: &Work<'_>, commit: &str) -> bool {
        work.shows_in(&self.findings_at(work, commit))
    }

    fn findings_at(&self, work: &Work<'_>, commit: &str) -> Vec<Finding> {
        let list = |path: &WorkspacePath| self.directories.contents(commit, path);
        self.findings(work, list, |path| {
            let mut files = self.files.borrow_mut();
            let read = || match self.objects.get(commit, path.as_str()) {
                Ok(Object::File(bytes)) => {
                    (Entry::File(Stamp::default()), Some(Content::new(path.clone(), &bytes).into()))
                }
                Ok(Object::Directory) => (Entry::Directory, None),
                Ok(Object::Missing) => (Entry::Missing, None),
                _ => (Entry::Special, None),
            };
            files.entry((commit.to_owned(), path.clone())).or_insert_with(read).clone()
        })
    }

    fn findings_here(&self, work: &Work<'_>) -> Vec<Finding> {
        let list = |path: &WorkspacePath| self.workspace.directory(path);
        self.findings(work, list, |path| {
            let entry = self.workspace.disk.entry(path.as_str()).unwrap_or(Entry::Special);
            (entry, self.workspace.content(path, entry).ok())
        })
    }

    /// Each citation is judged in its own file alone, which `read` gives, or in the directory
    /// that `list` gives.
    fn findings(
        &self,
        work: &Work<'_>,
        list: impl Fn(&WorkspacePath) -> Result<DirectoryFiles, Error>,
        read: impl Fn(&WorkspacePath) -> Found,
    ) -> Vec<Finding> {
        let judge = |&citation: &&Citation| {
            if let Citation::Directory { digest, path, .. } = citation {
                return Some(match list(path).map(|contents| contents.digest()) {
                    Ok(now) if now == *digest => Finding::Same,
                    Ok(now) => diff::digests(*digest, now),
                    Err(error) => error.finding(),
                });
            }
            let (entry, content) = read(citation.path()?);
            let by_content =
                || Some(Judgement::by_content(citation.into(), &*content?, self.objects));
            Some(match Judgement::by_entry(citation, entry).or_else(by_content) {
                Some(Judgement::Final(finding) | Judgement::Lost(finding)) => finding,
                None => Finding::Unavailable { why: "it cannot be read".to_owned() },
            })
        };
        work.citations.iter().filter_map(judge).collect()
    }
}
