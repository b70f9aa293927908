//! `holo review --accept-drafts`: applies the advice that is certain.

use std::collections::HashSet;

use holo_codes::ErrorClass;
use holo_ledger::proposal::{Backing, ProposalView};
use holo_ledger::review::{Answer, Choice, Group};
use holo_ledger::{ClaimView, EntryId, Ledger};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::render::{self, counted, hint, notes};

#[derive(Default, Serialize)]
struct Accepted {
    /// What was settled, as it now stands.
    claims: Vec<ClaimView>,
    /// The drafts that wait behind a guard.
    proposals: Vec<ProposalView>,
    /// The claims whose drafts the ledger refused. The warnings say why.
    refused: Vec<EntryId>,
    warnings: Vec<String>,
    /// How many claims are still stale or conflicted.
    left: usize,
}

pub(super) fn accept(context: &Context, ledger: &Ledger) -> Outcome {
    let (mut accepted, mut tried) = (Accepted::default(), HashSet::new());
    // A corrected claim can make a draft certain for one that depends on it.
    loop {
        let mut groups = ledger.take_stock()?.groups;
        accepted.left = groups.iter().flat_map(Group::items).count();
        groups.retain(Group::is_certain);
        let untried = |group: &Group| group.only(|item| !tried.contains(&item.claim.claim));
        let mut groups: Vec<_> = groups.iter().filter_map(untried).collect();
        if groups.is_empty() {
            break;
        }
        groups.sort_by_key(Group::rank);
        for group in &groups {
            tried.extend(group.claims.iter().map(|item| item.claim.claim));
            accepted.adopt(ledger, group)?;
        }
    }
    let is_complete = accepted.refused.is_empty() && accepted.proposals.is_empty();
    context.verdict(is_complete, &accepted, Accepted::text)
}

impl Accepted {
    fn adopt(&mut self, ledger: &Ledger, group: &Group) -> Result<(), holo_ledger::Error> {
        match ledger.backed(Backing::default()).settle(group, &Answer::new(Choice::Adopt)) {
            Ok(settled) => {
                self.claims.extend(settled.claims);
                self.refused.extend(settled.refused);
                self.warnings.extend(settled.warnings);
            }
            Err(error) if error.class() == ErrorClass::Environment => return Err(error),
            Err(error) if !error.proposals().is_empty() => {
                self.proposals.extend_from_slice(error.proposals());
            }
            Err(error) => {
                self.refused.extend(group.claims.iter().map(|item| item.claim.id));
                self.warnings.push(format!("{:.8} is left as it is: {error}", group.key));
            }
        }
        Ok(())
    }

    fn text(&self) -> String {
        let mut text: String = self.claims.iter().map(render::row).collect();
        text.extend(self.proposals.iter().map(render::proposal_row));
        if text.is_empty() && self.refused.is_empty() {
            text += "no draft is certain\n";
        }
        text += &notes(&self.warnings);
        if self.claims.iter().any(|claim| claim.origin.is_some()) {
            text += &hint("`holo check --fix` corrects the files that notes were imported from");
        }
        if !self.proposals.is_empty() {
            text += &hint("a guard covers these, so they wait for `holo proposal approve`");
        } else if self.left > 0 {
            let left = counted(self.left, "claim needs", "claims need");
            text += &hint(&format!("{left} a person; `holo review` asks about each"));
        }
        text
    }
}
