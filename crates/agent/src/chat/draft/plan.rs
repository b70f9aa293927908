//! Turns the changes of a draft into writes, once each is found to be about what its author saw.

use std::collections::HashSet;

use holo_ledger::proposal::{Backing, Intent};
use holo_ledger::review::{Answer, Choice, Group, GroupCause, Queue};
use holo_ledger::{Correct, Grounds, HandoffRef, Ledger, Remember, Request, Status};

use super::applied::Applied;
use super::change::Change;
use super::error::DraftError;

/// A write to the ledger. Each checks again, under the lock, that no other version has slipped in.
pub(super) enum Write {
    Remember(Remember),
    Correct { id: String, correction: Correct },
    Confirm { id: String, grounds: Grounds },
    Retract { id: String, reason: String },
    Settle { group: Box<Group>, answer: Answer },
    Answer { id: String, text: String },
    Approve { id: String },
    Reject { id: String, reason: String },
    Close { id: String },
}

/// Holds changes against the ledger as it was before any of them.
struct Planner<'l> {
    ledger: &'l Ledger,
    queue: Option<Queue>,
}

/// The write for each of `changes`, or why there is none.
pub(super) fn plan(changes: Vec<Change>, ledger: &Ledger) -> Vec<Result<Write, DraftError>> {
    let mut planner = Planner { ledger, queue: None };
    let mut writes: Vec<_> = changes.into_iter().map(|change| planner.write(change)).collect();
    let groups = writes.iter_mut().filter_map(|write| match write {
        Ok(Write::Settle { group, .. }) if group.cause != GroupCause::Conflict => {
            Some(&mut **group)
        }
        _ => None,
    });
    except_singles(groups.collect());
    writes
}

impl Planner<'_> {
    fn write(&mut self, change: Change) -> Result<Write, DraftError> {
        Ok(match change {
            Change::Note { text, scope, cite, private } => {
                let mut note = Remember::new(text);
                (note.scope, note.grounds, note.private) = (scope, citing(cite), private);
                Write::Remember(note)
            }
            Change::Correction { target, text, reason, wrong, cite } => {
                let (lineage, id) = (target.unchanged_in(self.ledger)?, target.id());
                let restates = lineage.claim.text.as_ref() == Some(&text);
                if restates && !wrong && lineage.claim.status != Status::Conflicted {
                    return Ok(Write::Confirm { id, grounds: citing(cite) });
                }
                let mut correction = Correct::new(text, reason);
                (correction.wrong, correction.grounds) = (wrong, citing(cite));
                correction.also = target.rivals_in(&lineage);
                Write::Correct { id, correction }
            }
            Change::Confirmation { target } => {
                target.unchanged_in(self.ledger)?;
                Write::Confirm { id: target.id(), grounds: Grounds::default() }
            }
            Change::Retraction { target, reason } => {
                target.unchanged_in(self.ledger)?;
                Write::Retract { id: target.id(), reason }
            }
            Change::Settlement { key, option, text, reason, cite } => {
                let group = self.queue()?.find(&key)?;
                let mut answer = Answer::new(group.choose(&option)?);
                (answer.text, answer.reason, answer.grounds) = (text, reason, citing(cite));
                if restates(&group, &answer) {
                    (answer.choice, answer.text) = (Choice::Confirm, None);
                }
                Write::Settle { group: group.into(), answer }
            }
            Change::Answer { question, text } => Write::Answer { id: question.to_string(), text },
            Change::Approval { proposal } => Write::Approve { id: proposal.to_string() },
            Change::Rejection { proposal, reason } => {
                Write::Reject { id: proposal.to_string(), reason }
            }
            Change::Closing { handoff } => Write::Close { id: handoff.to_string() },
        })
    }

    fn queue(&mut self) -> Result<&Queue, DraftError> {
        let queue = self.queue.take().map_or_else(|| self.ledger.review(None), Ok)?;
        Ok(self.queue.insert(queue))
    }
}

impl Write {
    pub(super) fn apply(self, ledger: &Ledger) -> Result<Applied, DraftError> {
        Ok(match self {
            Self::Remember(note) => Applied::Note(ledger.remember(&note)?),
            Self::Correct { id, correction } => Applied::Claim(ledger.correct(&id, &correction)?),
            Self::Confirm { id, grounds } => {
                Applied::Claim(ledger.confirm(&[id], &grounds)?.remove(0))
            }
            Self::Retract { id, reason } => Applied::Claim(ledger.retract(&id, &reason, &[])?),
            Self::Settle { group, answer } => {
                Applied::Settlement(ledger.backed(Backing::default()).settle(&group, &answer)?)
            }
            Self::Answer { id, text } => Applied::Answer(ledger.answer(&id, &text)?),
            Self::Approve { id } => Applied::Approval(ledger.apply_proposal(&id)?.into()),
            Self::Reject { id, reason } => {
                Applied::Rejection(ledger.proposals().reject(&id, &reason)?.into())
            }
            Self::Close { id } => {
                Applied::Closing(ledger.close_handoff(HandoffRef::Id(&id))?.into())
            }
        })
    }

    /// The warnings that a write to a claim would give now, or its refusal.
    pub(super) fn rehearse(&self, ledger: &Ledger) -> Result<Vec<String>, DraftError> {
        Ok(match self {
            Self::Remember(note) => ledger.vet(Intent::Remember(note))?,
            Self::Correct { id, correction } => ledger.vet(Intent::Correct(id, correction))?,
            Self::Confirm { id, grounds } => ledger.vet(Intent::Confirm(id, grounds))?,
            Self::Retract { id, reason } => ledger.vet(Intent::Retract(id, reason))?,
            Self::Settle { group, answer } => ledger.rehearse(group, answer)?,
            Self::Answer { .. }
            | Self::Approve { .. }
            | Self::Reject { .. }
            | Self::Close { .. } => Vec::new(),
        })
    }
}

/// A draft has no flag with which to get past evidence that is gone or an expiry that has lapsed,
/// so it settles those, with a warning.
fn citing(cite: Vec<String>) -> Grounds {
    let mut grounds = Grounds::default();
    grounds.cite = cite.into_iter().map(Request::Cite).collect();
    grounds.settles = true;
    grounds
}

/// Whether `answer` corrects one claim to the text that it has.
fn restates(group: &Group, answer: &Answer) -> bool {
    answer.choice == Choice::Correct
        && group.cause != GroupCause::Conflict
        && matches!(&group.claims[..], [only] if only.claim.text == answer.text)
}

/// Takes each claim that has an answer of its own out of the larger group that it is in.
fn except_singles(groups: Vec<&mut Group>) {
    let singles = groups.iter().filter(|group| group.claims.len() == 1);
    let singles: HashSet<_> = singles.map(|group| group.claims[0].claim.id).collect();
    for group in groups {
        if group.claims.len() > 1 {
            group.claims.retain(|item| !singles.contains(&item.claim.id));
        }
        group.dependents.retain(|item| !singles.contains(&item.claim.id));
    }
}
