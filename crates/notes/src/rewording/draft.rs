//! A text, and the edits to it that have been decided on so far.

use std::ops::Range;

use super::Rewording;
use crate::terms::surroundings::Surroundings;

pub(super) struct Draft<'a> {
    pub(super) text: &'a str,
    edits: Vec<(Range<usize>, String)>,
    is_certain: bool,
}

impl<'a> Draft<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new(), is_certain: true }
    }

    pub(super) fn around(&self, span: &Range<usize>) -> Surroundings<'a> {
        Surroundings::of(self.text, span)
    }

    pub(super) fn replace(&mut self, span: Range<usize>, new: String) {
        self.edits.push((span, new));
    }

    /// Whether some of `span` is being replaced.
    pub(super) fn touches(&self, span: &Range<usize>) -> bool {
        self.edits.iter().any(|(edited, _)| edited.start < span.end && span.start < edited.end)
    }

    /// Someone has to read the result, if `is_doubtful`.
    pub(super) fn doubt_if(&mut self, is_doubtful: bool) {
        self.is_certain &= !is_doubtful;
    }

    /// `None` if two edits disagree about one place.
    pub(super) fn finish(mut self) -> Option<Rewording> {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        self.edits.dedup();
        let (mut text, mut done) = (String::new(), 0);
        for (span, new) in &self.edits {
            text.extend([self.text.get(done..span.start)?, new]);
            done = span.end;
        }
        text.push_str(&self.text[done..]);
        Some(Rewording { text, is_certain: self.is_certain })
    }
}
