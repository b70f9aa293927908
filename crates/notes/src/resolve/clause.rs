//! Finds the part of a sentence that one value belongs to.

use std::ops::Range;

use super::scope::Scope;
use crate::terms::spelling::{is_number, stems};
use crate::terms::{FILLER, Reading, SUBJECTS, Term};

/// A value belongs with a word at most this many words away.
const NEAR: usize = 5;
const REACH: usize = 20;
const SEPARATORS: &[&str] = &[",", ";", "|", " and ", " but ", " with "];

/// In "the port is 80 and the timeout is 30", each number has its half.
pub(super) struct Clause<'a> {
    scope: Scope<'a>,
    value: &'a Term,
    span: Range<usize>,
    /// The stems of its words: all of them, those near the value, and those before it.
    pub(super) words: Vec<String>,
    pub(super) near: Vec<String>,
    pub(super) before: Vec<String>,
}

impl<'a> Clause<'a> {
    pub(super) fn of(scope: Scope<'a>, value: &'a Term) -> Self {
        let (text, Range { start, end }) = (scope.note.text, value.span.clone());
        let mut span = 0..text.len();
        for other in scope.sentence.around(value, REACH).filter(|term| is_number(&term.text)) {
            let separator = |between: Range<usize>| {
                let found = SEPARATORS
                    .iter()
                    .filter_map(|separator| text.get(between.clone())?.rfind(separator));
                found.max().map(|at| between.start + at)
            };
            span.start = span.start.max(separator(other.span.end..start).unwrap_or(0));
            span.end = span.end.min(separator(end..other.span.start).unwrap_or(text.len()));
        }
        let within = |reach, span: &Range<usize>| -> Vec<String> {
            let words = scope.sentence.words_around(value, reach);
            let own = words.filter(|word| span.contains(&word.start) && word.start != start);
            // `localhost:8080` gives a port without saying so.
            let is_port = text[..start].ends_with(':').then(|| "port".to_owned());
            own.flat_map(|word| stems(&text[word.clone()])).chain(is_port).collect()
        };
        // "Times out" describes `timeout`.
        let [words, near] = [REACH, NEAR].map(|reach| {
            let words = within(reach, &span);
            let joined = words.windows(2).filter(|pair| pair[1] == "out").map(<[_]>::concat);
            joined.chain(words.iter().cloned()).collect()
        });
        Self { scope, value, words, near, before: within(REACH, &(span.start..start)), span }
    }

    /// Its other terms that have this reading, those before the value first, and nearest first.
    pub(super) fn others(&self, reading: &Reading) -> Vec<&'a Term> {
        let at = self.value.span.start;
        let terms = self.scope.sentence.around(self.value, 2 * NEAR);
        let own =
            terms.filter(|term| self.span.contains(&term.span.start) && term.span.start != at);
        let mut others: Vec<_> = own.filter(|term| term.readings.contains(reading)).collect();
        others.sort_by_key(|term| (term.span.start > at, term.span.start.abs_diff(at)));
        others
    }

    /// Whether its subject is the project, or a thing whose name has the words `known`.
    /// "Jenkins runs on port 8080" and "Standup is at 10 by the pool" are about something else.
    pub(super) fn is_about(&self, known: &[String]) -> bool {
        let is_telling = |word: &&String| !FILLER.contains(&word.as_str());
        let mut distinctive = self.before.iter().filter(is_telling);
        let Some(subject) = distinctive.next() else { return true };
        // "The connection pool", and "Formatting: line length".
        let is_qualifier = self.before[0] == "the" && !self.has_proper(subject) || self.has_label();
        let is_known = |word: &String| known.contains(word) || SUBJECTS.contains(&word.as_str());
        is_known(subject)
            || is_qualifier && distinctive.next().is_none_or(is_known)
            || self.scope.project.ending_with(subject).next().is_some()
    }

    /// Whether it says no more than that the thing with the words `known` has the value.
    pub(super) fn only_states(&self, known: &[String]) -> bool {
        let is_plain = |word: &String| FILLER.contains(&word.as_str()) || known.contains(word);
        self.before.last().is_some_and(|verb| verb == "is") && self.before.iter().all(is_plain)
    }

    fn has_proper(&self, stem: &str) -> bool {
        let mut words = self.text_before().split_whitespace().skip(1);
        words.any(|word| word.starts_with(char::is_uppercase) && word.eq_ignore_ascii_case(stem))
    }

    fn has_label(&self) -> bool {
        self.text_before().contains(": ") || self.text_before().contains('|')
    }

    fn text_before(&self) -> &'a str {
        let first = self.scope.sentence.words_around(self.value, REACH).next();
        let start = first.map_or(0, |word| word.start).max(self.span.start);
        self.scope.note.text.get(start..self.value.span.start).unwrap_or_default()
    }
}
