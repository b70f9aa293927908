//! Finds what surrounds each place in a text file, and which of its spacing is significant.
//!
//! Source code is analysed by its syntax tree. Any other file is scanned by the `notation` that its
//! name indicates: first for comments and strings (`regions`), then for `nesting`, then for `keys`.
//! Both ways give a list of `frame`s, each a range of the file under one heading.

mod frame;
mod keys;
mod nesting;
mod notation;
mod operators;
mod regions;
mod spacing;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use self::frame::{Frame, overrides};
use self::frame::{Frames, Role};
pub(crate) use self::keys::{CONDITION_KEYS, NAME_KEYS};
pub(crate) use self::nesting::Blocks;
use self::notation::Notation;
pub(crate) use self::regions::Regions;
use self::regions::Text;
pub(crate) use self::spacing::Spacing;
use crate::{Context, SyntaxError, code};

/// Larger files are generated, and parsing one would take seconds.
const MAX_PARSED_BYTES: usize = 2 << 20;

/// The structure of a text file. Places in it are ranges of bytes.
#[derive(Debug, Clone)]
pub struct Layout {
    text: Text,
    frames: Frames,
    spacing: Spacing,
    error: Option<SyntaxError>,
}

impl Layout {
    /// Reads any file. `source` has Unix line endings and no byte order mark.
    pub fn of(path: &str, source: &str) -> Self {
        let language =
            notation::language(path, source).filter(|_| source.len() <= MAX_PARSED_BYTES);
        let parsed = language.and_then(|language| code::layout(language, source).ok());
        parsed.unwrap_or_else(|| Self::scan(Notation::of(path, source), source))
    }

    /// Whether the file is in a language whose grammar this build lacks. Its layout would then not
    /// be the one that other builds find, so it must not be stored or compared.
    pub fn lacks_grammar(path: &str, source: &str) -> bool {
        notation::language(path, source).is_some_and(|language| language.grammar().is_none())
    }

    /// The file with spaces in the place of its comments.
    pub fn code(&self) -> &str {
        &self.text.code
    }

    /// The first syntax error in source code. Near one, a context can be wrong.
    pub fn error(&self) -> Option<&SyntaxError> {
        self.error.as_ref()
    }

    /// Whether this place has nothing but comments.
    pub fn is_comment(&self, place: &Range<usize>) -> bool {
        self.text.code[place.clone()].trim().is_empty()
    }

    /// The context of a passage: how much of it is code, whether it is inside a string, the
    /// operators next to it, and each heading over it with the part that the heading covers.
    pub fn context(&self, place: &Range<usize>) -> Context {
        // Counting what is neither space nor comment makes the measure survive a reflow.
        let code = self.text.code.as_bytes()[place.clone()].iter();
        let marks = (place.start..).zip(code).filter(|(_, byte)| !byte.is_ascii_whitespace());
        let marks: Vec<_> = marks.map(|(offset, _)| offset).collect();
        let measure = |offset: usize| marks.partition_point(|&mark| mark < offset);
        // A comment at either end may fall on either side of a frame's edge.
        let reach = marks.first().zip(marks.last()).map_or(place.clone(), |(&a, &b)| a..b + 1);

        let mut context = Context::default();
        context.count(marks.len());
        context.count(usize::from(self.text.is_in_string(reach.start)));
        let joints = operators::of(&self.text, &reach, self.spacing);
        if joints != ["", ""] && !marks.is_empty() {
            context.push(&joints.join(" _ ").to_lowercase());
        }
        for frame in self.frames.overlapping(&reach) {
            let (start, end) = (measure(frame.bytes.start), measure(frame.bytes.end));
            if start < end || marks.is_empty() {
                context.count(start);
                context.count(end);
                context.push(&frame.heading);
            }
        }
        context
    }

    /// The definitions, sections and conditions around the whole of a place.
    pub fn headings(&self, place: &Range<usize>) -> Context {
        self.around(place, |_| true)
    }

    /// The conditions alone, and whether something later overrides it.
    pub fn conditions(&self, place: &Range<usize>) -> Context {
        self.around(place, |role| matches!(role, Role::Condition | Role::Overridden))
    }

    /// Whether `found`, at `offset`, means the same as `cited` would there. The two must differ
    /// only in spacing. Indentation is left to [`context`](Self::context).
    pub fn reads_alike(&self, cited: &str, found: &str, offset: usize) -> bool {
        let is_listing = self.frames.around(offset).any(|frame| frame.role == Role::Listing);
        let spacing = if is_listing { Spacing::Listing } else { self.spacing };
        spacing.reads_alike(&self.text, cited, found, offset)
    }

    /// Whether indentation decides what a line belongs to.
    pub fn is_indented(&self) -> bool {
        self.spacing.is_indented()
    }

    pub(crate) fn new(
        text: Text,
        frames: Vec<Frame>,
        spacing: Spacing,
        error: Option<SyntaxError>,
    ) -> Self {
        Self { text, frames: Frames::new(frames), spacing, error }
    }

    fn scan(notation: Notation, source: &str) -> Self {
        let text = Regions::scan(&notation, source).apply(source);
        let frames = notation.nesting.iter().flat_map(|nesting| nesting.frames(&text)).collect();
        let frames = notation.keys.apply(&text, frames);
        Self::new(text, frames, notation.spacing, None)
    }

    fn around(&self, place: &Range<usize>, counts: impl Fn(Role) -> bool) -> Context {
        let mut context = Context::default();
        for frame in self.frames.overlapping(&(place.start..place.start + 1)) {
            if counts(frame.role) && place.end <= frame.bytes.end {
                context.push(&frame.heading);
            }
        }
        context
    }
}
