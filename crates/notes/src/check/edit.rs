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

/// What an edit took out of some files.
#[derive(Default)]
struct Removed {
    /// The words that a file has fewer of, and those in the path of one that is gone, in lower case.
    words: HashSet<String>,
    /// The stems of the words on the lines that are gone. They may name the key of a value.
    stems: HashSet<String>,
}

impl Resolver<'_> {
    /// The lines of `documents` that have been outdated by what `files` lost since the commit `base`.
    pub fn outdated_by(
        &self,
        documents: &[WorkspacePath],
        files: &[WorkspacePath],
        base: &str,
    ) -> Result<Vec<Finding>, Error> {
        let files: Vec<_> = files.iter().filter(|file| !documents.contains(file)).collect();
        if documents.is_empty() {
            return Ok(Vec::new());
        }
        let removed = self.removed(&files, base);
        if removed.stems.is_empty() && removed.words.is_empty() {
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
                removed.words.extend(words(path).map(str::to_lowercase));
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
        self.stems.extend(lines.flat_map(words).flat_map(stems));
        self.words.extend(surplus(words(before), words(after)).map(str::to_lowercase));
    }

    fn touches(&self, document: &Document, sentence: &Sentence) -> bool {
        let is_removed =
            |term: &Term| words(&term.text).any(|word| self.words.contains(&word.to_lowercase()));
        // A note may spell a value otherwise than its file does, as with `30 seconds` for 30000.
        let is_value = |term: &Term| {
            term.readings
                .iter()
                .any(|reading| matches!(reading, Reading::Value | Reading::Version { .. }))
        };
        let mut own = sentence.words.iter().flat_map(|word| words(&document.text[word.clone()]));
        sentence.terms.iter().any(is_removed)
            || sentence.terms.iter().any(is_value)
                && own.any(|word| stems(word).any(|stem| self.stems.contains(&stem)))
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
