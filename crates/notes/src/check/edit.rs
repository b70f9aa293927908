//! Finds the lines that one edit has outdated. This runs after each of an agent's edits, so a
//! sentence is looked up only if it names something that the edit took away.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use holo_git::{Object, Objects};
use holo_receipts::WorkspacePath;

use super::document::Document;
use super::finding::Finding;
use super::{question, report};
use crate::paths::{file_name, is_within};
use crate::project::{MAX_READ, Role};
use crate::terms::spelling::{is_word_char, stems};
use crate::terms::{Reading, Sentence, Term};
use crate::{Error, Resolver};

/// Shorter words, such as `the` and `let`, are on too many lines to tell anything.
const SHORTEST_KEY: usize = 4;

/// Parsing more files than this takes longer than looking the sentences up.
const MOST_PARSED: usize = 16;

/// What an edit took out of some files.
#[derive(Default)]
struct Removed<'a> {
    /// The names of the files that are gone, and of their folders.
    paths: HashSet<&'a str>,
    /// Each file that can declare something, with its text before and after.
    versions: Vec<(&'a str, [String; 2])>,
    /// What was written there, which is quick to tell.
    written: Lost,
    /// What of that was declared there. Most words were only used.
    declared: OnceCell<Lost>,
}

#[derive(Default)]
struct Lost {
    /// In lower case.
    words: HashSet<String>,
    /// The stems of words that may name a value which is gone.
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
        if removed.paths.is_empty()
            && removed.written.words.is_empty()
            && removed.written.keys.is_empty()
        {
            return Ok(Vec::new());
        }
        let documents = documents.iter().filter_map(|path| Document::read(&self.source, path).ok());
        let documents: Vec<_> = documents.collect();
        let open: Vec<_> = (documents.iter())
            .flat_map(|document| {
                self.open_terms(document, |sentence| removed.touches(document, sentence))
            })
            .collect();
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let changes = self.workspace.changes_since([base])?;
        let answers = self.ask(open.iter().map(question), &changes)?.each;
        let outcomes = open.iter().zip(answers).filter_map(|(open, answer)| {
            let is_new = answer.is_changed_by(&changes) || answer.written.is_among(&changes);
            is_new.then_some((open, answer.outcome))
        });
        let mut findings = report(&documents, outcomes).findings;
        findings.retain(|finding| {
            let is_about = |path: &WorkspacePath| {
                files.iter().any(|file| is_within(file.as_str(), path.as_str()))
            };
            finding.subject.as_ref().is_some_and(is_about)
        });
        Ok(findings)
    }

    fn removed<'a>(&self, files: &[&'a WorkspacePath], base: &str) -> Removed<'a> {
        let objects = Objects::new(self.workspace.git(), MAX_READ as u64);
        let mut removed = Removed::default();
        for path in files.iter().map(|file| file.as_str()) {
            let before = match objects.get(base, path) {
                Ok(Object::File(bytes)) => bytes,
                Ok(Object::TooLarge) => Vec::new(),
                Ok(Object::Directory | Object::Outside | Object::Missing) | Err(_) => continue,
            };
            let after = self.workspace.read(path).unwrap_or_else(|_| {
                removed.paths.extend(path.split('/'));
                Vec::new()
            });
            if matches!(Role::of(path), Role::Source | Role::Configuration) {
                let texts =
                    [before, after].map(|bytes| holo_text::decode_lossy(&bytes).0.into_owned());
                removed.written.add_written(&texts);
                removed.versions.push((path, texts));
            }
        }
        removed
    }
}

impl Removed<'_> {
    fn touches(&self, document: &Document, sentence: &Sentence) -> bool {
        let was_declared = || {
            let declared = self.declared.get_or_init(|| Lost::declared_in(&self.versions));
            declared.touches(document, sentence)
        };
        sentence.terms.iter().any(|term| self.paths.contains(last_part(term)))
            || self.written.touches(document, sentence)
                && (self.versions.len() > MOST_PARSED || was_declared())
    }
}

impl Lost {
    fn add_written(&mut self, [before, after]: &[String; 2]) {
        self.words.extend(surplus(words(before), words(after)).map(str::to_lowercase));
        let lines = surplus(before.lines().map(str::trim), after.lines().map(str::trim));
        let with_numbers = lines.filter(|line| line.contains(|c: char| c.is_ascii_digit()));
        self.keys.extend(with_numbers.flat_map(stems).filter(|stem| stem.len() >= SHORTEST_KEY));
    }

    fn declared_in(versions: &[(&str, [String; 2])]) -> Self {
        let mut lost = Self::default();
        for (path, texts) in versions {
            let [before, after] = texts.each_ref().map(|text| {
                let all =
                    [holo_syntax::definitions(path, text), holo_syntax::declarations(path, text)];
                let all = all.into_iter().flatten().flatten();
                all.map(|declared| (declared.name, declared.value)).collect::<HashSet<_>>()
            });
            for (name, value) in before.difference(&after) {
                let value = value.as_deref().unwrap_or_default();
                lost.words.extend(words(name).chain(words(value)).map(str::to_lowercase));
                lost.keys.extend(stems(name).filter(|_| !value.is_empty()));
            }
        }
        lost
    }

    fn touches(&self, document: &Document, sentence: &Sentence) -> bool {
        let is_lost = |term: &Term| {
            words(last_part(term)).any(|word| self.words.contains(&word.to_lowercase()))
        };
        // A note may spell a value otherwise than its file does, as with `30 seconds` for 30000.
        let is_value = |term: &Term| {
            let mut readings = term.readings.iter();
            readings.any(|reading| matches!(reading, Reading::Value | Reading::Version { .. }))
        };
        let mut own = sentence.words.iter().flat_map(|word| stems(&document.text[word.clone()]));
        sentence.terms.iter().any(is_lost)
            || sentence.terms.iter().any(is_value) && own.any(|stem| self.keys.contains(&stem))
    }
}

/// What tells a path or a package from its neighbours.
fn last_part(term: &Term) -> &str {
    file_name(term.text.trim_end_matches('/'))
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
