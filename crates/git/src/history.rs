//! Every change to every file behind the checked-out commit, read with one `git log`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::ops::Bound;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use crate::{ChangeSet, Error, Git, Object, Objects, Staged};

/// Keeps a history within about 50 MB. Older changes are left out.
const MAX_CHANGES: usize = 300_000;

/// Each change as `:MODE MODE BEFORE AFTER STATUS`, NUL, its path, NUL.
const RAW: [&str; 4] = ["--raw", "-z", "--no-renames", "--no-abbrev"];

/// The changes that led to a work tree, uncommitted ones included.
#[derive(Debug)]
pub struct History<'a> {
    pub(crate) git: &'a Git,
    /// The tree that stands in for the work tree, if the history leads to what is staged.
    pub(crate) staged: Option<String>,
    /// Newest first. The step of age 1 comes first.
    steps: Vec<Step>,
    changes: BTreeMap<String, Vec<Change>>,
    is_complete: bool,
    has_missed_content: AtomicBool,
    /// For each commit that has been asked about, the new name of each file that it renamed.
    pub(crate) renames: Mutex<HashMap<Age, Arc<HashMap<String, String>>>>,
}

/// How far back a change lies. Older changes have greater ages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Age(usize);

/// What made the changes of one age.
#[derive(Debug)]
pub(crate) enum Step {
    Commit(Commit),
    /// The commits that a shallow clone lacks between this one and the checked-out one.
    Gap {
        from: String,
    },
}

/// A commit, as it is shown to people.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// Its full id.
    pub id: String,
    /// The day that it was made: `2025-03-14`.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
}

/// What one commit did to one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Change {
    /// When.
    pub age: Age,
    /// The content before, unless the file is new.
    pub before: Option<BlobId>,
    /// The content after.
    pub after: Version,
}

/// The content that a change left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Version {
    /// None: the file was deleted.
    Deleted,
    /// Content that git has stored.
    Blob(BlobId),
    /// Whatever is in the work tree.
    OnDisk,
}

/// The id of one version of a file's content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlobId {
    bytes: [u8; 32],
    /// 20 for SHA-1, and 32 for SHA-256.
    length: u8,
}

impl Age {
    /// The age of what has not been committed.
    pub const UNCOMMITTED: Self = Self(0);
}

impl<'a> History<'a> {
    /// Reads the whole history.
    pub fn read(git: &'a Git) -> Result<Self, Error> {
        Self::leading_to(git, &ChangeSet::default())
    }

    /// Reads the whole history of where `changes` end. If a shallow clone has one of their bases
    /// and not the commits after it, all that differs from that base counts as one change.
    pub fn leading_to(git: &'a Git, changes: &ChangeSet) -> Result<Self, Error> {
        let mut history = Self::new(git);
        let Some(head) = git.commit() else { return Ok(history) };
        if let Some(staged) = &changes.staged {
            history.add_staged(staged)?;
            history.add_log(&staged.parents, |_| false)?;
        } else {
            history.add_diff(&["diff-index", &head])?;
            history.add_log(&[&head], |_| false)?;
        }
        for base in changes.bases.iter().filter(|base| base.is_cut_off) {
            history.steps.push(Step::Gap { from: base.fork.clone() });
            history.add_diff(&["diff-tree", &base.fork, &head])?;
            history.add_log(&[&base.fork], |_| false)?;
        }
        Ok(history)
    }

    /// Reads back only as far as the commits that deleted `paths`.
    pub fn back_to_deletion_of(git: &'a Git, paths: &[&str]) -> Result<Self, Error> {
        let mut history = Self::new(git);
        let Some(head) = git.commit() else { return Ok(history) };
        history.add_diff(&["diff-index", &head])?;
        let mut waiting = paths.to_vec();
        history.add_log(&[&head], |history| {
            while waiting.pop_if(|path| history.deletion(path).is_some()).is_some() {}
            waiting.is_empty()
        })?;
        Ok(history)
    }

    /// Whether it reaches the first commit. It does not in a shallow clone, or a huge history.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// One version of a file, unless it is too large or this clone lacks it.
    pub fn content(&self, objects: &Objects<'_>, blob: BlobId) -> Option<Vec<u8>> {
        match objects.by_id(blob) {
            Object::File(bytes) => return Some(bytes),
            Object::Missing => self.has_missed_content.store(true, Ordering::Relaxed),
            _ => {}
        }
        None
    }

    /// Whether [`History::content`] was asked for something that a partial clone has not fetched.
    pub fn lacks_content(&self) -> bool {
        // Any clone lacks the content of a submodule.
        self.has_missed_content.load(Ordering::Relaxed) && self.git.is_partial_clone()
    }

    /// The commit of that age, unless the change is uncommitted or this clone lacks its commit.
    pub fn commit(&self, age: Age) -> Option<&Commit> {
        match self.step(age)? {
            Step::Commit(commit) => Some(commit),
            Step::Gap { .. } => None,
        }
    }

    /// The full id of each commit, with its age.
    pub fn ages(&self) -> impl Iterator<Item = (&str, Age)> {
        let ages = (1..=self.steps.len()).map(Age);
        ages.filter_map(|age| Some((self.commit(age)?.id.as_str(), age)))
    }

    /// The latest age that is older than all that any base of `changes` lacks.
    pub fn before(&self, changes: &ChangeSet) -> Age {
        let is_later = |step: &Step| match step {
            Step::Commit(commit) => {
                changes.bases.iter().any(|base| base.later.contains(&commit.id))
            }
            Step::Gap { .. } => true,
        };
        let later_steps = self.steps.iter().rposition(is_later).map_or(0, |oldest| oldest + 1);
        Age(later_steps + 1)
    }

    /// Each file that ever changed, with its changes, newest first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[Change])> {
        self.changes.iter().map(|(path, changes)| (path.as_str(), changes.as_slice()))
    }

    /// The same for the file `path`, or for the files in the directory `path`.
    pub fn within(&self, path: &str) -> impl Iterator<Item = (&str, &[Change])> + use<'_> {
        // `0` is the character after `/`.
        let below = (Bound::Included(format!("{path}/")), Bound::Excluded(format!("{path}0")));
        let files = self.changes.get_key_value(path).into_iter().chain(self.changes.range(below));
        files.map(|(path, changes)| (path.as_str(), changes.as_slice()))
    }

    /// The changes to one file, newest first.
    pub fn of(&self, path: &str) -> &[Change] {
        self.changes.get(path).map_or(&[], Vec::as_slice)
    }

    /// The files that changed at `age`.
    pub fn at(&self, age: Age) -> impl Iterator<Item = (&str, Change)> {
        self.files().filter_map(move |(path, changes)| {
            let at = changes.binary_search_by_key(&age, |change| change.age).ok()?;
            Some((path, changes[at]))
        })
    }

    /// When the file `path`, or any file in that directory, was last deleted.
    pub fn deletion(&self, path: &str) -> Option<Age> {
        let changes = self.within(path).flat_map(|(_, changes)| changes);
        changes.filter(|change| change.after == Version::Deleted).map(|change| change.age).min()
    }

    pub(crate) fn step(&self, age: Age) -> Option<&Step> {
        self.steps.get(age.0.checked_sub(1)?)
    }

    fn new(git: &'a Git) -> Self {
        Self {
            git,
            staged: None,
            steps: Vec::new(),
            changes: BTreeMap::new(),
            is_complete: !git.is_shallow(),
            has_missed_content: AtomicBool::new(false),
            renames: Mutex::default(),
        }
    }

    /// Adds the uncommitted changes. What a merge brings in is left to the commits that made it.
    fn add_staged(&mut self, Staged { tree, parents }: &Staged) -> Result<(), Error> {
        self.staged = Some(tree.clone());
        let [head, merged @ ..] = &parents[..] else { return Ok(()) };
        self.add_diff(&["diff-tree", head, tree])?;
        for commit in merged {
            let differences = self.git.differences(commit, tree)?;
            let own: HashSet<_> = differences.into_iter().map(|file| file.path).collect();
            self.changes.retain(|path, _| own.contains(path));
        }
        Ok(())
    }

    /// Adds what a `diff-index` or a `diff-tree` lists, as changes of the oldest age so far.
    fn add_diff(&mut self, command: &[&str]) -> Result<(), Error> {
        let diff = self.git.output(&[command, &RAW, &["-r", "--"]].concat())?;
        self.parse(&diff[..], |_| false)?;
        Ok(())
    }

    /// Adds the commits behind `tips`, as older than all so far.
    fn add_log(
        &mut self,
        tips: &[impl AsRef<OsStr>],
        is_enough: impl FnMut(&Self) -> bool,
    ) -> Result<(), Error> {
        let mut log = self.git.reader().command(&[
            "log",
            "--root",
            "--date-order",
            "--no-show-signature",
            "--encoding=UTF-8",
        ]);
        log.args(RAW).args(["--no-color", "--format=%H %cs %s"]).args(tips).arg("--");
        let mut child = log.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let read = child.stdout.take().map(|out| self.parse(BufReader::new(out), is_enough));
        // Its output is closed by now, so git stops if it has not finished.
        let finished = child.wait()?.success();
        self.is_complete &= read.transpose()?.unwrap_or(false) && finished;
        Ok(())
    }

    /// Adds the commits and changes that git printed. Returns whether that was all of it.
    fn parse(
        &mut self,
        output: impl BufRead,
        mut is_enough: impl FnMut(&Self) -> bool,
    ) -> io::Result<bool> {
        let mut records = output.split(0);
        let mut count = 0;
        while let Some(record) = records.next().transpose()? {
            let record = String::from_utf8_lossy(record.trim_ascii_start());
            if let Some(raw) = record.strip_prefix(':') {
                let path =
                    records.next().transpose()?.and_then(|bytes| String::from_utf8(bytes).ok());
                if let Some((path, change)) = path.zip(Change::parse(raw, Age(self.steps.len()))) {
                    self.changes.entry(path).or_default().push(change);
                    count += 1;
                }
            } else if count > MAX_CHANGES || is_enough(self) {
                return Ok(false);
            } else {
                let mut fields = record.splitn(3, ' ').map(str::to_owned);
                let mut field = || fields.next().unwrap_or_default();
                let commit = Commit { id: field(), date: field(), subject: field() };
                self.steps.push(Step::Commit(commit));
            }
        }
        Ok(true)
    }
}

impl Change {
    fn parse(raw: &str, age: Age) -> Option<Self> {
        let mut fields = raw.split(' ').skip(2);
        let (before, after, status) = (fields.next()?, fields.next()?, fields.next()?);
        let after = match status {
            "D" => Version::Deleted,
            _ => BlobId::parse(after).map_or(Version::OnDisk, Version::Blob),
        };
        Some(Self { age, before: BlobId::parse(before), after })
    }
}

impl BlobId {
    /// `None` for the id of all zeros, by which git means no content.
    pub(crate) fn parse(hex: &str) -> Option<Self> {
        let (mut bytes, length) = ([0; 32], hex.len() / 2);
        const_hex::decode_to_slice(hex, bytes.get_mut(..length)?).ok()?;
        (bytes != [0; 32]).then_some(Self { bytes, length: length.try_into().ok()? })
    }

    /// Whether this is how the id of no bytes starts, in SHA-1 or in SHA-256.
    pub(crate) fn is_empty(self) -> bool {
        ["e69de29bb2d1d643", "473a0f4c3be8a936"]
            .iter()
            .any(|start| self.to_string().starts_with(start))
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&const_hex::encode(&self.bytes[..self.length.into()]))
    }
}
