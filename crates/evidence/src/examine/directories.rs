//! Citations of a directory, which cover the names and content of its files, except ignored ones.
//!
//! A citation keeps one digest of them all. So nobody can use it to test a guess at one file
//! without knowing all the others, and an ignored file leaves no trace in it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use holo_identity::Digest;
use holo_receipts::{Citation, Finding, WorkspacePath};
use holo_text::plain;

use super::examiner::Examiner;
use crate::citations::{Cited, Judgement};
use crate::files::{Cache, Entry, stamp};
use crate::text::diff;
use crate::workspace::{CommittedDirectories, DirectoryFiles};
use crate::{Error, Workspace};

const TABLE: &str = "directories";

/// How many directories' former contents are remembered, to say what has changed in them.
const MAX_REMEMBERED: usize = 256;

/// How many files are named for each way of changing.
const MAX_NAMED: usize = 5;

/// Former contents by the hash of their digest, and searches for them that found nothing.
type Remembered = HashMap<u128, Option<DirectoryFiles>>;

impl DirectoryFiles {
    /// "added a.rs; changed b.rs, c.rs".
    fn changes_since(&self, was: &Self) -> String {
        let [was, now] = [was, self]
            .map(|contents| contents.0.iter().map(|(name, digest)| (name, digest)))
            .map(Iterator::collect::<BTreeMap<_, _>>);
        let added = now.keys().filter(|name| !was.contains_key(*name));
        let removed = was.keys().filter(|name| !now.contains_key(*name));
        let edited = now.keys().filter(|name| was.get(*name).is_some_and(|was| *was != now[*name]));
        let changes: [(_, Vec<_>); 3] = [
            ("added", added.collect()),
            ("removed", removed.collect()),
            ("changed", edited.collect()),
        ];
        let spell = |(way, names): (&str, Vec<&&String>)| {
            let shown = plain::list(names.iter().map(|name| diff::brief(name)), MAX_NAMED);
            (!names.is_empty()).then(|| format!("{way} {shown}"))
        };
        changes.into_iter().filter_map(spell).collect::<Vec<_>>().join("; ")
    }
}

impl Workspace {
    pub(crate) fn cite_directory(&self, path: &WorkspacePath) -> Result<Citation, Error> {
        let contents = self.citable_contents(path)?;
        let (digest, files) = (contents.digest(), contents.0.len().try_into().unwrap_or(u32::MAX));
        // Git may never have this state, if it is edited again before a commit.
        let mut remembered = self.cache.load(TABLE);
        remember(&self.cache, &mut remembered, stamp::key(&digest), Some(contents));
        Ok(Citation::Directory { digest, files, path: path.clone() })
    }
}

impl Examiner<'_> {
    /// What has become of each of these directories.
    pub(crate) fn examine_directories(&self, batch: &[Cited<'_>]) -> Vec<Finding> {
        let mut paths: Vec<_> = batch.iter().filter_map(|cited| cited.citation.path()).collect();
        paths.sort();
        paths.dedup();
        let entry = |path| self.tree.entries(&[path]).pop().unwrap_or(Ok(Entry::Missing));
        let entries: HashMap<_, _> = paths.iter().map(|&path| (path, entry(path))).collect();
        paths.retain(|path| matches!(entries[path], Ok(Entry::Directory)));
        let contents: HashMap<_, _> =
            paths.iter().copied().zip(self.tree.directories(&paths)).collect();

        let mut remembered = None;
        let judge = |cited: &Cited<'_>| {
            let Citation::Directory { digest, files, path } = cited.citation else { return None };
            let by_entry =
                entries[path].as_ref().map(|&entry| Judgement::by_entry(cited.citation, entry));
            let now = match by_entry {
                Ok(Some(Judgement::Final(finding) | Judgement::Lost(finding))) => {
                    return Some(finding);
                }
                Ok(None) => contents.get(path)?.as_ref(),
                Err(error) => Err(error),
            };
            Some(match now {
                Err(error) => error.finding(),
                Ok(now) if now.digest() == *digest => Finding::Same,
                Ok(now) => {
                    let remembered = remembered.get_or_insert_with(|| self.cache.load(TABLE));
                    let changes = match self.cited_files(*cited, *digest, remembered) {
                        Some(was) => now.changes_since(&was),
                        None => "with other names or content".to_owned(),
                    };
                    let now = format!("{} ({changes})", count(now.0.len()));
                    Finding::Changed { was: count(*files as usize), now }
                }
            })
        };
        batch.iter().filter_map(judge).collect()
    }

    /// The contents that were cited: as remembered, or as the claim's commit or the latest has them.
    fn cited_files(
        &self,
        cited: Cited<'_>,
        digest: Digest,
        remembered: &mut Remembered,
    ) -> Option<DirectoryFiles> {
        let commits = [cited.commit.map(str::to_owned), self.tree.head()];
        let (if_found, if_not) = (stamp::key(&digest), stamp::key(&(digest, &commits)));
        if let Some(known) = remembered.get(&if_found).or(remembered.get(&if_not)) {
            return known.clone();
        }
        let committed = CommittedDirectories::new(self.workspace.git()?, self.objects);
        let path = cited.citation.path()?;
        let at = |commit: &String| committed.contents(commit, path).ok();
        let found = commits.iter().flatten().filter_map(at).find(|was| was.digest() == digest);
        let key = if found.is_some() { if_found } else { if_not };
        remember(self.cache, remembered, key, found.clone());
        found
    }
}

fn remember(
    cache: &Cache,
    remembered: &mut Remembered,
    key: u128,
    contents: Option<DirectoryFiles>,
) {
    if remembered.len() >= MAX_REMEMBERED {
        remembered.clear();
    }
    if remembered.insert(key, contents).is_none() {
        cache.save(TABLE, remembered);
    }
}

fn count(files: usize) -> String {
    format!("{files} file{}", if files == 1 { "" } else { "s" })
}
