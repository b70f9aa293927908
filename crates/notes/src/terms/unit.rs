//! Units of time and size, so that "30 seconds" can be compared with `timeout_ms = 30000`.

use super::spelling::parts;

pub(crate) const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// A unit's names, and how many of the smallest it has. A size is counted in two ways.
type Unit = (&'static str, [f64; 2]);

const TIME: &[Unit] = &[
    ("ns nanos nanosecond", [1.0; 2]),
    ("us micros microsecond", [1e3; 2]),
    ("ms millis msec millisecond", [1e6; 2]),
    ("s sec second", [1e9; 2]),
    ("min minute", [6e10; 2]),
    ("h hr hour", [3.6e12; 2]),
    ("d day", [8.64e13; 2]),
    ("week", [6.048e14; 2]),
];

const SIZE: &[Unit] = &[
    ("b byte", [1.0; 2]),
    ("kb kib kilobyte", [1024.0, 1e3]),
    ("mb mib megabyte", [1_048_576.0, 1e6]),
    ("gb gib gigabyte", [1_073_741_824.0, 1e9]),
];

const SHARE: &[Unit] = &[("% pct percent", [1.0; 2]), ("fraction ratio", [100.0; 2])];

/// The ratios by which a note and a setting usually differ when they use different units. Others
/// from the tables above, such as 7 and 24, are too often a real change.
const USUAL_RATIOS: [f64; 10] =
    [60.0, 100.0, 1e3, 1024.0, 3600.0, 6e4, 86400.0, 1e6, 1_048_576.0, 3.6e6];

/// Whether two numbers could be one amount in two units, where neither unit is named.
pub(crate) fn differ_by_a_unit(one: &str, other: &str) -> bool {
    let Some((one, other)) = amount(one).zip(amount(other)) else { return false };
    let ratio = (one / other).max(other / one);
    USUAL_RATIOS.iter().any(|usual| (ratio - usual).abs() < 1e-6)
}

/// The number that a word such as "three" stands for.
pub(crate) fn number_word(word: &str) -> Option<usize> {
    NUMBER_WORDS.iter().position(|own| own.eq_ignore_ascii_case(word))
}

/// What the setting `key` could be, if `text` is right to give it the number `stated`. The
/// likeliest comes first.
pub(crate) fn equivalents(text: &str, stated: &str, key: &str) -> Vec<String> {
    let converted = || {
        let (amount, factors) = (amount(stated)?, factors(word_after(text, stated)?, key)?);
        Some(factors.into_iter().map(|factor| rounded(amount * factor).to_string()).collect())
    };
    converted().unwrap_or_else(|| vec![stated.to_owned()])
}

/// What a number in the unit `written` could be multiplied by to give the setting `key`, likeliest
/// first. A key that names no unit may be in any that measures the same thing.
pub(crate) fn factors(written: &str, key: &str) -> Option<Vec<f64>> {
    let (units, own) =
        [TIME, SIZE, SHARE].into_iter().find_map(|units| Some((units, find(units, written)?)))?;
    // In a name, `min` is more often a minimum.
    let named = parts(key).filter(|part| !part.eq_ignore_ascii_case("min"));
    let targets = match named.filter_map(|part| find(units, part)).last() {
        Some(unit) => vec![unit],
        None => [own].into_iter().chain(units.iter().map(|unit| unit.1)).collect(),
    };
    Some(targets.into_iter().flat_map(|to| [0, 1].map(|way| own[way] / to[way])).collect())
}

/// Takes off what floating point added.
pub(crate) fn rounded(amount: f64) -> f64 {
    (amount * 1e6).round() / 1e6
}

pub(crate) fn amount(number: &str) -> Option<f64> {
    number.replace([',', '_'], "").parse().ok()
}

fn find(units: &[Unit], word: &str) -> Option<[f64; 2]> {
    let word = word.to_ascii_lowercase();
    let singular = word.strip_suffix('s').filter(|singular| singular.len() > 1);
    let is_match = |name: &str| name == word || Some(name) == singular;
    units.iter().find(|(names, _)| names.split(' ').any(is_match)).map(|unit| unit.1)
}

/// What follows the number `stated` in `text`, as in `30s`, `30-second` and `three days`.
fn word_after<'t>(text: &'t str, stated: &str) -> Option<&'t str> {
    let words = text.split(|c: char| c.is_whitespace() || "-`*()".contains(c));
    let mut words = words.filter(|word| !word.is_empty());
    let found = loop {
        let word = words.next()?;
        match word.strip_prefix(stated) {
            Some("") => break words.next()?,
            Some(rest) if rest.starts_with(|c: char| c.is_alphabetic() || c == '%') => break rest,
            _ if number_word(word).is_some_and(|n| n.to_string() == stated) => {
                break words.next()?;
            }
            _ => {}
        }
    };
    Some(found.trim_end_matches(['.', ',', ';', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_unit_lets_a_number_differ() {
        for (text, stated, key, value, agrees) in [
            ("It waits 30 seconds.", "30", "timeout_ms", "30000", true),
            ("It waits 30 seconds", "30", "timeout_ms", "30", false),
            ("It waits 30 minutes", "30", "timeoutSeconds", "30", false),
            ("A 0.1s wait", "0.1", "min_delay", "100", true),
            ("It keeps three days", "3", "ttl", "259200", true),
            ("Up to 10MB", "10", "max_bytes", "10485760", true),
            ("Up to 10 MB", "10", "max_bytes", "10000000", true),
            ("We sample 5%", "5", "rate", "0.05", true),
            ("We retry 5 times", "5", "retries", "300", false),
            ("We retry 5 times", "5", "retries", "5", true),
        ] {
            let found = equivalents(text, stated, key);
            assert_eq!(found.iter().any(|own| own == value), agrees, "{text}: {found:?}");
        }
    }
}
