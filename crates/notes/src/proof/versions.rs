//! Chooses which older versions of the files to search.
//!
//! Reading them all would take as long as `git log -S`. But a note is true when it is written,
//! so it is enough to read the files as they were then, and the latest changes.

use std::mem::discriminant;

use foldhash::{HashMap, HashSet};
use holo_evidence::Purpose;
use holo_git::{Age, BlobId, Change};

use super::note_age::NoteAge;
use super::past::Past;
use crate::paths::file_name;
use crate::project::{Role, usage};
use crate::resolve::{SearchArea, SoughtDeclaration};

/// How many of the latest changes are read, to source files and to configuration files each.
const RECENT: usize = 200;
/// How many versions of one file are read when only that file is searched.
const OF_ONE_FILE: usize = 32;
/// Keeps a search to seconds in the largest repositories.
const MAX_VERSIONS: usize = 8_000;

pub(crate) struct Search<'a> {
    /// The place of its question.
    pub(crate) question: usize,
    pub(crate) sought: &'a SoughtDeclaration,
    pub(crate) written: NoteAge,
}

/// One version of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct OldVersion<'a> {
    pub(super) path: &'a str,
    pub(super) blob: BlobId,
    /// The change that replaced it.
    pub(super) until: Change,
}

/// The versions to read: each file's together, and newest first.
pub(super) fn choose<'a>(past: Past<'a>, searches: &[Search<'_>]) -> Vec<OldVersion<'a>> {
    // For each sort of file that is searched, when its terms were written.
    let mut wanted = HashMap::<_, (&SearchArea, HashSet<Age>)>::default();
    for Search { sought, written, .. } in searches {
        let (file, in_tests) = match &sought.area {
            SearchArea::File { path, .. } => (Some(path), false),
            SearchArea::Definitions { in_tests, .. } => (None, *in_tests),
            _ => (None, false),
        };
        let sort = wanted.entry((discriminant(&sought.area), file, in_tests));
        let (_, ages) = sort.or_insert((&sought.area, HashSet::default()));
        ages.extend(written.first.into_iter().chain(written.line));
    }

    let (mut chosen, mut recent) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (path, changes) in past.history.files() {
        let (role, purpose) = (Role::of(path), Purpose::of(path));
        let earlier = |&until: &Change| Some(OldVersion { path, blob: until.before?, until });
        let mut sorts =
            wanted.values().filter(|(area, _)| area.includes(path, role, purpose)).peekable();
        if sorts.peek().is_some() && purpose == Purpose::Product {
            recent[usize::from(role == Role::Source)].extend(changes.iter().filter_map(earlier));
        }
        for (area, ages) in sorts {
            // The version in force at an age is the one that the next change replaced.
            let next =
                |age: &Age| changes[..changes.partition_point(|change| change.age < *age)].last();
            let latest = if matches!(area, SearchArea::File { .. }) { OF_ONE_FILE } else { 0 };
            let own = ages.iter().filter_map(next).chain(changes.iter().take(latest));
            chosen.extend(own.filter_map(earlier));
        }
    }
    for mut versions in recent {
        versions.sort_by_key(|version| version.until.age);
        chosen.extend(versions.into_iter().take(RECENT));
    }
    let in_order = |version: &OldVersion<'a>| (version.path, version.until.age);
    chosen.sort_by_key(in_order);
    chosen.dedup();
    if chosen.len() > MAX_VERSIONS {
        keep_likeliest(&mut chosen, searches);
        chosen.sort_by_key(in_order);
    }
    chosen
}

/// Keeps the files that are named after something that is looked for, and those that people edit.
/// Generated ones change by the thousand.
fn keep_likeliest(versions: &mut Vec<OldVersion<'_>>, searches: &[Search<'_>]) {
    let words: HashSet<_> =
        searches.iter().flat_map(|search| &search.sought.words).map(String::as_bytes).collect();
    let mut changed_together = HashMap::<_, usize>::default();
    for version in versions.iter() {
        *changed_together.entry(version.until.age).or_default() += 1;
    }
    versions.sort_by_cached_key(|version| {
        let name = file_name(version.path).to_ascii_lowercase();
        let is_named = usage::words(&name).next().is_some_and(|stem| words.contains(stem));
        (!is_named, Purpose::of(version.path), changed_together[&version.until.age])
    });
    versions.truncate(MAX_VERSIONS);
}
