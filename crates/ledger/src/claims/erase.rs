//! Erasing a claim's text from every file of the store.

use holo_chain::EntryId;
use holo_claims::{Event, History, fold_case};
use holo_receipts::Kind;
use holo_receipts::proposal::Change;

use crate::error::{ProposalError, Result};
use crate::read::{StoredProposal, history_of, resolve};
use crate::write::{Backed, PlannedChange, Transaction, explanation};
use crate::{Error, Ledger, Shown};

impl Ledger {
    /// Destroys the text of every version of a claim, or of a question or handoff, in every file of
    /// the store, proposals about it included.
    /// Ids, lineage and `reason` remain. Doing it again finishes an interrupted erasure.
    ///
    /// The index is rebuilt, so this takes time in proportion to the whole ledger.
    pub fn erase(&self, id: &str, reason: &str) -> Result<Shown> {
        self.unbacked().erase(id, reason)
    }
}

impl Backed<'_> {
    /// [`Ledger::erase`], with its backing.
    pub fn erase(&self, id: &str, reason: &str) -> Result<Shown> {
        let mut transaction = self.begin()?;
        let (named, planned) = transaction.plan_erasure(id, reason)?;
        if let Some(planned) = planned {
            (transaction, _) = transaction.submit(planned)?;
        } else {
            // Its erasure may be someone else's, which has been waiting for this.
            let root = resolve(&transaction, id)?.roots()[0];
            transaction.writer.release(root);
        }
        transaction.commit()?;
        self.ledger.show(&named.to_string())
    }
}

impl Transaction<'_> {
    /// The entry that `id` names, and the erasure of its history unless there is one already.
    pub(crate) fn plan_erasure(
        &self,
        id: &str,
        why: &str,
    ) -> Result<(EntryId, Option<PlannedChange>)> {
        let named = resolve(self, id)?;
        let history = history_of(self, &named)?;
        match named.kind {
            Some(Kind::Merge | Kind::Loss | Kind::Contradiction) => {
                let expected = "a claim, question or handoff";
                return Err(Error::WrongKind { id: named.id, expected });
            }
            // Naming a proposal must not destroy the claim that it is about, nor orphan one.
            Some(Kind::Proposal | Kind::Verification | Kind::Decision) => {
                let stored = StoredProposal::read(self, &named)?;
                let owner = Some(history.root()).filter(|&root| root != stored.id());
                if let Some(root) = owner.or(stored.written()) {
                    return Err(ProposalError::PartOfClaim { id: stored.id(), root }.into());
                }
            }
            _ => {}
        }
        if repeats(why, &history) {
            return Err(Error::ReasonRepeatsText);
        }
        let planned =
            PlannedChange::new(Change::Erase(explanation(why)), Some(history.root()), Vec::new());
        Ok((named.id, history.latest(Kind::Erasure).is_none().then_some(planned)))
    }
}

fn repeats(reason: &str, history: &History) -> bool {
    let padded = |text: &str| {
        // Outside ASCII a script may have no spaces, so there a word can end anywhere.
        let words = text.chars().flat_map(|c| match c {
            c if c.is_ascii_alphanumeric() => vec![c],
            c if c.is_ascii() => vec![' '],
            c => vec![' ', c, ' '],
        });
        format!(" {} ", fold_case(&words.collect::<String>()))
    };
    let mut texts = history.events().iter().filter_map(Event::text);
    texts.any(|text| padded(reason).contains(&padded(text)))
}
