//! The arguments that give a claim's evidence, which `remember`, `correct` and `confirm` share.

use std::time::Duration;

use holo_ledger::Request;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Arguments")]
pub(super) struct Grounds(#[schemars(with = "Arguments")] holo_ledger::Grounds);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Arguments {
    /// Evidence that must stay unchanged, by path from the project's directory. Narrowest is best:
    /// `src/app.py::Server.start` (a definition), `config.toml#server.port` (a JSON, TOML or YAML
    /// value), `README.md:10-14` (that text, wherever it moves), `Makefile` (the whole file).
    cite: Vec<String>,
    /// Cite only these words in the file given in `cite`. With several files, give one for each,
    /// in order.
    quote: Vec<String>,
    /// Paths, `path::symbol`s or `path#value`s that must exist, whatever they contain.
    exists: Vec<String>,
    /// Paths, `path::symbol`s or `path#value`s that must not exist.
    absent: Vec<String>,
    /// Ids of claims that this one depends on.
    depends: Vec<String>,
    /// For a fact that no file shows: days until it needs a recheck.
    expires_in_days: Option<u16>,
    /// Remove the expiry that an earlier version had.
    never_expires: bool,
    /// Use only the evidence given here: do not cite what the text names, or keep earlier
    /// citations.
    no_cite: bool,
}

impl From<Grounds> for holo_ledger::Grounds {
    fn from(Grounds(grounds): Grounds) -> Self {
        grounds
    }
}

impl TryFrom<Arguments> for Grounds {
    type Error = &'static str;

    fn try_from(given: Arguments) -> Result<Self, Self::Error> {
        let mut grounds = holo_ledger::Grounds::citing(given.cite, given.quote)
            .ok_or("`quote` needs one whole file in `cite`, or one for each quote, in order")?;
        let after = |days| {
            let lifetime = Duration::from_hours(24 * u64::from(days));
            Timestamp::now().checked_add(lifetime).unwrap_or(Timestamp::MAX)
        };
        grounds.cite.extend(given.exists.into_iter().map(Request::Exists));
        grounds.cite.extend(given.absent.into_iter().map(Request::Absent));
        // Models that fill in every argument say "never" with a zero.
        grounds.expires = given.expires_in_days.filter(|&days| days > 0).map(after);
        grounds.never_expires = given.never_expires;
        (grounds.depends, grounds.exact) = (given.depends, given.no_cite);
        Ok(Self(grounds))
    }
}
