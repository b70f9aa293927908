//! Parsing the timestamps that other systems write.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

pub(crate) const UNREADABLE: &str = "has a time that is not ISO 8601";

/// As seconds this is thousands of years away, so a larger count is of milliseconds.
const MILLISECONDS_FROM: f64 = 1e11;

/// ISO 8601, in UTC unless it says otherwise, or a count since 1970. Null and `""` are no time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Time(pub(crate) Option<Timestamp>);

impl Time {
    pub(crate) fn or(self, other: Self) -> Option<Timestamp> {
        self.0.or(other.0)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = match Value::deserialize(deserializer)? {
            Value::Null => return Ok(Self(None)),
            Value::String(text) if text.trim().is_empty() => return Ok(Self(None)),
            Value::String(text) => written(text.trim()),
            other => other.as_f64().and_then(counted),
        };
        time.map(|time| Self(Some(time))).ok_or_else(|| de::Error::custom(UNREADABLE))
    }
}

fn written(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}

fn counted(count: f64) -> Option<Timestamp> {
    let seconds = if count.abs() < MILLISECONDS_FROM { count } else { count / 1e3 };
    Timestamp::from_duration(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Option<Time> {
        serde_json::from_str(json).ok()
    }

    #[test]
    fn every_spelling_is_the_same_instant() {
        for json in [
            r#""2025-03-01T00:00:00Z""#,
            r#""2025-02-28T16:00:00.000000-08:00""#,
            r#""2025-03-01 00:00:00+00:00""#,
            r#""2025-03-01T00:00:00""#,
            r#""2025-03-01""#,
            "1740787200",
            "1740787200000",
        ] {
            assert_eq!(read(json), Some(Time("2025-03-01T00:00:00Z".parse().ok())), "{json}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        assert_eq!(read("null"), Some(Time(None)));
        for json in [r#""01/03/2025""#, "true", "1e300"] {
            assert_eq!(read(json), None, "{json}");
        }
    }
}
