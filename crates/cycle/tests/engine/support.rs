//! A scripted cycle, and a world that signs permits.
#![allow(clippy::unwrap_used, reason = "test support")]

use ed25519_dalek::{Signer, SigningKey};
use holo_chain::{EntryId, Strand};
use holo_cycle::{
    Accept, Call, Code, Cycle, Effect, Engine, Fit, Halt, Integrate, Memory, Offer, Phase, Publish,
    Run, Stop, World,
};
use holo_identity::{Digest, Hex, to_canonical};
use holo_permits::{Action, Attempt, Authorization, Permit, PublicKey, Statement, dsse};

pub(crate) const PHASES: [Phase; 6] =
    [Phase::Fit, Phase::Offer, Phase::Accept, Phase::Run, Phase::Publish, Phase::Integrate];

/// Writes in each phase that can, and then fails in the one it is told to.
#[derive(Default)]
pub(crate) struct Script {
    pub(crate) refuse: Option<Phase>,
    pub(crate) halt: Option<Phase>,
    pub(crate) panic: Option<Phase>,
    pub(crate) seen: Vec<Phase>,
}

impl Script {
    pub(crate) fn halting(phase: Phase) -> Self {
        Self { halt: Some(phase), ..Self::default() }
    }

    fn early(&mut self, phase: Phase) -> Result<(), Stop> {
        self.step(phase)?;
        if self.refuse == Some(phase) {
            Err(Code::NothingToDo.because("no").into())
        } else {
            Ok(())
        }
    }

    fn step(&mut self, phase: Phase) -> Result<(), Halt> {
        self.seen.push(phase);
        assert!(self.panic != Some(phase), "scripted");
        if self.halt == Some(phase) { Err(Halt::new("scripted")) } else { Ok(()) }
    }
}

impl Cycle for Script {
    type Output = u64;

    fn kind(&self) -> &'static str {
        "script"
    }

    fn fit(&mut self, _: &Fit) -> Result<(), Stop> {
        self.early(Phase::Fit)
    }

    fn offer(&mut self, _: &mut Offer) -> Result<(), Stop> {
        self.early(Phase::Offer)
    }

    fn accept(&mut self, _: &mut Accept) -> Result<(), Stop> {
        self.early(Phase::Accept)
    }

    fn run(&mut self, lease: &mut Run) -> Result<u64, Halt> {
        self.step(Phase::Run).map(|()| lease.cycle().0)
    }

    fn publish(&mut self, lease: &mut Publish, output: &u64) -> Result<(), Halt> {
        lease.share("p", output)?;
        lease.say(output)?;
        self.step(Phase::Publish)
    }

    fn integrate(&mut self, lease: &mut Integrate, output: &u64) -> Result<(), Halt> {
        lease.keep("r", output)?;
        self.step(Phase::Integrate)
    }
}

/// Permits whatever is asked, or else only `target`, and notes what it is told to do.
#[derive(Default)]
pub(crate) struct Owner {
    pub(crate) target: Option<Digest>,
    pub(crate) acts: Vec<Call>,
}

impl World for Owner {
    fn redeem(&mut self, action: Action, target: Digest) -> Result<Authorization, Stop> {
        let (target, redeemer) = (self.target.unwrap_or(target), Strand::from_bytes([1; 8]));
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        let statement = to_canonical(&Statement {
            action,
            expires: now,
            given: Vec::new(),
            head: None,
            nonce: Hex([0; 16]),
            not_before: now,
            redeemer,
            summary: None,
            target,
            uses: 1.try_into()?,
        })?;
        let secret = SigningKey::from_bytes(&[7; 32]);
        let key = PublicKey::new(secret.verifying_key().to_bytes(), "")?;
        let signature = secret.sign(&dsse::pre_authentication(Statement::TYPE, &statement));
        let envelope = dsse::wrap(Statement::TYPE, &statement, &key, &signature.to_bytes());
        let genuine = Permit::try_from(envelope)?.verify(&[key].into_iter().collect())?;
        let (revoked, used, holding, head_is_current) = (false, 0, Vec::new(), true);
        let attempt =
            Attempt { action, target, redeemer, now, revoked, used, holding, head_is_current };
        Ok(genuine.authorize(&attempt)?)
    }

    fn act(&mut self, call: &Call, key: Digest) -> Result<Effect, Halt> {
        self.acts.push(call.clone());
        Ok(Effect { entry: Some(EntryId(key)), reply: "private answer".into() })
    }
}

/// The totals, as (flux, coh).
pub(crate) fn owed(engine: &Engine<Memory>) -> (u64, u64) {
    let debts = engine.view().debts().unwrap();
    (debts.flux, debts.coh)
}
