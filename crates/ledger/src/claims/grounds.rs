//! The evidence that a writer offers for a claim, and capturing it as citations.

use holo_chain::EntryId;
use holo_evidence::Request;
use holo_receipts::Citation;
use holo_store::Snapshot;
use jiff::Timestamp;

use crate::error::Result;
use crate::{Error, Ledger, MAX_CITATIONS};

/// What a claim is to rest on.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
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
    /// Whether the writer said anything about them.
    pub(crate) fn are_given(&self) -> bool {
        let has_expiry = self.expires.is_some() || self.never_expires;
        !self.cite.is_empty() || !self.depends.is_empty() || has_expiry || self.exact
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
