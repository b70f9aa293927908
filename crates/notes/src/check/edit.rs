//! Finds the lines that one edit has outdated. This runs after each of an agent's edits, so a
//! sentence is looked up only if it names something that the edit took away.

use foldhash::{HashMap, HashSet};
use holo_git::{Object, Objects};
use holo_receipts::WorkspacePath;

use super::document::Document;
use super::finding::Finding;
use crate::paths::is_within;
use crate::project::MAX_READ;
use crate::terms::spelling::{is_word_char, stems};
use crate::terms::{Reading, Sentence, Term};
use crate::{Error, Resolver};

/// Shorter words, such as `the` and `let`, are on too many lines to tell anything.
const SHORTEST_KEY: usize = 4;

/// What an edit took out of some files.
#[derive(Default)]
struct Removed {
    /// The names of the files that are gone, and of their folders.
    paths: HashSet<String>,
    /// The words that a file has fewer of, in lower case.
    words: HashSet<String>,
    /// The stems of the words on lines that had a number and are gone. They may name its key.
    keys: HashSet<String>,
}

impl Resolver<'_> {
    /// The lines of `documents` that have been outdated by what `files` lost since the commit `base`.
    pub fn outdated_by(
        &self,
        documents: &[WorkspacePath],
        files: &[WorkspacePath],
        base: &str,
    ) -> Result<Vec<Finding>, Error> {
        if documents.is_empty() {
            return Ok(Vec::new());
        }
        let files: Vec<_> = files.iter().filter(|file| !documents.contains(file)).collect();
        let removed = self.removed(&files, base);
        if [&removed.paths, &removed.words, &removed.keys].iter().all(|set| set.is_empty()) {
            return Ok(Vec::new());
        }
        let documents =
            documents.iter().filter_map(|path| Document::read(self.workspace, path).ok());
        let documents: Vec<_> = documents.collect();
        let open: Vec<_> = (documents.iter())
            .flat_map(|document| {
                self.open_terms(document, |sentence| removed.touches(document, sentence))
            })
            .collect();
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let mut findings = self.judge(&documents, &open, Some(base))?.findings;
        findings.retain(|finding| {
            let is_about = |path: &WorkspacePath| {
                files.iter().any(|file| is_within(file.as_str(), path.as_str()))
            };
            finding.subject.as_ref().is_some_and(is_about)
        });
        Ok(findings)
    }

    fn removed(&self, files: &[&WorkspacePath], base: &str) -> Removed {
        let objects = Objects::new(self.workspace.git(), MAX_READ as u64);
        let mut removed = Removed::default();
        for path in files.iter().map(|file| file.as_str()) {
            let before = match objects.get(base, path) {
                Ok(Object::File(bytes)) => bytes,
                Ok(Object::TooLarge) => Vec::new(),
                Ok(Object::Directory | Object::Outside | Object::Missing) | Err(_) => continue,
            };
            let after = self.workspace.read(path).unwrap_or_else(|_| {
                removed.paths.extend(path.split('/').map(str::to_owned));
                Vec::new()
            });
            removed.add(&holo_text::decode_lossy(&before).0, &holo_text::decode_lossy(&after).0);
        }
        removed
    }
}

impl Removed {
    fn add(&mut self, before: &str, after: &str) {
        let lines = surplus(before.lines().map(str::trim), after.lines().map(str::trim));
        let with_numbers = lines.filter(|line| line.contains(|c: char| c.is_ascii_digit()));
        self.keys.extend(with_numbers.flat_map(stems).filter(|stem| stem.len() >= SHORTEST_KEY));
        self.words.extend(surplus(words(before), words(after)).map(str::to_lowercase));
    }

    fn touches(&self, document: &Document, sentence: &Sentence) -> bool {
        // Of a path or a package, the last part tells it from its neighbours.
        let is_removed = |term: &Term| {
            let name = term.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            self.paths.contains(name)
                || words(name).any(|word| self.words.contains(&word.to_lowercase()))
        };
        // A note may spell a value otherwise than its file does, as with `30 seconds` for 30000.
        let is_value = |term: &Term| {
            term.readings
                .iter()
                .any(|reading| matches!(reading, Reading::Value | Reading::Version { .. }))
        };
        let mut own = sentence.words.iter().flat_map(|word| stems(&document.text[word.clone()]));
        sentence.terms.iter().any(is_removed)
            || sentence.terms.iter().any(is_value) && own.any(|stem| self.keys.contains(&stem))
    }
}

/// What occurs more often `before` than `after`.
fn surplus<'a>(
    before: impl Iterator<Item = &'a str>,
    after: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = &'a str> {
    let mut counts = HashMap::<_, isize>::default();
    before.for_each(|piece| *counts.entry(piece).or_default() += 1);
    after.for_each(|piece| *counts.entry(piece).or_default() -= 1);
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(piece, _)| piece)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}
