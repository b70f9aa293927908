//! Claims as the items of a key-value store. A scope is the key, and holds one claim.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_receipts::{Cause, Scope, Status};
use holo_store::{Snapshot, Tag};
use jiff::Timestamp;
use serde::Serialize;

use super::grounds::Grounds;
use super::remember::Remember;
use super::revise::Correct;
use crate::Ledger;
use crate::error::Result;
use crate::read::{fold_claims, side_views};
use crate::write::{PlannedChange, Transaction};

/// The latest version of a claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StoredItem {
    /// The claim's first version.
    pub claim: EntryId,
    /// Its key.
    pub scope: Scope,
    /// Its value.
    pub text: String,
    /// How it stands.
    pub status: Status,
    /// When the first version was recorded.
    pub created: Timestamp,
    /// When this one was.
    pub updated: Timestamp,
}

impl Ledger {
    /// Makes `text` the one claim in `key`: a new one, or a correction of the one that is there.
    ///
    /// Unlike [`correct`](Self::correct) it needs no id, and the last writer wins. What the text
    /// still says against the workspace is not refused, and keeps the claim stale.
    pub fn put(&self, key: &Scope, text: &str, grounds: &Grounds) -> Result<()> {
        let (scope, grounds) = (Some(key.clone()), grounds.clone());
        let fresh = Remember { scope, grounds, ..Remember::new(text) };
        let binding = self.capture_claim(&fresh)?;
        let mut transaction = self.begin()?;
        let claims = claims_in(&transaction, key)?;
        let mut changes = Vec::new();
        match claims.first() {
            None => changes.push(transaction.plan_claim(&fresh, &binding)?),
            Some(claim)
                if claim.state() == State::Settled && claim.current().text() == Some(text) => {}
            Some(claim) => changes.push(transaction.plan_replacement(claim, &fresh)?),
        }
        // Copies of the ledger may each have put the first value.
        for other in claims.iter().skip(1) {
            changes.push(transaction.plan_removal(other, "another value was put")?);
        }
        transaction.submit_all(changes)?.0.commit().map(drop)
    }

    /// Retracts whatever claim is in `key`.
    pub fn delete(&self, key: &Scope) -> Result<()> {
        let transaction = self.begin()?;
        let removal = |claim: &Claim| transaction.plan_removal(claim, "the item was deleted");
        let changes = claims_in(&transaction, key)?.iter().map(removal).collect::<Result<_>>()?;
        transaction.submit_all(changes)?.0.commit().map(drop)
    }

    /// The live claims in `scope` and the scopes within it, or in any scope. The one that was first
    /// put comes first.
    pub fn items(&self, scope: Option<&Scope>) -> Result<Vec<StoredItem>> {
        let snapshot = self.store.read()?;
        let roots = roots_under(&snapshot, scope)?;
        let claims = self.load(&snapshot, roots.iter().copied())?;
        drop(snapshot);
        let assessment = self.assess(claims);
        let item = |root| {
            let claim =
                assessment.get(root).map(|(claim, _)| claim).filter(|claim| claim.stands())?;
            let view = side_views(&assessment, root).next()?;
            Some(StoredItem {
                claim: root,
                scope: view.scope.filter(|own| scope.is_none_or(|scope| own.is_within(scope)))?,
                text: view.text?,
                status: view.status,
                created: claim.history().event(root)?.time(),
                updated: view.time,
            })
        };
        Ok(roots.into_iter().filter_map(item).collect())
    }
}

impl Transaction<'_> {
    fn plan_replacement(&mut self, claim: &Claim, new: &Remember) -> Result<PlannedChange> {
        let (id, also) = sides_of(claim);
        let grounds = Grounds { keeps_stale: true, settles: true, ..new.grounds.clone() };
        let mut binding = self.ledger.capture(&grounds)?;
        let request = Correct { grounds, also, ..Correct::new(&new.text, "a new value was put") };
        self.plan_correction(&id, &request, &mut binding)
    }

    /// It is withdrawn as wrong, since otherwise it would live on in other branches.
    fn plan_removal(&self, claim: &Claim, reason: &str) -> Result<PlannedChange> {
        let (id, also) = sides_of(claim);
        self.plan_retraction(&id, reason, &also, Cause::Wrong)
    }
}

/// The claims that stand in exactly `key`, the newest first.
fn claims_in(snapshot: &Snapshot, key: &Scope) -> Result<Vec<Claim>> {
    let roots = roots_under(snapshot, Some(key))?;
    let mut claims = fold_claims(snapshot.histories(roots.iter().copied())?);
    claims.retain(|claim| claim.stands() && claim.wording(claim.current()).scope() == Some(key));
    claims.sort_by_key(|claim| roots.iter().rev().position(|&root| root == claim.root()));
    Ok(claims)
}

/// Every claim that has had a version in `scope`, the earliest first.
fn roots_under(snapshot: &Snapshot, scope: Option<&Scope>) -> Result<Vec<EntryId>> {
    let events = snapshot.tagged(scope.map_or(Tag::Any, |scope| Tag::Scope(scope.as_str())))?;
    let mut seen = HashSet::new();
    let roots =
        events.iter().rev().filter(|event| event.is_version()).map(|event| event.roots()[0]);
    Ok(roots.filter(|&root| seen.insert(root)).collect())
}

/// The id of the current version of `claim`, and those of its rivals.
fn sides_of(claim: &Claim) -> (String, Vec<String>) {
    let id = |version: &Event| version.id.to_string();
    let rivals = claim.sides().filter(|side| side.id != claim.side_of(claim.current()).id);
    (id(claim.current()), rivals.map(id).collect())
}
