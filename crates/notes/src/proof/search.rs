//! Looks for declarations in older versions of the files, in one pass for all of them.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use holo_evidence::Purpose;
use holo_git::{Change, Objects};
use holo_syntax::Declaration;
use rayon::prelude::*;

use super::past::Past;
use super::versions::{self, OldVersion, Search};
use crate::project::{MAX_READ, Role, usage};

/// One `git cat-file` is started for this many versions.
const BATCH: usize = 200;

/// A version of a file that had the declaration.
#[derive(Clone)]
pub(crate) struct PastDeclaration<'a> {
    pub(crate) path: &'a str,
    /// The change that replaced this version.
    pub(crate) until: Change,
    pub(crate) declaration: Declaration,
}

/// The latest past declaration for each search.
pub(crate) fn run<'a>(past: Past<'a>, searches: &[Search<'_>]) -> Vec<Option<PastDeclaration<'a>>> {
    let mut by_word = HashMap::<_, Vec<_>>::default();
    for (at, search) in searches.iter().enumerate() {
        for word in &search.sought.words {
            by_word.entry(word.as_bytes()).or_default().push(at);
        }
    }
    let versions = versions::choose(past, searches);
    let found = versions.par_chunks(BATCH).flat_map_iter(|batch| {
        let objects = Objects::new(past.project.workspace.git(), MAX_READ as u64);
        let scan = Scan { past: Past { objects: &objects, ..past }, searches, by_word: &by_word };
        let files = batch.chunk_by(|a, b| a.path == b.path);
        files.flat_map(|versions| scan.file(versions)).collect::<Vec<_>>()
    });

    let mut latest = vec![None; searches.len()];
    for (at, past_declaration) in found.collect::<Vec<_>>() {
        let rank = |past_declaration: &PastDeclaration<'a>| {
            (Purpose::of(past_declaration.path), past_declaration.until.age, past_declaration.path)
        };
        if latest[at].as_ref().is_none_or(|best| rank(&past_declaration) < rank(best)) {
            latest[at] = Some(past_declaration);
        }
    }
    latest
}

struct Scan<'s> {
    past: Past<'s>,
    searches: &'s [Search<'s>],
    by_word: &'s HashMap<&'s [u8], Vec<usize>>,
}

impl Scan<'_> {
    /// The matches in the versions of one file, each with the place of its search.
    ///
    /// A declaration that is gone took its line with it. So only the lines that the file no longer
    /// has are looked at, each once, and a version is parsed only if one of them is promising.
    fn file<'a>(&self, versions: &[OldVersion<'a>]) -> Vec<(usize, PastDeclaration<'a>)> {
        let path = versions[0].path;
        let (role, purpose) = (Role::of(path), Purpose::of(path));
        let today = self.past.project.read(path).unwrap_or_default();
        let mut seen: HashSet<String> = today.lines().map(|line| line.trim().to_owned()).collect();
        let (mut found, mut matched) = (Vec::new(), HashSet::default());
        for &OldVersion { blob, until, .. } in versions {
            let text = self.past.text(blob).unwrap_or_default();
            let is_new =
                |line: &&str| !seen.contains(line.trim()) && seen.insert(line.trim().to_owned());
            let lost = text.lines().filter(is_new).collect::<Vec<_>>().join("\n");
            let definitions =
                LazyCell::new(|| holo_syntax::definitions(path, &text).unwrap_or_default());
            let declarations =
                LazyCell::new(|| holo_syntax::declarations(path, &text).unwrap_or_default());
            for at in self.with_words_in(&lost) {
                let Search { sought, written, .. } = &self.searches[at];
                let is_due = (!sought.must_be_contemporary || written.precedes(until.age))
                    && !matched.contains(&at)
                    && sought.area.includes(path, role, purpose)
                    && sought.could_be_in(path, &text, &lost);
                if is_due {
                    let all: &[_] =
                        if sought.area.is_definition() { &definitions } else { &declarations };
                    if let Some(declaration) = sought.among(path, all).cloned() {
                        matched.insert(at);
                        found.push((at, PastDeclaration { path, until, declaration }));
                    }
                }
            }
        }
        found
    }

    /// The searches that have a word in `text`.
    fn with_words_in(&self, text: &str) -> HashSet<usize> {
        let lower_case = text.to_ascii_lowercase();
        let words: HashSet<_> = usage::words(&lower_case).chain([&b""[..]]).collect();
        words.into_iter().filter_map(|word| self.by_word.get(word)).flatten().copied().collect()
    }
}
