//! Compares two texts for the words and literals that took one another's place.

use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffTag};

use crate::terms::spelling::{is_word_char, span_of};

/// A quoted string, a word with its dots and dashes, or any other character but a space.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"\n]*"|\B'[^'\n]*'\B|[0-9]{1,3}(?:,[0-9]{3})+\b|\w+(?:[./-]\w+)*|\S"#)
        .expect("the pattern is valid")
});

const QUOTES: [char; 2] = ['"', '\''];

/// Comparing is quadratic, and so much changed text is no mere substitution.
const MAX_TOKENS: usize = 2_000;

/// One word or literal in place of another, without its quotes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Substitution<'a> {
    pub(crate) was: &'a str,
    pub(crate) now: &'a str,
    /// Where `was` starts in the old text.
    pub(crate) at: usize,
}

/// The substitutions that lead from `old` to `new`, and whether they are all that differs.
pub(crate) fn substitutions([old, new]: [&str; 2]) -> (Vec<Substitution<'_>>, bool) {
    let [before, after] = [old, new]
        .map(|text| TOKEN.find_iter(text).map(|found| found.as_str()).collect::<Vec<_>>());
    let start = before.iter().zip(&after).take_while(|(one, other)| one == other).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    let end = ends.take_while(|(one, other)| one == other).count();
    let [before, after] = [&before, &after].map(|tokens| &tokens[start..tokens.len() - end]);
    if before.len().max(after.len()) > MAX_TOKENS {
        return (Vec::new(), false);
    }
    // As many tokens on each side are compared in their order, so that "1 of 2" may be "2 of 3".
    let edits: Vec<_> = if before.len() == after.len() {
        vec![(DiffTag::Replace, 0..before.len(), 0..after.len())]
    } else {
        let edits = similar::capture_diff_slices(Algorithm::Myers, before, after);
        edits.iter().map(similar::DiffOp::as_tag_tuple).collect()
    };
    let (mut found, mut is_all) = (Vec::new(), true);
    for (tag, removed, added) in edits.into_iter().filter(|(tag, ..)| *tag != DiffTag::Equal) {
        if tag != DiffTag::Replace || removed.len() != added.len() {
            is_all = false;
            continue;
        }
        for (was, now) in before[removed].iter().zip(&after[added]) {
            // A name in place of a string may stand for the same string.
            let is_alike = was.starts_with(QUOTES) == now.starts_with(QUOTES);
            let [was, now] = [was, now].map(|token| token.trim_matches(QUOTES));
            if is_alike && was.contains(is_word_char) && now.contains(is_word_char) {
                found.extend((was != now).then(|| Substitution {
                    was,
                    now,
                    at: span_of(old, was).start,
                }));
            } else {
                is_all &= was == now;
            }
        }
    }
    (found, is_all)
}
