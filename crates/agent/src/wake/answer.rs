//! Carrying out a person's answer, as a cycle of its own.

use holo_chain::EntryId;
use holo_codes::ErrorClass;
use holo_cycle::{Adoption, Arbitration, Call, Cycle, Halt, Publish, Run};
use holo_identity::Digest;
use holo_ledger::authority::Permit;
use holo_ledger::proposal::Intent;
use holo_ledger::{ClaimView, Concern, Correct, Grounds, Written};
use serde::Serialize;

use super::doors::Doors;
use super::draft;
use super::error::Error;
use super::inbox::{Choice, Question};
use super::questions::{Asked, QUESTIONS, Questions};
use super::waker::Waker;

/// What a person says to a question.
#[derive(Debug, Clone, Default)]
pub struct Answer {
    /// An option's name or number, or `recommended`. `keep` keeps the side that was named.
    pub option: String,
    /// The wording, for `correct`.
    pub text: Option<String>,
    /// Why, if there is more to say than that it was stale or conflicted.
    pub reason: Option<String>,
    /// New evidence for `confirm` or `correct`.
    pub grounds: Grounds,
    /// For a change that a guard covers.
    pub permit: Option<Permit>,
}

/// The reply to [`Waker::answer`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Answered {
    /// The name of the option that was applied.
    pub answer: String,
    /// The claim, as it now stands.
    #[serde(flatten)]
    pub claim: ClaimView,
}

/// Makes a change that has no door.
struct Revise<F> {
    write: F,
    refusal: Option<holo_ledger::Error>,
}

struct Dismiss(Digest, Asked);

impl Waker<'_> {
    /// Applies `answer` to the claim that the entry `id` belongs to, raised or not.
    pub fn answer(&mut self, id: &str, answer: Answer) -> Result<Answered, Error> {
        let (ledger, named, survey) =
            (self.ledger, self.ledger.claim(id)?, self.ledger.take_stock()?);
        let is_about =
            |concern: &&Concern| concern.sides.iter().any(|side| side.claim.claim == named.claim);
        let concern = survey.concerns.iter().find(is_about).ok_or(Error::Resolved)?;
        // The id of a version that has been replaced since belongs to a question that is over.
        let side = side_named(concern, id).ok_or(Error::Resolved)?;
        let question = Question::new(ledger, concern, &self.questions()?)?;
        let choice = choose(&question, side, &answer.option)?;
        let Answer { text, reason, grounds, permit, .. } = answer;
        let Grounds { cite, depends, expires, exact, .. } = &grounds;
        let has_grounds = !cite.is_empty() || !depends.is_empty() || expires.is_some() || *exact;
        if choice != Choice::Correct
            && (text.is_some() || (has_grounds && choice != Choice::Confirm))
        {
            return Err(Error::Unused);
        }
        let reason = reason.unwrap_or_else(|| default_reason(concern));
        let (id, mut subject) = (question.id.to_string(), question.id);
        let backed = Doors::new(ledger, permit.clone()).backed();
        match &choice {
            Choice::Adopt { proposal, .. } => {
                let draft = draft::correction(concern.claim(), &mut ledger.workspace().unshared());
                let proposal = match (*proposal, draft) {
                    (Some(filed), _) => filed,
                    (None, Some(draft)) => {
                        ledger.propose(Intent::Correct(&id, &draft))?.proposal.id
                    }
                    (None, None) => return Err(Error::NoText),
                };
                self.call(&Call::Adoption(Adoption { proposal: proposal.to_string() }), permit)?;
            }
            Choice::Keep { version } => {
                subject = *version;
                self.call(
                    &Call::Arbitration(Arbitration { keep: version.to_string(), reason }),
                    permit,
                )?;
            }
            Choice::Confirm => self.revise(|| Ok(backed.confirm(&[&id], &grounds)?.remove(0)))?,
            Choice::Retract => self.revise(|| backed.retract(&id, &reason, &[]))?,
            Choice::Correct => {
                let mut correction = Correct::new(text.ok_or(Error::NoText)?, reason);
                correction.grounds = grounds;
                self.revise(|| backed.correct(&id, &correction))?;
            }
            Choice::Dismiss => {
                let asked = Asked { dismissed: true, resolved: None, time: survey.time };
                self.engine.run(&mut Dismiss(concern.key, asked))?.result?;
            }
        }
        Ok(Answered { answer: choice.name(), claim: ledger.claim(&subject.to_string())? })
    }

    fn revise(
        &mut self,
        write: impl Fn() -> Result<Written, holo_ledger::Error>,
    ) -> Result<(), Error> {
        let mut revise = Revise { write, refusal: None };
        self.engine.run(&mut revise)?.result?;
        revise.refusal.map_or(Ok(()), |refusal| Err(refusal.into()))
    }
}

impl<F: Fn() -> Result<Written, holo_ledger::Error>> Cycle for Revise<F> {
    type Output = Option<EntryId>;

    fn kind(&self) -> &'static str {
        "answer"
    }

    fn run(&mut self, _: &mut Run) -> Result<Option<EntryId>, Halt> {
        match (self.write)() {
            Ok(written) => Ok(Some(written.claim.id)),
            Err(error) if error.class() == ErrorClass::Environment => Err(error.into()),
            Err(error) => {
                Ok(self.refusal.insert(error).proposals().first().map(|proposal| proposal.id))
            }
        }
    }
}

impl Cycle for Dismiss {
    type Output = Digest;

    fn kind(&self) -> &'static str {
        "dismiss"
    }

    fn run(&mut self, _: &mut Run) -> Result<Digest, Halt> {
        Ok(self.0)
    }

    fn publish(&mut self, lease: &mut Publish, key: &Digest) -> Result<(), Halt> {
        let mut questions: Questions = lease.shared(QUESTIONS)?.unwrap_or_default();
        questions.0.insert(*key, self.1);
        lease.share(QUESTIONS, &questions)
    }
}

fn side_named(concern: &Concern, prefix: &str) -> Option<EntryId> {
    let prefix = prefix.trim().to_ascii_lowercase();
    concern.sides.iter().map(|side| side.claim.id).find(|id| id.to_string().starts_with(&prefix))
}

fn choose(question: &Question, side: EntryId, given: &str) -> Result<Choice, Error> {
    let given = given.trim().to_ascii_lowercase();
    let name = if given == "recommended" { &question.recommended } else { &given };
    let mut numbered = (1_usize..).zip(&question.options);
    let offered =
        numbered.find(|(number, option)| option.name == *name || number.to_string() == *name);
    let is_conflict =
        question.options.iter().any(|option| matches!(option.choice, Choice::Keep { .. }));
    match (offered, name.as_str()) {
        (Some((_, offered)), _) => Ok(offered.choice.clone()),
        (None, "keep") if is_conflict => Ok(Choice::Keep { version: side }),
        // Neither is always shown, but with a text or new evidence both are always open.
        (None, "correct") if !is_conflict => Ok(Choice::Correct),
        (None, "confirm" | "yes") if !is_conflict => Ok(Choice::Confirm),
        (None, _) => {
            let mut offered: Vec<_> =
                question.options.iter().map(|option| option.name.clone()).collect();
            for open in [Choice::Correct.name(), Choice::Confirm.name()] {
                offered.extend((!is_conflict && !offered.contains(&open)).then_some(open));
            }
            Err(Error::NoSuchOption { given, offered })
        }
    }
}

/// It quotes nothing: what is said of another claim would outlive that claim's erasure.
fn default_reason(concern: &Concern) -> String {
    if concern.is_conflict() { "settled from the inbox" } else { "it had gone stale" }.to_owned()
}
