//! Carrying out one answer for a whole group, in one transaction.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_codes::ErrorClass;
use holo_permits::Action;
use holo_receipts::{Cause, Kind};
use serde::Serialize;

use super::answer::{Answer, Choice};
use super::cause::GroupCause;
use super::group::Group;
use super::item::{Advice, Item};
use crate::claims::{Correct, Grounds};
use crate::error::{ProposalError, Result, ReviewError};
use crate::read::{resolve, version_view};
use crate::view::{ClaimView, ProposalView, Stage};
use crate::write::{Backed, PlannedChange, Transaction};
use crate::{Error, Ledger};

/// The reply to [`Backed::settle`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Settled {
    /// The name of the option that was applied.
    pub answer: String,
    /// The claims that it settled, as they now stand.
    pub claims: Vec<ClaimView>,
    /// The claims that it was refused for, which stay in the queue. The warnings say why.
    pub refused: Vec<EntryId>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

/// An answer that has been appended, and is not committed yet.
struct Settlement<'a> {
    transaction: Transaction<'a>,
    /// For each claim that was settled, the version that now stands.
    versions: Vec<Event>,
    /// The first guard that stood in the way.
    guard: Option<Action>,
    /// The changes that a guard turned into proposals.
    proposals: Vec<ProposalView>,
    refusals: Vec<(EntryId, Error)>,
}

impl Backed<'_> {
    /// Applies `answer` to `group`, provided that it is still as it was shown.
    ///
    /// A claim for which the ledger refuses it is left as it is, and that is an error only if none
    /// is settled. Under a guard the changes wait as proposals, as any write does.
    pub fn settle(&self, group: &Group, answer: &Answer) -> Result<Settled> {
        let Settlement { mut transaction, versions, guard, proposals, refusals } =
            self.append_answer(group, answer)?;
        if let Some(action) = guard {
            transaction.commit()?;
            return Err(ProposalError::Proposed { action, proposals }.into());
        }
        transaction.warnings.extend(refusals.iter().map(left_out));
        let versions = versions.into_iter().map(|version| (version, Vec::new())).collect();
        let (mut claims, mut warnings) = (Vec::new(), Vec::new());
        for written in transaction.finish_all(versions)? {
            claims.push(written.claim);
            warnings.extend(written.warnings);
        }
        let refused = refusals.into_iter().map(|(id, _)| id).collect();
        Ok(Settled { answer: answer.choice.to_string(), claims, refused, warnings })
    }

    fn append_answer(&self, group: &Group, answer: &Answer) -> Result<Settlement<'_>> {
        refuse_misfit(group, answer)?;
        let transaction = self.begin()?;
        let mut items = affected(group, answer.choice);
        if transaction.backing.permit.is_some() {
            if group.is_several() {
                return Err(ReviewError::SeveralClaims(group.claims.len()).into());
            }
            items.truncate(1);
        }
        let changed = transaction.changed_among(group)?;
        if let Some(item) = group.claims.iter().find(|item| changed.contains(&item.claim.id)) {
            return Err(ReviewError::Changed(item.claim.id).into());
        }

        let (versions, guard, proposals, refusals) = Default::default();
        let mut settlement = Settlement { transaction, versions, guard, proposals, refusals };
        // A dependent goes with its root, so it waits if that was refused or only proposed.
        let mut settled = HashSet::new();
        let dependents: HashSet<_> = group.dependents.iter().map(|item| item.claim.id).collect();
        for item in items.into_iter().filter(|item| !changed.contains(&item.claim.id)) {
            let is_root_settled = item.basis.through.is_some_and(|root| settled.contains(&root));
            if dependents.contains(&item.claim.id) && !is_root_settled {
                continue;
            }
            match settlement.add(group, item, answer) {
                Ok(true) => drop(settled.insert(item.claim.claim)),
                Ok(false) => {}
                Err(error) if error.class() == ErrorClass::Environment => return Err(error),
                Err(error) => settlement.refusals.push((item.claim.id, error)),
            }
        }
        if settled.is_empty() && settlement.proposals.is_empty() && !settlement.refusals.is_empty()
        {
            return Err(settlement.refusals.swap_remove(0).1);
        }
        Ok(settlement)
    }
}

impl Ledger {
    /// Tries `answer` on `group`, and writes nothing. It fails as [`Backed::settle`] would now, or
    /// returns the warnings that it would give.
    pub fn rehearse(&self, group: &Group, answer: &Answer) -> Result<Vec<String>> {
        let backed = self.unbacked();
        let Settlement { mut transaction, proposals, refusals, .. } =
            backed.append_answer(group, answer)?;
        let mut warnings = std::mem::take(&mut transaction.warnings);
        warnings.extend(refusals.iter().map(left_out));
        if !proposals.is_empty() {
            warnings.push("a guard covers this, so it will wait as a proposal".to_owned());
        }
        Ok(warnings)
    }
}

impl Settlement<'_> {
    /// Appends what `answer` does to `item`. Returns whether that settled it, and was not only
    /// proposed.
    fn add(&mut self, group: &Group, item: &Item, answer: &Answer) -> Result<bool> {
        let earlier_warnings = std::mem::take(&mut self.transaction.warnings);
        let planned = self.transaction.plan_answer(group, item, answer);
        let own = std::mem::replace(&mut self.transaction.warnings, earlier_warnings);
        let (mut version, mut is_settled) =
            (resolve(&self.transaction, &item.claim.id.to_string())?, true);
        for planned in planned? {
            match self.submit(planned)? {
                Some(event) if event.is(Kind::Confirmation) => {}
                Some(event) if event.roots()[0] == item.claim.claim => version = event,
                Some(_) => {}
                None => is_settled = false,
            }
        }
        let named = own.into_iter().map(|warning| format!("{:.8}: {warning}", item.claim.id));
        self.transaction.warnings.extend(named);
        self.versions.extend(is_settled.then_some(version));
        Ok(is_settled)
    }

    /// Writes a change, by applying the proposal for it if there is one. `None` if it has to wait.
    fn submit(&mut self, planned: PlannedChange) -> Result<Option<Event>> {
        let transaction = &mut self.transaction;
        let filed = transaction.same_proposal(&planned)?;
        let filed = filed.filter(|filed| filed.decided() == Stage::Open);
        if transaction.backing.permit.is_some() {
            return transaction.apply(&filed.ok_or(ProposalError::OtherChange)?);
        }
        if let Some(action) = transaction.guard_on(&planned) {
            self.guard.get_or_insert(action);
            let (stored, _) = transaction.file_proposal(planned)?;
            self.proposals.push(ProposalView::new(transaction, &stored)?);
            return Ok(None);
        }
        match filed {
            Some(filed) if !filed.proposal()?.verified => transaction.apply(&filed),
            _ => transaction.write(&planned),
        }
    }
}

impl Transaction<'_> {
    /// The versions in `group` that are replaced, or whose evidence is no longer as it was shown.
    fn changed_among(&self, group: &Group) -> Result<HashSet<EntryId>> {
        let roots = group.items().map(|item| item.claim.claim);
        let assessment = self.ledger.assess(self.ledger.load(self, roots)?);
        let has_changed = |shown: &&ClaimView| {
            !version_view(&assessment, shown.id).is_ok_and(|now| {
                now.status.is_live()
                    && (&now.citations, now.confirmed) == (&shown.citations, shown.confirmed)
            })
        };
        Ok(group.items().map(|item| &item.claim).filter(has_changed).map(|view| view.id).collect())
    }

    fn plan_answer(
        &mut self,
        group: &Group,
        item: &Item,
        Answer { choice, text, reason, grounds }: &Answer,
    ) -> Result<Vec<PlannedChange>> {
        let (id, reason) = (item.claim.id.to_string(), reason.clone().unwrap_or(item.reason()));
        let is_rival =
            |side: &&Item| side.claim.claim == item.claim.claim && side.claim.id != item.claim.id;
        let sides = group.claims.iter().filter(|_| group.cause == GroupCause::Conflict);
        let also: Vec<_> = sides.filter(is_rival).map(|side| side.claim.id.to_string()).collect();
        let own_grounds = Grounds { settles: true, ..grounds.clone() };
        let planned = match (choice, item.correction()) {
            (Choice::Adopt | Choice::AdoptAll, Some(draft)) => {
                self.plan_rewording(&id, &Correct { reason, ..draft })
            }
            (Choice::Correct, draft) => {
                let text = text.clone().ok_or(ReviewError::NoText)?;
                let grounds = match draft {
                    Some(draft) if draft.text == text && !grounds.are_given() => draft.grounds,
                    _ => own_grounds,
                };
                self.plan_rewording(&id, &Correct { grounds, also, ..Correct::new(text, reason) })
            }
            (Choice::Confirm, _) if item.advice != Some(Advice::Follow) || grounds.are_given() => {
                self.plan_renewal(&id, &own_grounds)
            }
            (Choice::Confirm | Choice::Adopt | Choice::AdoptAll, _) => {
                self.plan_renewal(&id, &item.advised_grounds())
            }
            (Choice::Retract | Choice::RetractAll, _) => {
                self.plan_retraction(&id, &reason, &also, Cause::Changed)
            }
            (Choice::Keep { .. }, _) => return self.plan_arbitration(&id, &reason),
            (Choice::Dismiss, _) => return Ok(Vec::new()),
        };
        Ok(vec![planned?])
    }

    fn plan_rewording(&mut self, id: &str, request: &Correct) -> Result<PlannedChange> {
        let mut binding = self.ledger.capture_correction(request)?;
        self.plan_correction(id, request, &mut binding)
    }

    fn plan_renewal(&mut self, id: &str, grounds: &Grounds) -> Result<PlannedChange> {
        let mut binding = self.ledger.capture(grounds)?;
        self.plan_confirmation(id, grounds, &mut binding)
    }
}

fn refuse_misfit(group: &Group, Answer { choice, text, grounds, .. }: &Answer) -> Result<()> {
    let takes_grounds = matches!(choice, Choice::Correct | Choice::Confirm);
    let misfit = match (choice, text) {
        _ if !group.is_open_to(*choice) => ReviewError::NoSuchOption {
            given: choice.to_string(),
            offered: group.options.iter().map(|option| option.name.clone()).collect(),
        },
        (Choice::Correct, None) => ReviewError::NoText,
        (Choice::Correct, _) if group.is_several() => {
            ReviewError::SeveralClaims(group.claims.len())
        }
        (Choice::Correct, _) => return Ok(()),
        _ if text.is_some() || grounds.are_given() && !takes_grounds => ReviewError::Unused,
        _ => return Ok(()),
    };
    Err(misfit.into())
}

/// The claims that `choice` is about, each after those that it depends on.
fn affected(group: &Group, choice: Choice) -> Vec<&Item> {
    match (&group.cause, choice) {
        (_, Choice::Keep { version }) => {
            return group.claims.iter().filter(|side| side.claim.id == version).collect();
        }
        (GroupCause::Conflict, _) => return vec![&group.claims[0]],
        _ => {}
    }
    let reworded: HashSet<_> = group
        .claims
        .iter()
        .filter(|item| item.draft().is_some())
        .map(|item| item.claim.claim)
        .collect();
    let goes_along = |item: &&Item| {
        // Where the root keeps its text, its dependents hold again with nothing written.
        let must_follow = item.basis.through.is_some_and(|root| reworded.contains(&root));
        match choice {
            Choice::Adopt => must_follow && item.is_certain(),
            Choice::AdoptAll => must_follow,
            _ => choice == Choice::RetractAll,
        }
    };
    let dependents = group.dependents.iter().filter(goes_along);
    let mut items: Vec<_> = group.claims.iter().chain(dependents).collect();
    // Those that depend on nothing stay in the order that they were shown in.
    items.sort_by_key(|item| (!item.claim.depends.is_empty()).then_some(item.basis.rank));
    items
}

fn left_out((id, refusal): &(EntryId, Error)) -> String {
    format!("{id:.8} is left as it is: {refusal}")
}
