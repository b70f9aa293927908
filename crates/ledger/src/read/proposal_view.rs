//! Builds the view of a proposal, which shows everything that applying it would write.

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::proposal::{Change, Proposal};
use holo_receipts::{Kind, Record};
use holo_store::Snapshot;

use super::lookup::history_of;
use super::observers::observations_of;
use super::proposal::StoredProposal;
use crate::error::Result;
use crate::view::{EntryView, HandoffPlan, ProposalView, Stage};

impl ProposalView {
    pub(crate) fn new(snapshot: &Snapshot, stored: &StoredProposal) -> Result<Self> {
        let (event, proposal) = (&stored.event, stored.proposal().ok());
        let record = proposal.and_then(|proposal| proposal.change.record());
        let (status, why) = stored.stage(snapshot)?;
        let permitted = stored.decision().filter(|decision| decision.refs.permit.is_some());
        let terms = match permitted {
            Some(decision) => stored.terms(&stored.evidence(decision)).ok(),
            None if status == Stage::Open
                && proposal.is_some_and(|proposal| !proposal.verified) =>
            {
                stored.terms(&[]).ok()
            }
            None => None,
        };
        let ids = |part: fn(&Proposal) -> &Vec<EntryId>| proposal.map(part).cloned();
        let targets: Vec<_> = match proposal.map(|proposal| &proposal.change) {
            Some(Change::Erase(_)) => {
                let with_text = |entry: &&Event| entry.text().is_some() && entry.id != event.id;
                stored.history.events().iter().filter(with_text).map(EntryView::new).collect()
            }
            _ => entries(snapshot, ids(|proposal| &proposal.targets))?,
        };
        // Whoever accepts a handoff has to see all of it, and not only its objective.
        let accepted = targets.first().and_then(|target| stored.history.event(target.id)?.record());
        let plan = record.as_ref().or(accepted).and_then(HandoffPlan::of);
        // Whoever accepts a closing has to see which plans it silences.
        let closings = targets.iter().filter_map(|target| stored.history.event(target.id));
        let closings = closings.filter(|target| target.is(Kind::Closing));
        let ended = closings.flat_map(Event::roots).copied().collect();
        let citations = record.iter().flat_map(Record::citations);
        Ok(Self {
            id: event.id,
            status,
            why,
            change: proposal.map(|proposal| proposal.change.kind()),
            claim: stored.root(),
            targets,
            text: event.text().map(str::to_owned),
            reason: event.reason().map(str::to_owned),
            scope: event.scope().cloned(),
            citations: citations.map(ToString::to_string).collect(),
            depends: ids(|proposal| &proposal.depends).unwrap_or_default(),
            expires: record.as_ref().and_then(Record::expires),
            cause: if let Some(Record::Correction(new)) = &record { Some(new.cause) } else { None },
            plan,
            ends: entries(snapshot, Some(ended))?,
            also: entries(snapshot, ids(|proposal| &proposal.also))?,
            needs_verification: proposal.is_some_and(|proposal| proposal.verified),
            keep: ids(|proposal| &proposal.keep).unwrap_or_default(),
            observations: observations_of(snapshot, stored)?,
            action: terms.map(|(action, _)| action),
            target: terms.map(|(_, target)| target),
            permit: permitted.and_then(|decision| decision.refs.permit),
            written: stored.written(),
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
            views.extend(history_of(snapshot, &event)?.event(id).map(EntryView::new));
        }
    }
    Ok(views)
}
