//! A turn: one question and its answer, in its saved form and as it is shown.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use holo_codes::ErrorClass;
use holo_ledger::{ClaimView, EntryId, Ledger, Lineage, Shown, Status};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::error::Error;

/// One question, and all that came of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Turn<S = Source> {
    /// What the model said, less its calls. Nothing vouches for it.
    pub answer: String,
    /// The changes that it suggests. None has been written.
    pub drafts: Vec<NamedDraft>,
    /// Whether the ledger gained an entry between the question and the answer.
    pub ledger_changed: bool,
    /// What was asked.
    pub question: String,
    /// How many calls were malformed or over the limit, and ran nothing.
    pub refused_calls: usize,
    /// The claims that the answer cites, and then the others that the model was given.
    pub sources: Vec<S>,
    /// The calls that the model made.
    pub steps: Vec<Step>,
    /// When it was answered.
    pub time: Timestamp,
    /// What the answer cites that is no claim.
    pub unknown_ids: Vec<String>,
}

/// A claim behind an answer.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// How it stands now.
    #[serde(flatten)]
    pub claim: ClaimView,
    /// Whether that is another version or status than the answer was based on.
    pub changed: bool,
    /// Whether the answer names it.
    pub cited: bool,
}

/// A well-formed call.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Step {
    /// The words searched for, or the id read or corrected.
    pub about: String,
    /// Why it failed, if it did.
    pub error: Option<String>,
    /// `search`, `read` or `draft`.
    pub tool: String,
}

/// A draft that a model made.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedDraft {
    /// The file that `holo apply` takes.
    pub draft: Draft,
    /// Its name in the conversation.
    pub id: String,
}

/// What is kept of a [`Source`]: how the claim stood when the model was given it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSource {
    pub(super) cited: bool,
    pub(super) claim: EntryId,
    pub(super) private: bool,
    pub(super) status: Status,
    pub(super) version: EntryId,
}

/// Claims as they stand now. Each is examined once, however many turns rest on it.
pub(super) struct ClaimCache<'l> {
    ledger: &'l Ledger,
    known: HashMap<EntryId, Option<Box<Lineage>>>,
}

impl SavedSource {
    pub(super) fn of(view: &ClaimView) -> Self {
        let &ClaimView { claim, private, status, id: version, .. } = view;
        Self { cited: false, claim, private, status, version }
    }
}

impl<'l> ClaimCache<'l> {
    pub(super) fn new(ledger: &'l Ledger) -> Self {
        Self { ledger, known: HashMap::new() }
    }

    pub(super) fn show(&mut self, turn: Turn<SavedSource>) -> Result<Turn, Error> {
        let sources = turn.sources.iter().filter_map(|seen| self.source(seen).transpose());
        Ok(Turn {
            sources: sources.collect::<Result<_, _>>()?,
            answer: turn.answer,
            drafts: turn.drafts,
            ledger_changed: turn.ledger_changed,
            question: turn.question,
            refused_calls: turn.refused_calls,
            steps: turn.steps,
            time: turn.time,
            unknown_ids: turn.unknown_ids,
        })
    }

    /// `None` if the claim was lost to damage.
    pub(super) fn source(&mut self, seen: &SavedSource) -> Result<Option<Source>, Error> {
        let known = match self.known.entry(seen.claim) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(lineage(self.ledger, &seen.claim.to_string())?),
        };
        Ok(known.as_ref().map(|lineage| {
            let side = lineage.rivals.iter().find(|rival| rival.id == seen.version);
            let claim = side.unwrap_or(&lineage.claim).clone();
            let changed = (claim.id, claim.status) != (seen.version, seen.status);
            Source { claim, changed, cited: seen.cited }
        }))
    }
}

/// The claim that `id` names, if it names exactly one.
pub(super) fn lineage(ledger: &Ledger, id: &str) -> Result<Option<Box<Lineage>>, Error> {
    match ledger.show(id) {
        Ok(Shown::Claim(lineage)) => Ok(Some(lineage)),
        Err(error) if error.class() != ErrorClass::BadInput => Err(error.into()),
        _ => Ok(None),
    }
}
