//! Checks that a signed permit covers one attempted action, which is the only way to get an
//! [`Authorization`].

use holo_chain::Strand;
use holo_identity::Digest;
use jiff::Timestamp;

use crate::{Action, Given, PublicKey, Refusal, Statement};

/// A statement that a trusted key signed. It may still be for another action, expired or used up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Genuine {
    pub(crate) id: Digest,
    pub(crate) signer: PublicKey,
    pub(crate) statement: Statement,
}

/// What is about to be done, and the facts that bear on it, as the redeemer found them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    /// The action.
    pub action: Action,
    /// Its target.
    pub target: Digest,
    /// The copy that would redeem the permit.
    pub redeemer: Strand,
    /// The present time.
    pub now: Timestamp,
    /// Whether the permit was revoked.
    pub revoked: bool,
    /// How many times it was used before.
    pub used: u32,
    /// Those of its given claims that hold now, each with the evidence it has now.
    pub holding: Vec<Given>,
    /// Whether the head it names is still current. Ignored if it names none.
    pub head_is_current: bool,
}

/// Proof that a permit covered an attempt. It cannot be made, copied or deserialized elsewhere.
#[derive(Debug)]
#[must_use]
pub struct Authorization(Genuine);

impl Genuine {
    /// The permit's identity.
    pub fn id(&self) -> Digest {
        self.id
    }

    /// The key that signed it.
    pub fn signer(&self) -> &PublicKey {
        &self.signer
    }

    /// What was signed.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Checks every term against `attempt`, and names the first that fails.
    pub fn authorize(self, attempt: &Attempt) -> Result<Authorization, Refusal> {
        let terms = &self.statement;
        let failed = terms.given.iter().find(|given| !attempt.holding.contains(given));
        Err(if terms.action != attempt.action {
            Refusal::WrongAction { allowed: terms.action, attempted: attempt.action }
        } else if terms.redeemer != attempt.redeemer {
            Refusal::WrongStore { allowed: terms.redeemer, attempted: attempt.redeemer }
        } else if terms.target != attempt.target {
            Refusal::WrongTarget { allowed: terms.target, attempted: attempt.target }
        } else if attempt.revoked {
            Refusal::Revoked
        } else if attempt.used >= terms.uses.get() {
            Refusal::Used
        } else if attempt.now < terms.not_before {
            Refusal::TooEarly(terms.not_before)
        } else if attempt.now > terms.expires {
            Refusal::Expired(terms.expires)
        } else if let Some(given) = failed {
            Refusal::GivenFails(given.version)
        } else if terms.head.is_some() && !attempt.head_is_current {
            Refusal::HeadMoved
        } else {
            return Ok(Authorization(self));
        })
    }
}

impl Authorization {
    /// The permit's identity, for `refs.permit`.
    pub fn permit(&self) -> Digest {
        self.0.id
    }

    /// What is allowed.
    pub fn action(&self) -> Action {
        self.0.statement.action
    }

    /// The digest of what the action is allowed on.
    pub fn target(&self) -> Digest {
        self.0.statement.target
    }

    /// The key that allowed it.
    pub fn signer(&self) -> &PublicKey {
        &self.0.signer
    }

    /// All that was signed.
    pub fn statement(&self) -> &Statement {
        &self.0.statement
    }
}
