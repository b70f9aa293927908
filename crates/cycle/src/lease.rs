//! Leases: what each phase may do. A lease borrows the engine, so it ends with its phase.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use holo_identity::{Digest, to_canonical};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bookkeeping::key;
use crate::kernel::{Kernel, ROOT};
use crate::view::decode;
use crate::{
    Child, Code, Cycle, CycleId, Debt, DebtState, Error, Halt, MAX_BYTES, Note, Outcome, Policy,
    Refusal,
};

/// Limits the size of a phase's event on the chain.
const MAX_NOTES: usize = 256;

/// Children run on their parent's stack, so depth is capped whatever the fuel.
const MAX_NESTING: usize = 32;

/// The phases as types, for [`Lease`].
pub mod phase {
    macro_rules! phases {
        ($($name:ident),*) => {$(
            #[doc = concat!("Marks a lease for ", stringify!($name), ".")]
            #[derive(Debug)]
            pub enum $name {}
        )*};
    }

    phases!(Fit, Offer, Accept, Run, Publish, Integrate);

    /// The phases that may write on the chain.
    pub trait Emits {}
    impl Emits for Offer {}
    impl Emits for Accept {}
}

/// May read.
pub type Fit<'p> = Lease<'p, phase::Fit>;
/// May read and [`emit`](Lease::emit).
pub type Offer<'p> = Lease<'p, phase::Offer>;
/// May read and [`emit`](Lease::emit).
pub type Accept<'p> = Lease<'p, phase::Accept>;
/// May read and [`spawn`](Lease::spawn).
pub type Run<'p> = Lease<'p, phase::Run>;
/// May read, [`share`](Lease::share), [`send`](Lease::send) and [`say`](Lease::say).
pub type Publish<'p> = Lease<'p, phase::Publish>;
/// May read, [`keep`](Lease::keep) and [`fold`](Lease::fold).
pub type Integrate<'p> = Lease<'p, phase::Integrate>;

/// What one phase of one cycle may do. Its writes take effect only if the phase succeeds.
pub struct Lease<'p, P> {
    pub(crate) kernel: &'p mut Kernel,
    pub(crate) effects: PhaseEffects,
    debt: &'p Debt,
    phase: PhantomData<P>,
}

#[derive(Default)]
pub(crate) struct PhaseEffects {
    pub(crate) writes: BTreeMap<String, Option<Value>>,
    pub(crate) notes: Vec<Note>,
    pub(crate) folded: Vec<Debt>,
    pub(crate) sent: u32,
}

impl<'p, P> Lease<'p, P> {
    pub(crate) fn new(kernel: &'p mut Kernel, debt: &'p Debt) -> Self {
        Self { kernel, debt, effects: PhaseEffects::default(), phase: PhantomData }
    }

    /// This cycle's number.
    pub fn cycle(&self) -> CycleId {
        self.debt.cycle
    }

    /// The latest cycle that had been folded back when this one began.
    pub fn read_back(&self) -> Option<CycleId> {
        self.debt.read_back
    }

    /// What this holon kept at `key`. No other holon can read it.
    pub fn own<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::own(&self.debt.holon, key))
    }

    /// What any holon shared at `key`.
    pub fn shared<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::shared(key))
    }

    /// The output of the cycle of this kind that was last folded back.
    pub fn last<T: DeserializeOwned>(&self, kind: &str) -> Result<Option<T>, Error> {
        self.get(&key::last(kind))
    }

    /// What is left of the standing policy for this tree of cycles.
    pub fn allowance(&self) -> Option<&Policy> {
        self.kernel.allowance.0.as_ref()
    }

    /// A keyed digest of `value`, which can go on the chain without letting anyone guess the value.
    pub fn digest(&self, value: &impl Serialize) -> Result<Digest, Halt> {
        Ok(self.kernel.keyed_digest(&to_canonical(value)?))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        let value = self.effects.writes.get(key).cloned();
        let value = value.unwrap_or_else(|| self.kernel.store.get(key));
        value.map(|value| decode(key, value)).transpose()
    }

    /// Writes a value, refusing one that is too large or too deep to be read back.
    pub(crate) fn put(&mut self, key: String, value: &impl Serialize) -> Result<(), Halt> {
        let value = serde_json::to_value(value)?;
        if is_deeper_than(&value, holo_identity::MAX_DEPTH) || value.to_string().len() > MAX_BYTES {
            return Err(Halt::new(format!("the value for {key} exceeds 1 MiB or 64 levels")));
        }
        self.effects.writes.insert(key, Some(value));
        Ok(())
    }

    pub(crate) fn remove(&mut self, key: String) {
        self.effects.writes.insert(key, None);
    }
}

impl<P: phase::Emits> Lease<'_, P> {
    /// Puts a labelled id or [`digest`](Self::digest) on the chain.
    pub fn emit(&mut self, label: &'static str, about: Digest) -> Result<(), Refusal> {
        if self.effects.notes.len() == MAX_NOTES {
            return Err(Code::TooLarge.because(format!("a phase emits at most {MAX_NOTES} notes")));
        }
        self.effects.notes.push(Note { about, label: label.into() });
        Ok(())
    }
}

impl Run<'_> {
    /// Runs `child` as a whole cycle with leases of its own, if policy and fuel allow.
    pub fn spawn<C: Cycle>(&mut self, mut child: C) -> Result<Child<C::Output>, Refusal> {
        if self.debt.holon.split('/').count() > MAX_NESTING {
            return Err(Code::NoFuel.because(format!("cycles nest at most {MAX_NESTING} deep")));
        }
        self.kernel.allowance.spend_on_child(child.kind())?;
        // If the store failed, the parent's next commit fails too and reports it.
        let Ok((receipt, result)) = self.kernel.run(&mut child, Some(self.debt)) else {
            return Ok(Child::Halted);
        };
        let (cycle, outcome) = (receipt.cycle, receipt.outcome);
        self.kernel.descendants.push((receipt, result.err()));
        // Read the output back from the store, so that the parent sees only what was published.
        Ok(match (outcome, self.get(&key::result(cycle))) {
            (Outcome::Completed, Ok(Some(output))) => Child::Published(cycle, output),
            (Outcome::Refused { .. }, _) => Child::Refused,
            _ => Child::Halted,
        })
    }
}

impl Publish<'_> {
    /// Stores `value` where every holon of this engine can read it.
    pub fn share(&mut self, key: &str, value: &impl Serialize) -> Result<(), Halt> {
        self.put(key::shared(key), value)
    }

    pub(crate) fn publish_output(&mut self, output: &impl Serialize) -> Result<(), Halt> {
        let about = self.digest(output)?;
        self.effects.notes.push(Note { about, label: "output".into() });
        self.put(key::result(self.cycle()), output)
    }
}

impl Integrate<'_> {
    /// Stores `value` where only this holon can read it.
    pub fn keep(&mut self, key: &str, value: &impl Serialize) -> Result<(), Halt> {
        self.put(key::own(&self.debt.holon, key), value)
    }

    /// Removes a kept value.
    pub fn forget(&mut self, key: &str) {
        self.remove(key::own(&self.debt.holon, key));
    }

    /// Closes the debts of a cycle that has ended, and returns its output if it published one. The
    /// output is then removed from the state, except as the [`last`](Self::last) of its kind.
    ///
    /// Folding a cycle again changes nothing. Only a top-level cycle may fold.
    pub fn fold<T: DeserializeOwned>(&mut self, cycle: CycleId) -> Result<Option<T>, Halt> {
        if self.debt.holon != ROOT {
            return Err(Code::NotAllowed.because("only a top-level cycle may fold back").into());
        }
        let owed = |state| self.get::<Debt>(&key::debt(state, cycle)).transpose();
        let Some(debt) = owed(DebtState::Completed).or_else(|| owed(DebtState::Halted)) else {
            return Ok(None);
        };
        let (debt, result) = (debt?, key::result(cycle));
        let output = self.get(&result)?;
        if let Some(value) = self.get::<Value>(&result)? {
            self.put(key::last(&debt.kind), &value)?;
        }
        self.remove(result);
        self.remove(debt.key());
        self.effects.folded.push(debt);
        Ok(output)
    }
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let deep = |inner: &Value| levels == 0 || is_deeper_than(inner, levels - 1);
    match value {
        Value::Array(items) => items.iter().any(deep),
        Value::Object(fields) => fields.values().any(deep),
        _ => false,
    }
}
