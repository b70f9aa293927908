//! A change that a command has planned, and the entries that writing it appends.

use holo_chain::{EntryId, Refs};
use holo_claims::{Event, History, normalize};
use holo_receipts::proposal::{Change, Proposal};
use holo_receipts::{Explanation, Record};
use holo_store::{Snapshot, Tag};

use super::transaction::Transaction;
use crate::error::Result;
use crate::read::{StoredProposal, resolve, retraction_beside, under};

/// A change that is ready to be written, or to be filed as a proposal.
#[derive(Debug, Clone)]
pub(crate) struct PlannedChange {
    pub(crate) proposal: Proposal,
    /// The claim, question or handoff that it changes. A new claim has none.
    pub(crate) root: Option<EntryId>,
    /// Whether a new claim is a private note. Any other change is as private as its root.
    pub(crate) private: bool,
}

impl PlannedChange {
    pub(crate) fn new(change: Change, root: Option<EntryId>, targets: Vec<EntryId>) -> Self {
        Self { proposal: Proposal::new(change, targets), root, private: false }
    }

    pub(crate) fn depending_on(mut self, depends: Vec<EntryId>) -> Self {
        self.proposal.depends = depends;
        self
    }
}

impl Transaction<'_> {
    /// Whether the new claim in `planned` will be private, as asked or for its evidence.
    pub(crate) fn is_kept_private(&mut self, planned: &PlannedChange) -> bool {
        let record = planned.proposal.change.record();
        planned.private || record.is_some_and(|record| self.ignored_file(&record).is_some())
    }

    /// Appends the entries of a change, and returns its own. A guard refuses it unless it is
    /// applied on a permit.
    pub(crate) fn write(&mut self, planned: &PlannedChange) -> Result<Option<Event>> {
        let PlannedChange { proposal, root, private } = planned;
        let Some((record, refs)) = proposal.entry(*root) else { return Ok(None) };
        let is_private =
            *private || root.map(|root| self.is_private(root)).transpose()? == Some(true);
        for &version in &proposal.also {
            let root = resolve(self, &version.to_string())?.roots()[0];
            let refs = Refs { replaces: vec![version], ..under(root) };
            self.append(retraction_beside(&record, is_private), refs)?;
            self.warnings.push(format!("{version:.8}, which contradicted it, is retracted"));
        }
        Ok(Some(if let (Record::Erasure(_), Some(root)) = (&record, *root) {
            self.append_erasure(record, root)?
        } else if *private {
            self.append_private(record, refs)?
        } else {
            self.append(record, refs)?
        }))
    }

    /// Erases `root`, and with it the proposals of its text that lie outside its history.
    fn append_erasure(&mut self, record: Record, root: EntryId) -> Result<Event> {
        let is_private = self.is_private(root)?;
        let (mut roots, mut private) = (vec![root], Vec::new());
        for proposal in proposals_of(self, root)? {
            match (proposal.private, is_private) {
                (true, false) => private.push(proposal.id),
                (false, true) => {}
                _ => roots.push(proposal.id),
            }
        }
        let erasure = self.append(record.clone(), Refs { roots, ..Refs::default() })?;
        if !private.is_empty() {
            self.append_private(record, Refs { roots: private, ..Refs::default() })?;
        }
        Ok(erasure)
    }
}

/// The proposals to remember some text of the history `root`, less those that became another claim.
fn proposals_of(snapshot: &Snapshot, root: EntryId) -> Result<Vec<Event>> {
    let mut proposals: Vec<Event> = Vec::new();
    for event in snapshot.histories([root])?.iter().flat_map(History::events) {
        let Some(text) = event.text() else { continue };
        for proposal in snapshot.tagged(Tag::Proposed(event.scope(), text))? {
            if proposal.refs.roots.is_empty()
                && proposal.id != root
                && proposal.text().map(normalize) == Some(normalize(text))
                && proposals.iter().all(|known| known.id != proposal.id)
                && StoredProposal::read(snapshot, &proposal)?
                    .written()
                    .is_none_or(|claim| claim == root)
            {
                proposals.push(proposal);
            }
        }
    }
    Ok(proposals)
}

pub(crate) fn explanation(reason: &str) -> Explanation {
    Explanation { origin: None, reason: reason.to_owned() }
}
