//! The evidence that a writer offers for a claim, and capturing it as citations.

use holo_chain::EntryId;
use holo_evidence::Request;
use holo_receipts::Citation;
use holo_store::Snapshot;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::error::Result;
use crate::{Error, Ledger, MAX_CITATIONS};

/// What a claim is to rest on.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a choice of its own")]
pub struct Grounds {
    /// The evidence to capture now. An earlier version's citations stay beside it, but for those
    /// that it takes the place of.
    pub cite: Vec<Request>,
    /// The ids of the versions that must stand.
    pub depends: Vec<String>,
    /// When it stops holding.
    pub expires: Option<Timestamp>,
    /// Use only what is given here: nothing the text mentions, and nothing from an earlier version.
    pub exact: bool,
    /// Leave out an earlier version's expiry.
    pub never_expires: bool,
    /// The writer has seen why the claim is stale, and answers for that. Evidence and dependencies
    /// that are gone are then dropped with a warning instead of refused, and a correction too
    /// renews an expiry that has lapsed.
    pub settles: bool,
    /// The citations that came with a draft, in place of the earlier version's.
    pub(crate) captured: Option<Vec<Citation>>,
    /// An earlier citation that cannot be taken afresh stays as it was, and the claim with it stale.
    pub(crate) keeps_stale: bool,
}

/// When a claim stops holding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expiry {
    /// At this time.
    At(Timestamp),
    /// Never, whatever an earlier version said.
    Never,
}

/// Grounds as they are stored.
#[derive(Debug, Clone, Default)]
pub(crate) struct Binding {
    pub(crate) citations: Vec<Citation>,
    pub(crate) depends: Vec<EntryId>,
    pub(crate) expires: Option<Timestamp>,
    pub(crate) auto_cited: Vec<String>,
    /// What the writer should know about the citations.
    pub(crate) warnings: Vec<String>,
    /// Whether it cites a value that the text has been changed to, and the file not yet.
    pub(crate) is_ahead: bool,
}

/// Why an earlier version's citation is left out.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Dropped {
    Unnamed,
    Replaced,
    Gone,
    Unasked,
}

impl Grounds {
    /// Cites each of `places`, but only `quotes` of the whole files among them: all in one file, or
    /// one in each, in order. `None` if that leaves it unclear which file a quote is in.
    pub fn citing(places: Vec<String>, quotes: Vec<String>) -> Option<Self> {
        let is_alone = places.len() == 1;
        let is_quoted =
            |place: &String| !quotes.is_empty() && (is_alone || !place.contains([':', '#']));
        let (files, others): (Vec<_>, Vec<_>) = places.into_iter().partition(is_quoted);
        if files.len() != quotes.len() && files.len() != 1 {
            return None;
        }
        let quotes = files.into_iter().cycle().zip(quotes);
        let quotes = quotes.map(|(path, text)| Request::Quote { path, text });
        Some(Self {
            cite: others.into_iter().map(Request::Cite).chain(quotes).collect(),
            ..Self::default()
        })
    }

    /// Narrows each cited definition to its signature. Returns whether there was any.
    pub fn narrow_to_signatures(&mut self) -> bool {
        let mut narrowed = false;
        for request in &mut self.cite {
            if let Request::Cite(place) = request
                && place.contains("::")
            {
                *request = Request::Signature(std::mem::take(place));
                narrowed = true;
            }
        }
        narrowed
    }

    /// Sets when the claim stops holding. Without an `expiry`, an earlier version's stays.
    pub fn set_expiry(&mut self, expiry: Option<Expiry>) {
        self.never_expires = expiry == Some(Expiry::Never);
        self.expires = if let Some(Expiry::At(time)) = expiry { Some(time) } else { None };
    }

    /// Whether the writer said anything about them.
    pub(crate) fn are_given(&self) -> bool {
        let has_expiry = self.expires.is_some() || self.never_expires;
        !self.cite.is_empty() || !self.depends.is_empty() || has_expiry || self.exact
    }
}

impl Expiry {
    /// Reads a duration from `now` such as `30d`, a date or time in UTC, a time with its zone, or
    /// `never`.
    pub fn parse(text: &str, now: Timestamp) -> Option<Self> {
        if text.eq_ignore_ascii_case("never") {
            return Some(Self::Never);
        }
        let after = |span: Span| now.to_zoned_datetime(TimeZone::UTC).checked_add(span);
        let in_utc = |time: DateTime| time.to_zoned_datetime(TimeZone::UTC);
        let zoned = || text.parse().and_then(in_utc).or_else(|_| text.parse().and_then(after));
        text.parse().or_else(|_| zoned().map(|zoned| zoned.timestamp())).ok().map(Self::At)
    }
}

impl Binding {
    pub(crate) fn add(&mut self, citation: Citation) {
        if !self.citations.contains(&citation) {
            self.citations.push(citation);
        }
    }

    /// Notes that an earlier version's citation is left out.
    pub(crate) fn warn_of_dropped(&mut self, cite: &str, why: Dropped) {
        let why = match why {
            Dropped::Unnamed => "the text no longer names it",
            Dropped::Replaced => "other evidence takes its place",
            Dropped::Gone => "it is gone",
            Dropped::Unasked => "only the given evidence was wanted",
        };
        self.warnings.push(format!("no longer cited, as {why}: {cite}"));
    }
}

impl Ledger {
    /// Captures the evidence asked for. It needs no lock, so it comes first.
    pub(crate) fn capture(&self, grounds: &Grounds) -> Result<Binding> {
        if grounds.cite.len() > MAX_CITATIONS {
            return Err(Error::TooMany("citations"));
        }
        if grounds.depends.len() > MAX_CITATIONS {
            return Err(Error::TooMany("dependencies"));
        }
        if grounds.expires.is_some_and(|at| at <= self.sources.now()) {
            return Err(Error::AlreadyExpired);
        }
        let citations = grounds.captured.clone().unwrap_or_default();
        let mut binding = Binding { citations, expires: grounds.expires, ..Binding::default() };
        for request in &grounds.cite {
            binding.add(self.workspace.capture(request)?);
        }
        Ok(binding)
    }

    /// The versions that `ids` name, each live or offered in place of a pending one.
    pub(crate) fn dependencies(&self, snapshot: &Snapshot, ids: &[String]) -> Result<Vec<EntryId>> {
        let version = |id: &String| match self.live_version(snapshot, id) {
            Ok((_, version)) => Ok(version.id),
            Err(Error::NotCurrent { id, current })
                if current.offered.as_ref().is_some_and(|offered| offered.id == id) =>
            {
                Ok(id)
            }
            Err(error) => Err(error),
        };
        let mut versions: Vec<_> = ids.iter().map(version).collect::<Result<_>>()?;
        versions.sort_unstable();
        versions.dedup();
        Ok(versions)
    }
}
