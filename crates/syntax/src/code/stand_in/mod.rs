//! Valid code that a grammar stumbles on, and what to show the grammar in its place.
//!
//! A stand-in is as long as what it hides, and tokens are always read from the real text. So it
//! can make a file parse, and cannot keep an edit out of a digest.

mod patterns;

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex};

use super::Language;

/// A pattern, and the byte to fill its first group with.
struct StandIn {
    pattern: &'static str,
    filler: u8,
    /// Whether it is put in before the first parse, or only where that found an error.
    is_always: bool,
    compiled: OnceLock<Regex>,
}

/// Puts in the stand-ins for what the grammar would misread without an error.
pub(super) fn prepare(language: Language, text: &mut [u8]) {
    for stand_in in patterns::of(language).iter().filter(|stand_in| stand_in.is_always) {
        stand_in.apply(text, |_| true);
    }
}

/// Puts in a stand-in wherever one touches one of `places`, which are in order and apart.
/// Says whether there was any.
pub(super) fn mend(language: Language, text: &mut [u8], places: &[Range<usize>]) -> bool {
    let touches = |found: &Captures<'_>| {
        let Range { start, end } = found.get_match().range();
        let next = places.partition_point(|place| place.end < start);
        places.get(next).is_some_and(|place| place.start <= end)
    };
    let mut applied = false;
    for stand_in in patterns::of(language).iter().filter(|stand_in| !stand_in.is_always) {
        applied |= stand_in.apply(text, touches);
    }
    applied
}

const fn always(pattern: &'static str, filler: u8) -> StandIn {
    StandIn { pattern, filler, is_always: true, compiled: OnceLock::new() }
}

const fn on_error(pattern: &'static str, filler: u8) -> StandIn {
    StandIn { pattern, filler, is_always: false, compiled: OnceLock::new() }
}

impl StandIn {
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
