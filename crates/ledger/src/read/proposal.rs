//! A proposal in the ledger: what became of it, and what a permit for it must name.

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Doubt, Event, History};
use holo_gates::correction;
use holo_gates::correction::{Baseline, Judgement, Transition};
use holo_identity::Digest;
use holo_permits::Action;
use holo_receipts::proposal::{Change, Decision, Proposal, Verification};
use holo_receipts::{Content, Kind, Record, Retraction};
use holo_store::Snapshot;

use super::contradictions::shared_contradictions;
use super::lookup::{history_of, refuse_cycle, resolve, under};
use super::precedent::{Precedent, precedent_for};
use crate::Error;
use crate::error::{ProposalError, Result};
use crate::trust::action_of;
use crate::view::Stage;

/// A proposal, with the history that it lies in: its claim's, or else its own.
pub(crate) struct StoredProposal {
    pub(crate) event: Event,
    pub(crate) history: History,
}

impl StoredProposal {
    /// The proposal that `id` names, or that the entry `id` verifies or decides.
    pub(crate) fn named(snapshot: &Snapshot, id: &str) -> Result<Self> {
        Self::read(snapshot, &resolve(snapshot, id)?)
    }

    pub(crate) fn read(snapshot: &Snapshot, named: &Event) -> Result<Self> {
        let history = history_of(snapshot, named)?;
        let follows = named.is(Kind::Verification) || named.is(Kind::Decision);
        let id = named.refs.about.first().filter(|_| follows).unwrap_or(&named.id);
        let event = history.event(*id).filter(|event| event.is(Kind::Proposal)).cloned();
        let event = event.ok_or(Error::WrongKind { id: named.id, expected: "a proposal" })?;
        Ok(Self { event, history })
    }

    /// The decision that wrote the correction `version`, if a proposal is behind it.
    pub(crate) fn behind(snapshot: &Snapshot, version: &Event) -> Result<Option<Event>> {
        let wrote_it = Record::Decision(Decision::Applied { written: Some(version.id) });
        let history = history_of(snapshot, version)?;
        Ok(history.events().iter().find(|event| event.record() == Some(&wrote_it)).cloned())
    }

    pub(crate) fn id(&self) -> EntryId {
        self.event.id
    }

    /// What it changes. A new claim has no root yet.
    pub(crate) fn root(&self) -> Option<EntryId> {
        self.event.refs.roots.first().copied()
    }

    /// What it says, unless that was erased or is in a newer format.
    pub(crate) fn proposal(&self) -> Result<&Proposal> {
        if let Some(Record::Proposal(proposal)) = self.event.record() {
            Ok(proposal)
        } else if self.event.content == Content::Unknown {
            Err(Error::Newer(self.id()))
        } else {
            Err(self.not_open(self.decided(), None))
        }
    }

    /// References for an entry about it, and about `evidence` for it.
    pub(crate) fn refs(&self, evidence: &[&Event]) -> Refs {
        let about = [self.id()].into_iter().chain(evidence.iter().map(|event| event.id)).collect();
        Refs { about, ..under(self.history.root()) }
    }

    /// The entries of `kind` about it, latest first.
    pub(crate) fn about(&self, kind: Kind) -> impl Iterator<Item = &Event> {
        let events = self.history.events().iter().rev();
        events
            .filter(move |event| event.is(kind) && event.refs.about.first() == Some(&self.event.id))
    }

    /// The decision in force. Once it is applied, none that follows counts.
    pub(crate) fn decision(&self) -> Option<&Event> {
        let applied = self.about(Kind::Decision).filter(|decision| applies(decision)).last();
        applied.or_else(|| self.about(Kind::Decision).next())
    }

    /// The verifications that `decision` was made on.
    pub(crate) fn evidence(&self, decision: &Event) -> Vec<&Event> {
        decision.refs.about.iter().skip(1).filter_map(|&id| self.history.event(id)).collect()
    }

    /// The entry that applying it wrote.
    pub(crate) fn written(&self) -> Option<EntryId> {
        let Record::Decision(Decision::Applied { written }) = self.decision()?.record()? else {
            return None;
        };
        *written
    }

    /// Its stage, going by the decisions alone.
    pub(crate) fn decided(&self) -> Stage {
        match self.decision() {
            Some(decision) if applies(decision) => Stage::Applied,
            _ if self.event.content == Content::Stripped => Stage::Erased,
            Some(decision) if decision.reason().is_some() => Stage::Rejected,
            _ => Stage::Open,
        }
    }

    /// Its stage, and why it was rejected or is outdated.
    pub(crate) fn stage(&self, snapshot: &Snapshot) -> Result<(Stage, Option<String>)> {
        Ok(match self.decided() {
            Stage::Open => match self.obstacle(snapshot)? {
                None => (Stage::Open, None),
                why => (Stage::Outdated, why),
            },
            stage => (stage, self.decision().and_then(Event::reason).map(str::to_owned)),
        })
    }

    /// What it says, refused unless it is open.
    pub(crate) fn open(&self, snapshot: &Snapshot) -> Result<&Proposal> {
        match self.stage(snapshot)? {
            (Stage::Open, _) => self.proposal(),
            (stage, why) => Err(self.not_open(stage, why)),
        }
    }

    pub(crate) fn not_open(&self, stage: Stage, why: Option<String>) -> Error {
        ProposalError::NotOpen { id: self.id(), stage, why }.into()
    }

    /// Why it could not be written today. It may have come from anywhere, so nothing is assumed.
    pub(crate) fn obstacle(&self, snapshot: &Snapshot) -> Result<Option<String>> {
        let Ok(proposal) = self.proposal() else {
            return Ok(Some("it was written by a newer holo".to_owned()));
        };
        let obstacle = match (&proposal.change, self.root()) {
            _ if !self.is_well_formed(proposal) => Some("it is malformed".to_owned()),
            (Change::Remember(claim), _) => {
                match precedent_for(snapshot, &claim.text, claim.scope.as_ref())? {
                    Precedent::Live(live) if self.event.private || !live.private => {
                        Some(format!("it is already remembered, as {:.8}", live.id))
                    }
                    Precedent::Disowned(by) if by.order() > self.event.order() => {
                        Some(format!("that text was given up since, by {:.8}", by.id))
                    }
                    _ => None,
                }
            }
            (Change::Reopen(handoff), _) => {
                let mut unlisted = shared_contradictions(snapshot)?;
                unlisted.retain(|id| !handoff.contradictions.contains(id));
                unlisted.first().map(|id| format!("contradiction {id:.8} was recorded since"))
            }
            (Change::Accept | Change::Erase(_), _) => None,
            (_, root) => {
                let is_current = basis_of(snapshot, proposal, root)? == self.event.refs.about
                    && self.fits_its_claim(snapshot, proposal)?;
                (!is_current).then(|| "the claim has changed since".to_owned())
            }
        };
        if obstacle.is_some() {
            return Ok(obstacle);
        }
        for &on in &proposal.depends {
            if !snapshot.contains(on)? {
                return Ok(Some(format!("it depends on {on:.8}, which is not here")));
            }
        }
        match refuse_cycle(snapshot, self.history.root(), &proposal.depends) {
            Err(error @ Error::Store(_)) => Err(error),
            outcome => Ok(outcome.err().map(|error| error.to_string())),
        }
    }

    /// The action and target of a permit for it that also covers `evidence`.
    pub(crate) fn terms(&self, evidence: &[&Event]) -> Result<(Action, Digest)> {
        let change = &self.proposal()?.change;
        let judged = evidence.first().map(|first| self.judge(first)).transpose()?;
        Ok(match judged.map(Judgement::verified) {
            Some(Ok(verified)) => (
                Action::VerifiedCorrection,
                correction::bind(&verified, &self.refs(evidence).about),
            ),
            _ => (action_of(change), permit_target(&self.refs(evidence).about)),
        })
    }

    /// The step from the claim as it was proposed against to the claim as proposed.
    pub(crate) fn transition(&self) -> Result<Transition> {
        if !matches!(self.proposal()?.change, Change::Correct(_)) {
            return Err(Error::WrongKind { id: self.id(), expected: "a proposed correction" });
        }
        Ok(Transition::new(self.resting_on(&self.event.refs.about), &self.replacement())?)
    }

    /// Its claim, when the entries in force there are `basis`.
    pub(crate) fn resting_on(&self, basis: &[EntryId]) -> Baseline {
        Baseline([(self.history.root(), Digest::tagged("holo/basis", &joined(basis)))].into())
    }

    /// Its claim, once it is applied.
    pub(crate) fn replacement(&self) -> Baseline {
        Baseline([(self.history.root(), self.id().0)].into())
    }

    /// What a recorded verification says of it. The claim owns one condition, under its own root.
    pub(crate) fn judge(&self, verification: &Event) -> Result<Judgement> {
        let owners = [(self.history.root(), [self.history.root()].into())].into();
        Ok(correction::verify(&self.transition()?, &owners, runs_of(verification)?)?)
    }

    /// Whether it has only the parts that its kind of change can have.
    fn is_well_formed(&self, proposal: &Proposal) -> bool {
        let Proposal { also, change, depends, targets, verified, .. } = proposal;
        let fits = match change {
            Change::Remember(_) => targets.is_empty(),
            Change::Erase(_) => targets.is_empty() && depends.is_empty(),
            Change::Reopen(_) => *targets == self.event.refs.roots && depends.is_empty(),
            Change::Confirm(_) => targets.len() == 1,
            Change::Accept | Change::Correct(_) | Change::Retract(_) => !targets.is_empty(),
        };
        fits && self.event.refs.roots.len() == usize::from(!matches!(change, Change::Remember(_)))
            && (also.is_empty() || matches!(change, Change::Correct(_) | Change::Retract(_)))
            && (!verified || matches!(change, Change::Correct(_)))
    }

    /// Whether it names the live versions of a claim that stands, and their live opponents.
    fn fits_its_claim(&self, snapshot: &Snapshot, proposal: &Proposal) -> Result<bool> {
        let Some(claim) = Claim::fold(self.history.clone()) else { return Ok(false) };
        for &version in &proposal.also {
            let Some(event) = snapshot.event(version)? else { return Ok(false) };
            let is_live = Claim::fold(history_of(snapshot, &event)?)
                .is_some_and(|other| other.stands() && other.is_live(version));
            if !is_live || claim.contradictions().all(|(_, other)| other != version) {
                return Ok(false);
            }
        }
        let covers_all = matches!(proposal.change, Change::Confirm(_))
            || claim.live().all(|version| proposal.targets.contains(&version.id));
        Ok(claim.stands()
            && !matches!(claim.doubt(), Some(Doubt::Newer(_)))
            && covers_all
            && proposal.targets.iter().all(|&version| claim.is_live(version)))
    }
}

/// What retracts a claim that contradicted `change`. What is said of a private note stays with it.
pub(crate) fn retraction_beside(change: &Record, is_private: bool) -> Record {
    let reason = change.reason().filter(|_| !is_private);
    Record::Retraction(Retraction::new(reason.unwrap_or("a contradiction was settled")))
}

/// The entries that a change to `root` is drawn up against. Once they differ, it is outdated.
pub(crate) fn basis_of(
    snapshot: &Snapshot,
    proposal: &Proposal,
    root: Option<EntryId>,
) -> Result<Vec<EntryId>> {
    if !matches!(proposal.change, Change::Confirm(_) | Change::Correct(_) | Change::Retract(_)) {
        return Ok(proposal.targets.clone());
    }
    let claim = snapshot.histories(root)?.pop().and_then(Claim::fold);
    let own = claim.iter().flat_map(|claim| claim.live().chain(claim.in_force()));
    let mut ids: Vec<_> = own.map(|event| event.id).chain(proposal.also.iter().copied()).collect();
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

/// The target of a permit for the proposal and the verifications in `records`. Entry ids are
/// salted, so after an erasure it confirms no guess at the text.
pub(crate) fn permit_target(records: &[EntryId]) -> Digest {
    // target = SHA-256("holo/proposal", 0x00, each record's id)
    Digest::tagged("holo/proposal", &joined(records))
}

pub(crate) fn runs_of(event: &Event) -> Result<&Verification> {
    let Some(Record::Verification(verification)) = event.record() else {
        return Err(Error::WrongKind { id: event.id, expected: "a verification that can be read" });
    };
    Ok(verification)
}

/// Whether a decision applied its proposal. A permit shows that also once the body is erased.
fn applies(decision: &Event) -> bool {
    decision.refs.permit.is_some()
        || matches!(decision.record(), Some(Record::Decision(Decision::Applied { .. })))
}

fn joined(ids: &[EntryId]) -> Vec<u8> {
    ids.iter().flat_map(|id| *id.0.as_bytes()).collect()
}
