//! Parsers for the values of flags.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::{SignedDuration, Span, SpanRelativeTo};

pub(crate) fn duration(text: &str) -> Result<SignedDuration, &'static str> {
    let exact = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours());
    text.parse().and_then(exact).map_err(|_| "expected a duration such as 90s, 10m, 2h or 1d")
}

/// Seconds, or a time with its unit.
pub(crate) fn timeout(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let time = text.parse().map(Duration::from_secs).ok().or_else(with_unit);
    time.filter(|time| !time.is_zero() && *time <= Duration::from_hours(24))
        .ok_or("give a time of up to 24h, such as 90s or 10m")
}

/// A parser of the names of `values`, which the help and the completions list.
pub(crate) fn one_of<T: Display + Copy + Send + Sync>(
    values: &'static [T],
) -> impl TypedValueParser<Value = T> {
    // Clap keeps the names for as long as the process runs.
    let names = values.iter().map(|value| &*value.to_string().leak());
    let named = |name: String| values.iter().copied().find(|value| value.to_string() == name);
    PossibleValuesParser::new(names)
        .try_map(move |name| named(name).ok_or("it is not one of the values"))
}

/// A number within `range`.
pub(crate) fn number_in(
    range: RangeInclusive<f64>,
) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}
