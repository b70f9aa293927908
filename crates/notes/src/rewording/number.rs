//! Finds the numbers and versions in a text, and writes another number the way that one is written.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::terms::spelling::is_word_char;
use crate::terms::surroundings::{is_any, placed_words};
use crate::terms::switch::in_case_of;
use crate::terms::unit::{NUMBER_WORDS, amount, factors, number_word, rounded};

static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]+(?:[,_][0-9]{3})*(?:\.[0-9]+)*(?:\.x\b|\+)?").expect("the pattern is valid")
});

/// Digits before one of these are no plain number.
const SUFFIXES: &str = "k st nd rd th";

/// A number or a version in a text.
#[derive(Debug, Clone)]
pub(super) struct Numeral<'a> {
    pub(super) span: Range<usize>,
    pub(super) written: &'a str,
    before: &'a str,
    after: &'a str,
}

/// The numerals of `text`: those in digits, and then those in words.
pub(super) fn numerals(text: &str) -> impl Iterator<Item = Numeral<'_>> {
    let in_words = placed_words(text).filter(|(_, word)| number_word(word).is_some());
    let spans = DIGITS.find_iter(text).map(|found| found.range());
    spans.chain(in_words.map(|(span, _)| span)).map(|span| Numeral {
        written: &text[span.clone()],
        before: &text[..span.start],
        after: &text[span.end..],
        span,
    })
}

impl<'a> Numeral<'a> {
    pub(super) fn is_in_words(&self) -> bool {
        number_word(self.written).is_some()
    }

    /// The letters that it is joined to the end of: `v` in `v3`, and `utf` in `utf-8`.
    pub(super) fn prefix(&self) -> &'a str {
        let before = self.before.strip_suffix(['-', '.']).unwrap_or(self.before);
        &before[before.trim_end_matches(is_word_char).len()..]
    }

    /// Whether it is one end of a range, or one of several: `3.9-3.12`, or `18, 20 and 22`.
    pub(super) fn is_one_of_several(&self) -> bool {
        let joiners = ["-", "–", " - ", "/", ", ", ", and ", " and ", " or ", " to ", " through "];
        let is_digit = |c: char| c.is_ascii_digit();
        let before = self.before.trim_end_matches(['`', 'v']);
        let is_last = |joiner| {
            before
                .strip_suffix(joiner)
                .is_some_and(|rest| rest.trim_end_matches('`').ends_with(is_digit))
        };
        let after = self.after.trim_start_matches('`');
        let is_first = |joiner| {
            let rest = after.strip_prefix(joiner);
            rest.is_some_and(|rest| rest.trim_start_matches(['`', 'v']).starts_with(is_digit))
        };
        joiners.into_iter().any(|joiner| is_last(joiner) || is_first(joiner))
    }

    /// How much it is, unless it is a version or a part of a name.
    pub(super) fn amount(&self) -> Option<f64> {
        let suffix =
            &self.after[..self.after.find(|c| !is_word_char(c)).unwrap_or(self.after.len())];
        let is_unit = suffix.len() <= 4 && suffix.chars().all(|c| c.is_ascii_alphabetic());
        let is_plain = self.prefix().is_empty()
            && !self.before.ends_with(['#', '-'])
            && is_unit
            && !is_any(Some(suffix), SUFFIXES)
            && suffix != "M";
        let in_words = || Some(f64::from(u8::try_from(number_word(self.written)?).ok()?));
        amount(self.written).or_else(in_words).filter(|_| is_plain)
    }

    /// What it is multiplied by to give `value`, if it states that value of the setting `key`.
    pub(super) fn factor(&self, key: &str, value: f64) -> Option<f64> {
        let (amount, factors) = (self.amount()?, factors(self.unit().1, key));
        let gives_value = |factor: &f64| (rounded(amount * factor) - value).abs() < f64::EPSILON;
        factors.unwrap_or(vec![1.0]).into_iter().find(gives_value)
    }

    /// What to replace for it to say `amount`, and with what. A unit's plural follows the amount.
    /// `None` if that amount is no round number in its unit.
    pub(super) fn restated(&self, amount: f64) -> Option<(Range<usize>, String)> {
        let digits = rounded(amount).to_string();
        let decimals = |number: &str| number.split_once('.').map_or(0, |(_, rest)| rest.len());
        let (unit_start, unit) = self.unit();
        let has_unit = factors(unit, "").is_some();
        if has_unit && decimals(&digits) > decimals(self.written).max(2) {
            return None;
        }
        let number = in_style_of(self.written, &digits);
        if !has_unit || unit.len() < 3 || !self.after.starts_with(' ') || unit.ends_with(['B', 'b'])
        {
            return Some((self.span.clone(), number));
        }
        let was_one = self.amount() == Some(1.0);
        let singular = unit.strip_suffix('s').or(was_one.then_some(unit));
        let unit_now = match singular {
            Some(singular) if digits == "1" => singular.to_owned(),
            Some(singular) => format!("{singular}s"),
            None => unit.to_owned(),
        };
        let span = self.span.start..self.span.end + unit_start + unit.len();
        Some((span, [&number, &self.after[..unit_start], &unit_now].concat()))
    }

    /// The word after it, as in `30s`, `30-second` and `three days`, and how far on that starts.
    pub(super) fn unit(&self) -> (usize, &'a str) {
        let rest = self.after.trim_start_matches([' ', '-', '`', '*']);
        let end = rest.find(|c: char| !c.is_alphabetic() && c != '%').unwrap_or(rest.len());
        (self.after.len() - rest.len(), &rest[..end])
    }
}

/// The number `digits`, in words or with separators if `model` is.
pub(crate) fn in_style_of(model: &str, digits: &str) -> String {
    let word =
        number_word(model).and(digits.parse().ok()).and_then(|at: usize| NUMBER_WORDS.get(at));
    if let Some(word) = word {
        return in_case_of(model, word);
    }
    let (whole, rest) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_whole_number = whole.bytes().all(|byte| byte.is_ascii_digit());
    let mut written = whole.to_owned();
    if let Some(separator) = model.chars().find(|c| ",_".contains(*c) && is_whole_number) {
        for at in (1..whole.len()).rev().filter(|at| (whole.len() - at).is_multiple_of(3)) {
            written.insert(at, separator);
        }
    }
    let keeps_point = rest.is_empty() && is_whole_number && model.ends_with(".0");
    written + if keeps_point { ".0" } else { rest }
}
