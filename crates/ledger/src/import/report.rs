//! What an import did with each item, and the totals.

use std::collections::BTreeMap;

use holo_claims::Event;
use holo_receipts::{Record, Scope};
use serde::Serialize;

use super::difference::{Difference, Remedy};
use super::options::Import;
use crate::view::EntryKind;

/// Enough to see that a file is being read as meant, whatever its size.
const PREVIEWED: usize = 20;
pub(crate) const REMEMBERED: &str = "already remembered";
pub(crate) const DISOWNED: &str = "corrected or retracted before";
pub(crate) const ERASED: &str = "erased before";

/// What an import did, or in a dry run would do.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// How many items added something to the ledger.
    pub imported: u64,
    /// How many corrections came with them.
    pub corrections: u64,
    /// How many retractions came with them.
    pub retractions: u64,
    /// How many of the source's checks came with them.
    pub verdicts: u64,
    /// How many items became proposals instead, because a guard covers them.
    pub proposed: u64,
    /// How many things were left out.
    pub skipped: u64,
    /// How many were left out for each reason.
    pub skipped_by: BTreeMap<&'static str, u64>,
    /// Whether it went to the private log.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// The claims from an earlier import of the document that no longer stand in it as they did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// In a dry run: the first few entries that would be written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preview: Vec<Previewed>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

/// An entry that a dry run would have written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Previewed {
    /// Its kind, as in a history.
    pub kind: EntryKind,
    /// What it says; for a retraction, why.
    pub text: String,
    /// Where it would be filed.
    pub scope: Option<Scope>,
    /// What it would cite.
    pub citations: Vec<String>,
}

impl Imported {
    /// Counts one thing as left out.
    pub fn skip(&mut self, reason: &'static str) {
        self.skipped += 1;
        *self.skipped_by.entry(reason).or_default() += 1;
    }

    /// Counts one item by its outcome.
    pub(crate) fn count(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Imported => self.imported += 1,
            Outcome::Proposed => self.proposed += 1,
            Outcome::Skipped(reason) => self.skip(reason),
        }
    }

    pub(crate) fn note(&mut self, written: &Event, how: &Import) {
        let Some(record) = written.record() else { return };
        self.corrections += u64::from(matches!(record, Record::Correction(_)));
        self.retractions += u64::from(matches!(record, Record::Retraction(_)));
        self.verdicts += u64::from(matches!(record, Record::Verdict(_)));
        if how.dry_run && self.preview.len() < PREVIEWED {
            self.preview.push(Previewed {
                kind: EntryKind::of(written),
                text: record.text().or(record.reason()).unwrap_or_default().to_owned(),
                scope: record.scope().cloned(),
                citations: record.citations().iter().map(ToString::to_string).collect(),
            });
        }
    }
}

/// What became of one item.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Imported,
    Proposed,
    Skipped(&'static str),
}

impl Remedy {
    /// What came of an attempt at the `intended` remedy.
    pub(crate) fn of(outcome: Outcome, intended: Self) -> Self {
        match outcome {
            Outcome::Imported => intended,
            Outcome::Proposed => Self::Proposed,
            Outcome::Skipped(_) => Self::Kept,
        }
    }
}
