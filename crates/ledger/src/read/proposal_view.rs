//! Builds the view of a proposal, which shows everything that applying it would write.

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::Record;
use holo_receipts::proposal::{Change, Proposal};
use holo_store::Snapshot;

use super::observers::observations_of;
use super::proposal::StoredProposal;
use crate::Ledger;
use crate::error::Result;
use crate::view::{EntryView, ProposalView, Stage};

impl ProposalView {
    pub(crate) fn new(
        ledger: &Ledger,
        snapshot: &Snapshot,
        filed: &StoredProposal,
    ) -> Result<Self> {
        let (event, proposal) = (&filed.event, filed.proposal().ok());
        let record = proposal.and_then(|proposal| proposal.change.record());
        let (status, why) = filed.stage(ledger, snapshot)?;
        let permitted = filed.decision().filter(|decision| decision.refs.permit.is_some());
        let terms = match permitted {
            Some(decision) => filed.terms(&filed.evidence(decision)).ok(),
            None if status == Stage::Open && proposal.is_some_and(|it| !it.verified) => {
                filed.terms(&[]).ok()
            }
            None => None,
        };
        let ids = |part: fn(&Proposal) -> &Vec<EntryId>| proposal.map(part).cloned();
        let targets: Vec<_> = match proposal.map(|proposal| &proposal.change) {
            Some(Change::Erase(_)) => {
                let with_text = |it: &&Event| it.text().is_some() && it.id != event.id;
                filed.history.events().iter().filter(with_text).map(EntryView::new).collect()
            }
            _ => entries(snapshot, ids(|it| &it.targets))?,
        };
        // Whoever accepts a handoff has to see all of it, and not only its objective.
        let accepted = targets.first().and_then(|target| filed.history.event(target.id)?.record());
        let plan = match record.as_ref().or(accepted) {
            Some(Record::Handoff(handoff)) => Some(handoff.clone().into()),
            _ => None,
        };
        let citations = record.iter().flat_map(Record::citations);
        Ok(Self {
            id: event.id,
            status,
            why,
            change: proposal.map(|proposal| proposal.change.name()),
            claim: filed.root(),
            targets,
            text: event.text().map(str::to_owned),
            reason: event.reason().map(str::to_owned),
            scope: event.scope().cloned(),
            citations: citations.map(ToString::to_string).collect(),
            depends: ids(|it| &it.depends).unwrap_or_default(),
            expires: record.as_ref().and_then(Record::expires),
            cause: match &record {
                Some(Record::Correction(correction)) => Some(correction.cause),
                _ => None,
            },
            plan,
            also: entries(snapshot, ids(|it| &it.also))?,
            needs_verification: proposal.is_some_and(|proposal| proposal.verified),
            keep: ids(|it| &it.keep).unwrap_or_default(),
            observations: observations_of(snapshot, filed)?,
            action: terms.map(|(action, _)| action),
            target: terms.map(|(_, target)| target),
            permit: permitted.and_then(|decision| decision.refs.permit),
            written: filed.written(),
            private: event.private,
            time: event.written,
            by: event.by().cloned().unwrap_or_default(),
            review: event.review().cloned().unwrap_or_default(),
        })
    }
}

/// Each entry as its own history shows it, so that erased text stays hidden.
fn entries(snapshot: &Snapshot, ids: Option<Vec<EntryId>>) -> Result<Vec<EntryView>> {
    let mut views = Vec::new();
    for id in ids.into_iter().flatten() {
        if let Some(event) = snapshot.event(id)? {
            views
                .extend(super::lookup::history_of(snapshot, &event)?.event(id).map(EntryView::new));
        }
    }
    Ok(views)
}
