//! Finds each place where a text has a value, whether as it is, as an amount or as a version.

use std::ops::Range;

use holo_syntax::{Declaration, Kind};

use super::number::{Numeral, numerals};
use super::value::NewValue;
use crate::terms::surroundings::{Surroundings, places, shared_words};
use crate::terms::unit::{amount, factors};

/// A place where the text has the old value, and what would stand there for the new one.
pub(super) struct Spelling {
    pub(super) span: Range<usize>,
    /// `None` if it cannot be written there.
    pub(super) now: Option<String>,
    /// Whether two things would hardly have it by chance.
    pub(super) is_distinctive: bool,
    pub(super) is_version: bool,
    pub(super) is_doubtful: bool,
}

impl NewValue {
    pub(super) fn spellings(&self, text: &str) -> Vec<Spelling> {
        let [was, now] = self.values();
        let literal = |span| Spelling {
            now: Some(now.to_owned()),
            is_distinctive: !was.chars().all(char::is_alphabetic)
                || Surroundings::of(text, &span).is_marked(),
            is_version: false,
            is_doubtful: false,
            span,
        };
        let mut found = Vec::new();
        if was.contains(char::is_alphabetic) || was.starts_with('-') {
            // A plain word within a path names a folder.
            let is_in_path = |span: &Range<usize>| {
                was.chars().all(char::is_alphabetic)
                    && (text[..span.start].ends_with('/') || text[span.end..].starts_with('/'))
            };
            found.extend(
                places(text, was).into_iter().filter(|span| !is_in_path(span)).map(literal),
            );
        }
        let is_apart = |numeral: &Numeral<'_>| {
            found.iter().all(|other: &Spelling| !other.span.contains(&numeral.span.start))
        };
        let numbers =
            numerals(text).filter(is_apart).filter_map(|numeral| match self.as_version() {
                Some(version) => version.version_at(&numeral),
                None => self.amount_at(&numeral),
            });
        let numbers: Vec<_> = numbers.collect();
        found.extend(numbers);
        found
    }

    /// The same as versions, if its values are: `^4.18`, `1.2.3`, or `postgres:16`.
    pub(super) fn as_version(&self) -> Option<Self> {
        if matches!(self.was.kind, Kind::Dependency | Kind::Toolchain) {
            return Some(self.clone());
        }
        let [was, now] = self.values();
        let start = |value: &str| value[..value.find(char::is_numeric).unwrap_or(0)].to_owned();
        let is_marked = start(was).ends_with(['^', '~', '=', 'v', '@', ':', ' ']);
        let is_named = shared_words("version python node edition", &self.was.name) > 0;
        let has_three_parts = was.split('.').count() == 3;
        let is_version = start(was) == start(now) && (is_marked || is_named || has_three_parts);
        let versioned = |declared: &Declaration| Declaration {
            kind: Kind::Toolchain,
            name: [&self.was.name, " ", &start(was)].concat(),
            ..declared.clone()
        };
        is_version.then(|| Self { was: versioned(&self.was), now: versioned(&self.now), ..*self })
    }

    fn version_at(&self, numeral: &Numeral<'_>) -> Option<Spelling> {
        let (stated, prefix) = (numeral.written, numeral.prefix());
        let is_own = ["", "v"].contains(&prefix) || shared_words(&self.was.name, prefix) > 0;
        let is_outdated = self.was.has_value(stated)? && self.now.has_value(stated) != Some(true);
        (is_own && is_outdated).then(|| Spelling {
            span: numeral.span.clone(),
            now: self.now.value_like(stated).filter(|_| !numeral.is_one_of_several()),
            is_distinctive: stated.contains('.'),
            is_version: true,
            // The text cannot say that it is not released yet.
            is_doubtful: ["alpha", "beta", "rc", "dev"]
                .iter()
                .any(|tag| self.values()[1].contains(tag)),
        })
    }

    fn amount_at(&self, numeral: &Numeral<'_>) -> Option<Spelling> {
        let (was, unit) = measure(&self.was, numeral.written)?;
        let factor = numeral.factor(&[&self.was.name, " ", unit].concat(), was)?;
        let now = measure(&self.now, numeral.written).filter(|(_, own)| *own == unit);
        // From 8192 to 0.33, it has come to measure something else.
        let now = now.filter(|(now, _)| was < 10.0 || *now >= 1.0 || *now == 0.0);
        // From 30 to 5000, a key that names no unit may have changed its unit.
        let is_unit_open = unit.is_empty()
            && factors(numeral.unit().1, &self.was.name).is_some_and(|all| all.len() > 2);
        let now = now.filter(|(now, _)| !is_unit_open || (now / was).max(was / now) < 10.0);
        let restated = now.and_then(|(now, _)| numeral.restated(now / factor));
        let (span, text) = restated.filter(|_| !numeral.is_one_of_several()).unzip();
        // None and one are not just other numbers, in grammar or in meaning.
        let is_special = |amount: f64| [0.0, 1.0].contains(&amount);
        Some(Spelling {
            span: span.unwrap_or(numeral.span.clone()),
            now: text,
            is_distinctive: numeral.written.len() > 3 && !numeral.written.ends_with("00")
                || factors(numeral.unit().1, &self.was.name).is_some(),
            is_version: false,
            is_doubtful: is_special(was) || now.is_some_and(|(now, _)| is_special(now)),
        })
    }
}

impl Spelling {
    /// How many words of `key` stand by it. A version's name comes right before it.
    pub(super) fn fit(&self, around: &Surroundings<'_>, key: &str) -> usize {
        if self.is_version {
            let name =
                around.before().take(3).take_while(|word| !word.starts_with(char::is_numeric));
            shared_words(key, &name.collect::<Vec<_>>().join(" "))
        } else {
            around.words_of(key)
        }
    }
}

/// The number that is declared, with the unit that follows it, as in `30s`.
fn measure<'d>(declared: &'d Declaration, stated: &str) -> Option<(f64, &'d str)> {
    let value = declared.value.as_deref()?;
    let like =
        if declared.has_value(stated)? { stated.to_owned() } else { declared.value_like("0")? };
    if let Some(amount) = amount(&like) {
        return Some((amount, ""));
    }
    let (digits, unit) = value.split_at(value.find(char::is_alphabetic)?);
    Some((amount(digits.trim())?, unit))
}
