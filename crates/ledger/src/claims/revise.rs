//! Correcting, confirming, retracting, contradicting and pinning a claim. Each appends an entry.

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Event, State};
use holo_gates::Assessment;
use holo_receipts::proposal::Change;
use holo_receipts::{
    Cause, Confirmation, Correction, Finding, Pin, Record, Retraction, Scope, Status,
};

use super::grounds::{Binding, Grounds};
use crate::error::Result;
use crate::read::{claim_of, resolve, under};
use crate::view::Written;
use crate::write::{Backed, PlannedChange, Transaction, explanation};
use crate::{Error, Ledger};

/// A new version of a claim.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Correct {
    /// What is believed now.
    pub text: String,
    /// Why the old version will not do.
    pub reason: String,
    /// What it rests on. Whatever is not given is taken afresh from the old version.
    pub grounds: Grounds,
    /// Where to file it, if not where it was.
    pub scope: Option<Scope>,
    /// The other sides of a conflict. A contradicting claim named here is retracted.
    pub also: Vec<String>,
    /// The old version was mistaken, not outdated, so no checkout is ever offered it again.
    pub wrong: bool,
}

impl Correct {
    /// A correction that keeps the old version's scope and grounds.
    pub fn new(text: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { text: text.into(), reason: reason.into(), ..Self::default() }
    }
}

impl Ledger {
    /// Replaces the version `id`, which must still be current: of two racing corrections, one wins.
    pub fn correct(&self, id: &str, request: &Correct) -> Result<Written> {
        self.unbacked().correct(id, request)
    }

    /// Marks each version in `ids` as still true, and cites its evidence afresh: all, or none.
    pub fn confirm(&self, ids: &[impl AsRef<str>], grounds: &Grounds) -> Result<Vec<Written>> {
        self.unbacked().confirm(ids, grounds)
    }

    /// Withdraws the version `id`. `also` is as in [`Correct::also`]. If it is stale, it goes on
    /// applying in the checkouts that the change has not reached.
    pub fn retract(&self, id: &str, reason: &str, also: &[String]) -> Result<Written> {
        self.unbacked().retract(id, reason, also)
    }

    /// Records that two claims disagree. Both are conflicted until one is corrected or retracted.
    pub fn contradict(&self, ids: [&str; 2], reason: &str) -> Result<Vec<Written>> {
        let mut transaction = self.begin()?;
        let (claim, ours) = self.revisable(&transaction, ids[0])?;
        let (other, theirs) = self.revisable(&transaction, ids[1])?;
        if claim.root() == other.root() {
            return Err(Error::SelfContradiction);
        }
        if claim.contradictions().any(|(_, version)| version == theirs.id) {
            transaction.warnings.push("that contradiction is already recorded".to_owned());
        } else {
            let (about, roots) = (vec![ours.id, theirs.id], vec![claim.root(), other.root()]);
            let refs = Refs { about, roots, ..Refs::default() };
            transaction.append(Record::Contradiction(explanation(reason)), refs)?;
        }
        transaction.finish_all(vec![(ours, Vec::new()), (theirs, Vec::new())])
    }

    /// Puts a claim first in every packet, or stops doing so. Any of its versions names it.
    pub fn pin(&self, id: &str, pinned: bool) -> Result<Written> {
        let mut transaction = self.begin()?;
        let latest = claim_of(&transaction, &resolve(&transaction, id)?)?.current().id;
        let (claim, version) = self.live_version(&transaction, &latest.to_string())?;
        if claim.is_pinned() != pinned {
            transaction.append(Record::Pin(Pin { pinned }), under(claim.root()))?;
        }
        transaction.finish(&version, Vec::new())
    }

    /// Captures the evidence given for a correction. It needs no lock, so it comes first.
    pub(crate) fn capture_correction(&self, request: &Correct) -> Result<Binding> {
        self.screen_text("text", &request.text)?;
        self.screen_text("reason", &request.reason)?;
        self.capture(&request.grounds)
    }
}

impl Backed<'_> {
    /// [`Ledger::correct`], with its backing.
    pub fn correct(&self, id: &str, request: &Correct) -> Result<Written> {
        let mut binding = self.ledger.capture_correction(request)?;
        let mut transaction = self.begin()?;
        let planned = transaction.plan_correction(id, request, &mut binding)?;
        let (transaction, correction) = transaction.submit(planned)?;
        transaction.finish(&correction, binding.auto_cited)
    }

    /// [`Ledger::confirm`], with its backing. A permit covers one version.
    pub fn confirm(&self, ids: &[impl AsRef<str>], grounds: &Grounds) -> Result<Vec<Written>> {
        let given = self.ledger.capture(grounds)?;
        let mut transaction = self.begin()?;
        let (mut changes, mut confirmed) = (Vec::new(), Vec::new());
        for id in ids.iter().map(AsRef::as_ref) {
            let mut binding = given.clone();
            changes.push(transaction.plan_confirmation(id, grounds, &mut binding)?);
            confirmed.push((self.ledger.live_version(&transaction, id)?.1, binding.auto_cited));
        }
        transaction.submit_all(changes)?.0.finish_all(confirmed)
    }

    /// [`Ledger::retract`], with its backing.
    pub fn retract(&self, id: &str, reason: &str, also: &[String]) -> Result<Written> {
        self.withdraw(id, reason, also, Cause::Changed)
    }

    /// The same for a claim that was mistaken, not outdated: no checkout is offered it again.
    pub fn retract_as_wrong(&self, id: &str, reason: &str, also: &[String]) -> Result<Written> {
        self.withdraw(id, reason, also, Cause::Wrong)
    }

    fn withdraw(&self, id: &str, reason: &str, also: &[String], cause: Cause) -> Result<Written> {
        let mut transaction = self.begin()?;
        let planned = transaction.plan_retraction(id, reason, also, cause)?;
        let current = self.ledger.current(&transaction, &resolve(&transaction, id)?)?;
        transaction.warnings.extend(current.offered.map(|earlier| {
            format!("{:.8} applied in this checkout, and is withdrawn with it", earlier.id)
        }));
        let (transaction, retraction) = transaction.submit(planned)?;
        transaction.finish(&retraction, Vec::new())
    }
}

impl Transaction<'_> {
    pub(crate) fn plan_correction(
        &mut self,
        id: &str,
        request: &Correct,
        binding: &mut Binding,
    ) -> Result<PlannedChange> {
        let (ledger, Correct { text, reason, grounds, scope, also, wrong }) =
            (self.ledger, request);
        let (claim, version) = ledger.revisable(self, id)?;
        let scope = scope.as_ref().or(claim.wording(&version).scope()).cloned();
        let restates = version.text() == Some(text) && version.scope() == scope.as_ref();
        if restates && also.is_empty() && claim.state() != State::Conflicted {
            return Err(Error::Unchanged(version.id));
        }
        let before = ledger.assess_claim(self, claim.root())?;
        let opponents = self.opponents_to_retract(&claim, &version, also)?;
        ledger.inherit(self, binding, grounds, (&claim, &version), text)?;

        if grounds.settles {
            self.warnings.extend(ledger.renew(binding, &claim));
        } else if binding.expires.is_some_and(|at| at <= ledger.sources.now()) {
            self.warnings.push("it has expired; confirm it, or give it a new expiry".to_owned());
        }

        let outdated = !wrong && (binding.is_ahead || is_outdated(&before, &claim));
        let change = Change::Correct(Correction {
            cause: if outdated { Cause::Changed } else { Cause::Wrong },
            citations: binding.citations.clone(),
            expires: binding.expires,
            origin: None,
            reason: reason.clone(),
            scope,
            text: text.clone(),
        });
        Ok(replacing(&claim, &version, change, opponents).depending_on(binding.depends.clone()))
    }

    pub(crate) fn plan_confirmation(
        &mut self,
        id: &str,
        grounds: &Grounds,
        binding: &mut Binding,
    ) -> Result<PlannedChange> {
        let ledger = self.ledger;
        let (claim, version) = ledger.revisable(self, id)?;
        let text = version
            .text()
            .ok_or(Error::WrongKind { id: version.id, expected: "a version with text" })?;
        let before = ledger.assess_claim(self, claim.root())?;
        let pending =
            before.standing(version.id).is_some_and(|standing| standing.status == Status::Pending);
        if pending && grounds.cite.is_empty() {
            return Err(Error::Pending(version.id));
        }
        ledger.inherit(self, binding, grounds, (&claim, &version), text)?;
        self.warnings.extend(ledger.renew(binding, &claim));

        // Other evidence in place of evidence that holds means that it was the wrong evidence.
        let disowns = grounds.are_given() && !is_outdated(&before, &claim);
        let change = Change::Confirm(Confirmation {
            cause: if disowns { Cause::Wrong } else { Cause::Changed },
            citations: binding.citations.clone(),
            expires: binding.expires,
            origin: None,
        });
        let planned = PlannedChange::new(change, Some(claim.root()), vec![version.id]);
        Ok(planned.depending_on(binding.depends.clone()))
    }

    /// `cause` is `Changed` only if the claim's evidence has in fact changed, on some commit.
    pub(crate) fn plan_retraction(
        &self,
        id: &str,
        reason: &str,
        also: &[String],
        cause: Cause,
    ) -> Result<PlannedChange> {
        let (claim, version) = self.ledger.revisable(self, id)?;
        let opponents = self.opponents_to_retract(&claim, &version, also)?;
        let before = self.ledger.assess_claim(self, claim.root())?;
        let has_changed = before.standing(version.id).is_some_and(|standing| {
            let is_stale = |finding: &Finding| finding.status() == Status::Stale;
            standing.status == Status::Stale && standing.findings.iter().any(is_stale)
        });
        let is_for_change = cause == Cause::Changed && has_changed && self.by.commit.is_some();
        let retraction =
            Retraction { cause: is_for_change.then_some(cause), ..Retraction::new(reason) };
        Ok(replacing(&claim, &version, Change::Retract(retraction), opponents))
    }

    /// Refuses a successor of `version` unless the writer has named each side of its claim.
    /// Returns the versions in `also` that contradict it, which are to be retracted with it.
    fn opponents_to_retract(
        &self,
        claim: &Claim,
        version: &Event,
        also: &[String],
    ) -> Result<Vec<EntryId>> {
        let (mut named, mut opponents) = (vec![claim.side_of(version).id], Vec::new());
        for id in also {
            let (owner, other) = self.ledger.revisable(self, id)?;
            if owner.root() == claim.root() {
                named.push(claim.side_of(&other).id);
            } else if claim.contradictions().any(|(_, version)| version == other.id) {
                opponents.push(other.id);
            } else {
                return Err(Error::NotInConflict(other.id));
            }
        }
        let others: Vec<_> =
            claim.sides().map(|side| side.id).filter(|side| !named.contains(side)).collect();
        if claim.stands() && !others.is_empty() {
            return Err(Error::Conflicted { id: version.id, others });
        }
        opponents.sort_unstable();
        opponents.dedup();
        Ok(opponents)
    }
}

/// A change that replaces `version` and every live version of `claim`, and retracts its `opponents`.
fn replacing(
    claim: &Claim,
    version: &Event,
    change: Change,
    opponents: Vec<EntryId>,
) -> PlannedChange {
    let mut replaced: Vec<_> = claim.live().map(|live| live.id).collect();
    if !claim.is_live(version.id) {
        replaced.push(version.id);
    }
    let mut planned = PlannedChange::new(change, Some(claim.root()), replaced);
    planned.proposal.also = opponents;
    planned
}

/// Whether the world has moved away from every side of `claim`.
fn is_outdated(assessment: &Assessment, claim: &Claim) -> bool {
    assessment.get(claim.root()).is_some_and(|(_, sides)| sides.iter().all(|side| side.outdated))
}
