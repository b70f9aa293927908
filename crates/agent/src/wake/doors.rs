//! Carrying out the engine's built-in calls, its doors, on the ledger. Guards apply as to any write.

use holo_codes::ErrorClass;
use holo_cycle::{Adoption, Arbitration, Call, Code, Effect, Halt, Stop, World};
use holo_identity::Digest;
use holo_ledger::authority::{Action, Authorization, Permit};
use holo_ledger::proposal::{Backed, Backing, ProposalError, Stage};
use holo_ledger::{Error, Ledger, Status};
use holo_text::credential;
use serde_json::json;

/// The [`World`] in which arbitration settles a conflict, and adoption applies a proposal.
pub struct Doors<'l> {
    ledger: &'l Ledger,
    permit: Option<Permit>,
    refusal: Option<Error>,
}

impl<'l> Doors<'l> {
    /// Doors on `ledger`, with the permit that the caller has for its call, if any.
    pub fn new(ledger: &'l Ledger, permit: Option<Permit>) -> Self {
        Self { ledger, permit, refusal: None }
    }

    /// Why the ledger said no to the last call, if it did.
    pub fn take_refusal(&mut self) -> Option<Error> {
        self.refusal.take()
    }

    pub(super) fn backed(&self) -> Backed<'l> {
        let mut backing = Backing::default();
        backing.permit.clone_from(&self.permit);
        self.ledger.backed(backing)
    }

    fn examine(&self, call: &Call) -> Result<(), Error> {
        match call {
            Call::Arbitration(Arbitration { keep, .. }) => match self.ledger.claim(keep)? {
                claim if claim.status == Status::Conflicted => Ok(()),
                claim => Err(Error::WrongKind { id: claim.id, expected: "one side of a conflict" }),
            },
            Call::Adoption(Adoption { proposal }) => match self.ledger.proposals().get(proposal)? {
                view if view.status == Stage::Open => Ok(()),
                view => {
                    let (id, stage, why) = (view.id, view.status, view.why);
                    Err(ProposalError::NotOpen { id, stage, why }.into())
                }
            },
            Call::ReasoningMutation { name, text: Some(text) }
            | Call::BodySchemaCompletion { name, text } => {
                if name.trim().is_empty() || text.trim().is_empty() {
                    return Err(Error::Empty("name or the text"));
                }
                let found = credential::find(name).or_else(|| credential::find(text));
                found.map_or(Ok(()), |kind| Err(Error::Credential { place: "text".into(), kind }))
            }
            _ => Ok(()),
        }
    }

    /// Only a failure of the environment halts a cycle, and so leaves a debt.
    fn refuse(&mut self, code: Code, error: Error) -> Stop {
        if error.class() == ErrorClass::Environment {
            return error.into();
        }
        let code = if matches!(error, Error::UnknownId(_)) { Code::NotFound } else { code };
        code.because(self.refusal.insert(error).to_string()).into()
    }
}

impl World for Doors<'_> {
    fn admit(&mut self, call: &Call) -> Result<(), Stop> {
        self.refusal = None;
        self.examine(call).map_err(|error| self.refuse(Code::NotApplicable, error))
    }

    fn redeem(&mut self, action: Action, target: Digest) -> Result<Authorization, Stop> {
        let lacking =
            || Code::NoPermit.because(format!("this needs a permit to {action} {target}"));
        let redeemed =
            self.ledger.redeem(self.permit.as_ref().ok_or_else(lacking)?, action, target);
        redeemed
            .map(|redeemed| redeemed.authorization)
            .map_err(|error| self.refuse(Code::NoPermit, error))
    }

    fn act(&mut self, call: &Call, _: Digest) -> Result<Effect, Halt> {
        let claim = match call {
            Call::Arbitration(Arbitration { keep, reason }) => {
                self.backed().arbitrate(keep, reason).map(|written| Some(written.claim))
            }
            Call::Adoption(Adoption { proposal }) => {
                self.backed().apply_proposal(proposal).map(|applied| applied.result)
            }
            _ => return Err(Halt::new(format!("the ledger has no {}", call.name()))),
        };
        match claim {
            Ok(claim) => {
                Ok(Effect { entry: claim.as_ref().map(|claim| claim.id), reply: json!(claim) })
            }
            Err(error) if error.class() == ErrorClass::Environment => Err(error.into()),
            // Guards are judged under the ledger's lock, so their no comes only now. It is an
            // answer, and leaves nothing unfinished.
            Err(error) => {
                let entry = error.proposals().first().map(|proposal| proposal.id);
                let reply = json!({"error": {"code": error.code(), "message": error.to_string()}});
                self.refusal = Some(error);
                Ok(Effect { entry, reply })
            }
        }
    }
}
