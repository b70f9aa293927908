//! The keyword arguments that give a claim's evidence.

use holo_ledger::{EnvFact, Expiry, Grounds, Request};
use jiff::Timestamp;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;

use crate::failure::Failure;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Evidence {
    cite: Vec<String>,
    quote: Vec<String>,
    signature: bool,
    exists: Vec<String>,
    absent: Vec<String>,
    env: Vec<String>,
    check: Vec<String>,
    watch: Vec<String>,
    depends: Vec<String>,
    expires: Option<String>,
    no_cite: bool,
}

impl TryFrom<Evidence> for Grounds {
    type Error = Failure;

    fn try_from(given: Evidence) -> Result<Self, Failure> {
        let mut grounds = Self::citing(given.cite, given.quote).ok_or_else(|| {
            Failure::usage("it is not clear which file each quote is in")
                .with_hint("give one whole file in cite=, or one for each quote, in order")
        })?;
        if given.signature && !grounds.narrow_to_signatures() {
            return Err(Failure::usage("signature=True needs a cite of the form path::symbol"));
        }
        if given.check.is_empty() && !given.watch.is_empty() {
            return Err(Failure::usage("watch= needs a command in check="));
        }
        let check = |command| Request::Check { command, watch: given.watch.clone() };
        grounds.cite.extend(given.exists.into_iter().map(Request::Exists));
        grounds.cite.extend(given.absent.into_iter().map(Request::Absent));
        for fact in &given.env {
            grounds.cite.push(Request::Env(named::<EnvFact>("env", fact)?));
        }
        grounds.cite.extend(given.check.into_iter().map(check));
        grounds.set_expiry(given.expires.as_deref().map(expiry).transpose()?);
        (grounds.depends, grounds.exact) = (given.depends, given.no_cite);
        Ok(grounds)
    }
}

/// The value that JSON spells `name`. The error lists the names that `argument` takes.
pub(crate) fn named<'a, T: Deserialize<'a>>(argument: &str, name: &'a str) -> Result<T, Failure> {
    T::deserialize(name.into_deserializer())
        .map_err(|error: NameError| Failure::usage(format!("{argument}: {error}")))
}

fn expiry(text: &str) -> Result<Expiry, Failure> {
    Expiry::parse(text, Timestamp::now()).ok_or_else(|| {
        Failure::usage(format!("{text:?} is not a time to expire at")).with_hint(
            "give a datetime, a timedelta, or text such as \"30d\", \"2027-01-31\" or \"never\"",
        )
    })
}
