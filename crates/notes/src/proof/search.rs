//! Looks for declarations in older versions of the files, in one pass for all of them.
//!
//! Reading every version would take as long as `git log -S`. But a note is true when it is
//! written, so it is enough to read the files as they were then, and the latest changes.

use std::cell::LazyCell;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};
use holo_evidence::Purpose;
use holo_git::{Age, BlobId, Change, Objects};
use holo_syntax::Declaration;
use rayon::prelude::*;

use super::{Past, Written};
use crate::project::{MAX_READ, Role, usage};
use crate::resolve::{Among, Sought};

/// How many of the latest changes are read, to source files and to configuration files each.
const RECENT: usize = 200;
/// How many versions of one file are read when only that file is searched.
const OF_ONE_FILE: usize = 32;
/// Keeps a search to seconds in the largest repositories.
const MAX_VERSIONS: usize = 20_000;
/// One `git cat-file` is started for this many versions.
const BATCH: usize = 256;

pub(super) struct Search<'a> {
    /// The place of its question.
    pub(super) question: usize,
    pub(super) sought: &'a Sought,
    pub(super) written: Written,
}

/// A version of a file that had what was sought.
#[derive(Clone)]
pub(super) struct Sighting<'a> {
    pub(super) path: &'a str,
    /// The change that replaced this version.
    pub(super) until: Change,
    pub(super) declaration: Declaration,
}

/// The latest sighting for each search.
pub(super) fn run<'a>(past: Past<'a>, searches: &[Search<'_>]) -> Vec<Option<Sighting<'a>>> {
    let mut by_word = HashMap::<_, Vec<_>>::default();
    for (at, search) in searches.iter().enumerate() {
        for word in &search.sought.words {
            by_word.entry(word.as_bytes()).or_default().push(at);
        }
    }
    let git = past.project.workspace.git();
    let versions = versions(past, searches);
    let found = versions.par_chunks(BATCH).flat_map_iter(|batch| {
        let objects = Objects::new(git, MAX_READ as u64);
        let past = Past { objects: &objects, ..past };
        let mut scan =
            Scan { searches, by_word: &by_word, tried: HashSet::default(), found: Vec::new() };
        for &(path, until, blob) in batch {
            scan.version(path, until, &past.text(blob).unwrap_or_default());
        }
        scan.found
    });

    let mut latest = vec![None; searches.len()];
    for (at, sighting) in found.collect::<Vec<_>>() {
        let rank = |it: &Sighting<'a>| (Purpose::of(it.path), it.until.age, it.path);
        if latest[at].as_ref().is_none_or(|best| rank(&sighting) < rank(best)) {
            latest[at] = Some(sighting);
        }
    }
    latest
}

/// Goes through versions of files, parsing as few as it can.
struct Scan<'s, 'a> {
    searches: &'s [Search<'s>],
    by_word: &'s HashMap<&'s [u8], Vec<usize>>,
    /// For each search and file, the lines that looked promising in versions already parsed.
    tried: HashSet<(usize, &'a str, Vec<String>)>,
    found: Vec<(usize, Sighting<'a>)>,
}

impl<'a> Scan<'_, 'a> {
    fn version(&mut self, path: &'a str, until: Change, text: &str) {
        let lower_case = text.to_ascii_lowercase();
        let words = usage::words(&lower_case).chain([&b""[..]]);
        let present: HashSet<_> = words
            .filter_map(|word| self.by_word.get_key_value(word))
            .map(|(word, _)| *word)
            .collect();
        let due: HashSet<_> = present.into_iter().flat_map(|word| &self.by_word[word]).collect();

        let role = Role::of(path);
        let definitions =
            LazyCell::new(|| holo_syntax::definitions(path, text).unwrap_or_default());
        let declarations =
            LazyCell::new(|| holo_syntax::declarations(path, text).unwrap_or_default());
        for &at in due {
            let Search { sought, written, .. } = &self.searches[at];
            let is_too_early = sought.must_be_contemporary && !written.precedes(until.age);
            if is_too_early || !sought.among.includes(path, role) {
                continue;
            }
            let lines = sought.promising_lines(path, text);
            if lines.is_empty() || !self.tried.insert((at, path, lines)) {
                continue;
            }
            let is_definition = matches!(sought.among, Among::Definitions { .. });
            let all: &[_] = if is_definition { &definitions } else { &declarations };
            let found = all.iter().find(|it| (sought.is_it)(path, it)).cloned();
            self.found.extend(found.map(|declaration| (at, Sighting { path, until, declaration })));
        }
    }
}

/// The versions to read: each file's together, and newest first.
fn versions<'a>(past: Past<'a>, searches: &[Search<'_>]) -> Vec<(&'a str, Change, BlobId)> {
    let mut ages = HashMap::<_, (&Among, HashSet<Age>)>::default();
    for Search { sought: Sought { among, .. }, written, .. } in searches {
        let file = if let Among::File(file) = among { Some(file) } else { None };
        let (_, ages) =
            ages.entry((discriminant(among), file)).or_insert((among, HashSet::default()));
        ages.extend(written.first.into_iter().chain(written.line));
    }
    let (mut chosen, mut recent) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (path, changes) in past.history.files() {
        let role = Role::of(path);
        let mut wanted = ages.values().filter(|(among, _)| among.includes(path, role)).peekable();
        if wanted.peek().is_none() || Purpose::of(path) > Purpose::Test {
            continue;
        }
        for (among, ages) in wanted {
            // The version in force at an age is the one that the next change replaced.
            let next = |age: &Age| changes[..changes.partition_point(|it| it.age < *age)].last();
            let latest =
                changes.iter().take(if let Among::File(_) = among { OF_ONE_FILE } else { 0 });
            chosen.extend(ages.iter().filter_map(next).chain(latest).map(|&change| (path, change)));
        }
        let replaced = changes.iter().filter(|change| change.before.is_some()).take(RECENT);
        recent[usize::from(role == Role::Source)].extend(replaced.map(|&change| (path, change)));
    }
    for mut changes in recent {
        changes.sort_by_key(|(_, change)| change.age);
        chosen.extend(changes.into_iter().take(RECENT));
    }
    chosen.sort_by_key(|&(path, change)| (Purpose::of(path), path, change.age));
    chosen.dedup();
    let stored =
        chosen.into_iter().filter_map(|(path, change)| Some((path, change, change.before?)));
    stored.take(MAX_VERSIONS).collect()
}

impl Among {
    pub(super) fn includes(&self, path: &str, role: Role) -> bool {
        match self {
            Self::Definitions { .. } | Self::Subcommands => role == Role::Source,
            Self::Variables => matches!(role, Role::Source | Role::Configuration),
            Self::Manifests => role == Role::Configuration,
            Self::File(file) => file == path,
        }
    }
}

impl Sought {
    /// The lines of a file that could declare it. If there are none, the file does not.
    pub(super) fn promising_lines(&self, path: &str, text: &str) -> Vec<String> {
        match &self.among {
            Among::Definitions { name, owner } => {
                usage::defining_lines(path, text, name, owner.as_deref())
            }
            Among::Subcommands if !usage::COMMAND_WORDS.iter().any(|it| text.contains(it)) => {
                Vec::new()
            }
            _ => {
                let lower_case = text.to_ascii_lowercase();
                let lines =
                    lower_case.lines().filter(|line| self.words.iter().any(|it| line.contains(it)));
                lines.map(str::to_owned).collect()
            }
        }
    }
}
