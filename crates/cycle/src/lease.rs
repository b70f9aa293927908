//! What each phase may do. A lease is a borrow of the engine, so it ends when its phase does.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use holo_identity::{Digest, to_canonical};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::books::key;
use crate::kernel::{Kernel, ROOT};
use crate::view::decode;
use crate::{
    Child, Code, Cycle, CycleId, Debt, DebtState, Error, Halt, MAX_BYTES, Message, Note, Outcome,
    Policy, Refusal,
};

/// Keeps a commitment bounded, and so its entry on the chain.
const MAX_NOTES: usize = 256;

/// Children run on their parent's stack, so depth is capped whatever the fuel.
const MAX_GENERATIONS: usize = 32;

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

/// The capabilities of one phase of one cycle. Its writes land only if the phase succeeds.
pub struct Lease<'p, P> {
    pub(crate) kernel: &'p mut Kernel,
    pub(crate) draft: Draft,
    of: &'p Debt,
    phase: PhantomData<P>,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) writes: BTreeMap<String, Option<Value>>,
    pub(crate) notes: Vec<Note>,
    pub(crate) folded: Vec<Debt>,
    pub(crate) sent: u32,
}

impl<'p, P> Lease<'p, P> {
    pub(crate) fn new(kernel: &'p mut Kernel, of: &'p Debt) -> Self {
        Self { kernel, of, draft: Draft::default(), phase: PhantomData }
    }

    /// This cycle's number.
    pub fn cycle(&self) -> CycleId {
        self.of.cycle
    }

    /// The latest cycle that had been folded back when this one began.
    pub fn read_back(&self) -> Option<CycleId> {
        self.of.read_back
    }

    /// What this holon kept at `key`. No other holon can read it.
    pub fn own<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::own(&self.of.holon, key))
    }

    /// A page of what this holon had kept when the phase began; see [`State::page`](crate::State).
    pub fn own_page<T: DeserializeOwned>(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
    ) -> Result<Vec<(String, T)>, Error> {
        self.kernel.view().page(&key::own(&self.of.holon, ""), prefix, after, limit)
    }

    /// What any holon shared at `key`.
    pub fn shared<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::shared(key))
    }

    /// A page of what had been shared when the phase began; see [`State::page`](crate::State).
    pub fn shared_page<T: DeserializeOwned>(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
    ) -> Result<Vec<(String, T)>, Error> {
        self.kernel.view().shared_page(prefix, after, limit)
    }

    /// The output of the cycle of this kind that was last folded back.
    pub fn last<T: DeserializeOwned>(&self, kind: &str) -> Result<Option<T>, Error> {
        self.get(&key::last(kind))
    }

    /// What is left of the standing policy for this tree of cycles.
    pub fn allowance(&self) -> Option<&Policy> {
        self.kernel.allowance.0.as_ref()
    }

    /// The retained messages of a session, oldest first.
    pub fn conversation(&self, session: &str) -> Result<Vec<Message>, Error> {
        self.kernel.view().conversation(session)
    }

    /// A digest that names `value` on the chain without helping anyone to guess it.
    pub fn digest(&self, value: &impl Serialize) -> Result<Digest, Halt> {
        Ok(self.kernel.keyed(&to_canonical(value)?))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        let value = self.draft.writes.get(key).cloned();
        let value = value.unwrap_or_else(|| self.kernel.store.get(key));
        value.map(|value| decode(key, value)).transpose()
    }

    /// The one way in for a value, shared or kept. It admits only what can be read back.
    pub(crate) fn merge(&mut self, key: String, value: &impl Serialize) -> Result<(), Halt> {
        let value = serde_json::to_value(value)?;
        if nests_beyond(&value, holo_identity::MAX_DEPTH) || value.to_string().len() > MAX_BYTES {
            return Err(Halt::new(format!("the value for {key} exceeds 1 MiB or 64 levels")));
        }
        self.draft.writes.insert(key, Some(value));
        Ok(())
    }

    pub(crate) fn remove(&mut self, key: String) {
        self.draft.writes.insert(key, None);
    }
}

impl<P: phase::Emits> Lease<'_, P> {
    /// Puts a labelled id or [`digest`](Self::digest) on the chain.
    pub fn emit(&mut self, label: &'static str, about: Digest) -> Result<(), Refusal> {
        if self.draft.notes.len() == MAX_NOTES {
            return Err(Code::TooLarge.because(format!("a phase emits at most {MAX_NOTES} notes")));
        }
        self.draft.notes.push(Note { about, label: label.into() });
        Ok(())
    }
}

impl Run<'_> {
    /// Runs `child` as a whole cycle with leases of its own, if policy and fuel allow.
    pub fn spawn<C: Cycle>(&mut self, mut child: C) -> Result<Child<C::Output>, Refusal> {
        if self.of.holon.split('/').count() > MAX_GENERATIONS {
            return Err(Code::NoFuel.because(format!("cycles nest at most {MAX_GENERATIONS} deep")));
        }
        self.kernel.allowance.spend_on_child(child.kind())?;
        // A broken store fails the parent's own next commit too.
        let Ok((receipt, result)) = self.kernel.run(&mut child, Some(self.of)) else {
            return Ok(Child::Halted);
        };
        let (cycle, outcome) = (receipt.cycle, receipt.outcome);
        self.kernel.descendants.push((receipt, result.err()));
        // Read from the store, so that nothing unpublished rides along.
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
        self.merge(key::shared(key), value)
    }

    /// Removes a shared value.
    pub fn unshare(&mut self, key: &str) {
        self.remove(key::shared(key));
    }

    pub(crate) fn land(&mut self, output: &impl Serialize) -> Result<(), Halt> {
        let about = self.digest(output)?;
        self.draft.notes.push(Note { about, label: "output".into() });
        self.merge(key::result(self.cycle()), output)
    }
}

impl Integrate<'_> {
    /// Stores `value` where only this holon can read it.
    pub fn keep(&mut self, key: &str, value: &impl Serialize) -> Result<(), Halt> {
        self.merge(key::own(&self.of.holon, key), value)
    }

    /// Removes a kept value.
    pub fn forget(&mut self, key: &str) {
        self.remove(key::own(&self.of.holon, key));
    }

    /// Closes the debts of a cycle that has ended, and returns its output if it published one.
    /// That leaves the live state, except as the [`last`](Self::last) of its kind.
    ///
    /// Folding a cycle again changes nothing. Only a top-level cycle may fold.
    pub fn fold<T: DeserializeOwned>(&mut self, cycle: CycleId) -> Result<Option<T>, Halt> {
        if self.of.holon != ROOT {
            return Err(Code::NotAllowed.because("only a top-level cycle may fold back").into());
        }
        let owed = |state| self.get::<Debt>(&key::debt(state, cycle)).transpose();
        let Some(debt) = owed(DebtState::Completed).or_else(|| owed(DebtState::Halted)) else {
            return Ok(None);
        };
        let (debt, result) = (debt?, key::result(cycle));
        let output = self.get(&result)?;
        if let Some(value) = self.get::<Value>(&result)? {
            self.merge(key::last(&debt.kind), &value)?;
        }
        self.remove(result);
        self.remove(debt.key());
        self.draft.folded.push(debt);
        Ok(output)
    }
}

fn nests_beyond(value: &Value, levels: usize) -> bool {
    let deep = |inner: &Value| levels == 0 || nests_beyond(inner, levels - 1);
    match value {
        Value::Array(items) => items.iter().any(deep),
        Value::Object(fields) => fields.values().any(deep),
        _ => false,
    }
}
