//! Parsers for the values of flags: durations, actions and clients.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use holo_clients::Client;
use holo_ledger::authority::Action;
use jiff::{SignedDuration, Span, SpanRelativeTo};

/// A parser of the names of `actions`.
pub(crate) fn action(actions: &[Action]) -> impl TypedValueParser<Value = Action> + use<> {
    PossibleValuesParser::new(actions.iter().map(|action| action.name()))
        .try_map(|name| name.parse())
}

pub(crate) fn duration(text: &str) -> Result<SignedDuration, &'static str> {
    let exact = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours());
    text.parse().and_then(exact).map_err(|_| "expected a duration such as 90s, 10m, 2h or 1d")
}

pub(crate) fn client() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.map(Client::name))
        .try_map(|name| Client::named(&name).ok_or("there is no such client"))
}

/// Seconds, or a time with its unit.
pub(crate) fn timeout(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let time = text.parse().map(Duration::from_secs).ok().or_else(with_unit);
    time.filter(|time| !time.is_zero() && *time <= Duration::from_hours(24))
        .ok_or("give a time of up to 24h, such as 90s or 10m")
}
