//! Workarounds for valid code that a grammar cannot parse, which show it other bytes instead.
//!
//! The replacement is as long as the text it hides, and tokens are always read from the real text.
//! So a workaround can make a file parse, but cannot keep an edit out of a digest.

mod patterns;

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex};

use super::Language;

/// A pattern, and the byte to fill its first group with.
struct Workaround {
    pattern: &'static str,
    filler: u8,
    /// Whether it is applied before the first parse, rather than only where that found an error.
    is_always: bool,
    compiled: OnceLock<Regex>,
}

/// Applies the workarounds for code that the grammar would misread without reporting an error.
pub(super) fn apply_always(language: Language, text: &mut [u8]) {
    for workaround in patterns::of(language).iter().filter(|workaround| workaround.is_always) {
        workaround.apply(text, |_| true);
    }
}

/// Applies the other workarounds where they touch one of `places`, which are sorted and do not
/// overlap. Returns whether any was applied.
pub(super) fn apply_near(language: Language, text: &mut [u8], places: &[Range<usize>]) -> bool {
    let touches = |found: &Captures<'_>| {
        let Range { start, end } = found.get_match().range();
        let next = places.partition_point(|place| place.end < start);
        places.get(next).is_some_and(|place| place.start <= end)
    };
    let mut applied = false;
    for workaround in patterns::of(language).iter().filter(|workaround| !workaround.is_always) {
        applied |= workaround.apply(text, touches);
    }
    applied
}

const fn always(pattern: &'static str, filler: u8) -> Workaround {
    Workaround { pattern, filler, is_always: true, compiled: OnceLock::new() }
}

const fn on_error(pattern: &'static str, filler: u8) -> Workaround {
    Workaround { pattern, filler, is_always: false, compiled: OnceLock::new() }
}

impl Workaround {
    fn apply(&self, text: &mut [u8], is_wanted: impl Fn(&Captures<'_>) -> bool) -> bool {
        let compile = || Regex::new(self.pattern).expect("the patterns are valid");
        let found = self.compiled.get_or_init(compile).captures_iter(text).filter(is_wanted);
        let hidden: Vec<_> = found.filter_map(|groups| Some(groups.get(1)?.range())).collect();
        for range in &hidden {
            text[range.clone()].fill(self.filler);
        }
        !hidden.is_empty()
    }
}
