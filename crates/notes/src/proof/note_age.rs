//! Finds when a term was first written in its document. `git blame` would name the latest rewording
//! of its line, which may be long after the term went stale.

use foldhash::HashMap;
use holo_git::{Age, Version};

use super::past::Past;
use super::question::Question;
use crate::project::Role;
use crate::terms::Reading;
use crate::terms::spelling::is_word_char;

/// How many versions of a document are read, and how many of its earlier names are followed.
const MAX_VERSIONS: usize = 300;
const MAX_NAMES: usize = 4;

/// When a term was written. Both are `None` for a document that git does not track.
#[derive(Debug, Clone, Copy)]
pub(super) struct NoteAge {
    /// When the document first had the term.
    pub(super) first: Option<Age>,
    /// When it first had the very line.
    pub(super) line: Option<Age>,
}

impl NoteAge {
    pub(super) fn no_later_than(self, age: Age) -> Self {
        Self { first: self.first.map(|first| first.max(age)), ..self }
    }

    /// Whether the note already had the term when a change of that age was made.
    pub(super) fn precedes(self, change: Age) -> bool {
        self.first.is_none_or(|first| change < first || change == Age::UNCOMMITTED)
    }
}

/// The committed versions of documents, oldest first.
pub(super) struct Documents<'a> {
    past: Past<'a>,
    versions: HashMap<String, Vec<(Age, String)>>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(past: Past<'a>) -> Self {
        Self { past, versions: HashMap::default() }
    }

    pub(super) fn written(&mut self, question: &Question<'_>) -> NoteAge {
        let past = self.past;
        let Some(document) = question.document.filter(|path| !past.history.of(path).is_empty())
        else {
            return NoteAge { first: None, line: None };
        };
        let versions =
            self.versions.entry(document.to_owned()).or_insert_with(|| read(past, document));
        let term = &question.resolved.term;
        // A number or a common word counts as this term only beside the word that precedes it now.
        let is_telling = matches!(term.readings[..], [Reading::Path(_) | Reading::Name { .. }, ..]);
        let neighbour = question.line.split(term.text.as_str()).next().filter(|_| !is_telling);
        let neighbour = neighbour
            .and_then(|before| before.rsplit(|c| !is_word_char(c)).find(|word| !word.is_empty()));
        let has_term = |text: &str| {
            text.match_indices(term.text.as_str()).any(|(at, _)| {
                let (before, after) = (&text[..at], &text[at + term.text.len()..]);
                let line = before.rsplit('\n').next().unwrap_or(before);
                !before.ends_with(|c: char| is_word_char(c) && c != 'v')
                    && !after.starts_with(|c: char| is_word_char(c) && is_telling)
                    && neighbour.is_none_or(|word| line.contains(word))
            })
        };
        let earliest = |has: &dyn Fn(&str) -> bool| {
            versions.iter().find(|(_, text)| has(text)).map_or(Age::UNCOMMITTED, |&(age, _)| age)
        };
        let line = earliest(&|text| text.contains(question.line.trim()));
        NoteAge { first: Some(earliest(&has_term).max(line)), line: Some(line) }
    }
}

/// The versions of a document, and of those whose text it took over, as `AGENTS.md` often has
/// from `CLAUDE.md`.
fn read(past: Past<'_>, document: &str) -> Vec<(Age, String)> {
    let mut versions = Vec::new();
    let mut name = Some((document, Age::UNCOMMITTED));
    for _ in 0..MAX_NAMES {
        let Some((path, since)) = name else { break };
        let changes = past.history.of(path).iter().filter(|change| change.age > since);
        let read = changes.take(MAX_VERSIONS - versions.len()).filter_map(|change| {
            let Version::Blob(blob) = change.after else { return None };
            Some((change.age, past.text(blob)?))
        });
        let read: Vec<_> = read.collect();
        // A link to the older file, or a line that includes it, has no text to take over.
        let start = read.iter().rfind(|(_, text)| text.lines().nth(3).is_some());
        name = start.and_then(|(age, text)| Some((predecessor(past, path, *age, text)?, *age)));
        versions.extend(read);
    }
    versions.sort_by_key(|&(age, _)| std::cmp::Reverse(age));
    versions
}

/// The file that lost most of the lines of `text` in the commit that gave them to `path`.
fn predecessor<'a>(past: Past<'a>, path: &str, age: Age, text: &str) -> Option<&'a str> {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(100).collect();
    let changed =
        past.history.at(age).filter(|(other, _)| *other != path && Role::of(other) == Role::None);
    let mut earlier = changed.filter_map(|(other, change)| Some((other, change.before?))).take(32);
    let had_them = |&(_, blob): &(&str, _)| {
        let before = past.text(blob).unwrap_or_default();
        2 * lines.iter().filter(|line| before.contains(**line)).count() > lines.len()
    };
    earlier.find(had_them).map(|(other, _)| other)
}
