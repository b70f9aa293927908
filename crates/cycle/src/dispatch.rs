//! Dispatches a call: parses it, and runs it as a cycle. Every call takes this path.

use std::collections::BTreeMap;

use holo_chain::EntryId;
use holo_identity::Digest;
use holo_permits::{Action, Authorization};
use serde_json::{Value, json};

use crate::bookkeeping::key;
use crate::{
    Accept, Call, Catalog, Code, Cycle, Engine, Error, Event, Fit, Halt, Integrate, MAX_BYTES,
    Offer, Receipt, Ruling, Run, Stop, Store, Transaction,
};

/// The most rows that a door's table holds.
const MAX_ROWS: usize = 64;

/// The host's side of a call: the ledger, its permits, and the host's tools.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait World {
    /// Checks a call without changing anything. Refusing leaves no debt, unlike a later halt.
    fn admit(&mut self, call: &Call) -> Result<(), Stop> {
        Ok(())
    }

    /// Spends a permit for exactly this action and target.
    fn redeem(&mut self, action: Action, target: Digest) -> Result<Authorization, Stop> {
        Err(Code::NoPermit.because(format!("this needs a permit to {action} {target}")).into())
    }

    /// Carries out an arbitration, an adoption or a tool call. `key` identifies this attempt.
    fn act(&mut self, call: &Call, key: Digest) -> Result<Effect, Halt> {
        Err(Halt::new(format!("this host cannot carry out {}", call.name())))
    }
}

/// The result of [`World::act`].
#[derive(Debug, Clone, Default)]
pub struct Effect {
    /// The ledger entry it wrote.
    pub entry: Option<EntryId>,
    /// The answer to the caller. The engine stores none of it.
    pub reply: Value,
}

/// The result of dispatching one call.
#[derive(Debug)]
pub struct Dispatched {
    /// The cycle's record; `None` if the call was malformed, and nothing ran.
    pub receipt: Option<Receipt>,
    /// The effect, or why there was none.
    pub result: Result<Effect, Stop>,
}

impl Dispatched {
    /// What to tell the model that made the call. It is not for the user.
    pub fn for_model(&self) -> Value {
        match &self.result {
            Ok(effect) => json!({"result": effect.reply}),
            Err(Stop::Refused(refusal)) => json!({"error": refusal}),
            Err(stop @ Stop::Halted(halt)) => {
                json!({"error": {"code": halt.cause, "message": stop.to_string()}})
            }
        }
    }
}

impl<S: Store> Engine<S> {
    /// Runs the call in `json` if `catalog` admits it, and otherwise records only its refusal.
    pub fn dispatch(
        &mut self,
        catalog: &Catalog,
        json: &str,
        world: &mut dyn World,
    ) -> Result<Dispatched, Error> {
        match catalog.parse(json) {
            Ok(call) => {
                let mut door = Door { call, world, table: BTreeMap::new(), reply: Value::Null };
                let ran = self.run(&mut door)?;
                let result =
                    ran.result.map(|ruling| Effect { entry: ruling.entry, reply: door.reply });
                Ok(Dispatched { receipt: Some(ran.receipt), result })
            }
            Err(refusal) => {
                let kernel = self.kernel();
                let call = kernel.keyed_digest(json.as_bytes());
                let events = vec![Event::Rejected { call, code: refusal.code }];
                kernel.commit(Transaction { events, ..Transaction::default() })?;
                Ok(Dispatched { receipt: None, result: Err(refusal.into()) })
            }
        }
    }

    /// Dispatches a call to one of the five doors that the host built itself.
    pub fn call(&mut self, call: &Call, world: &mut dyn World) -> Result<Dispatched, Error> {
        self.dispatch(&Catalog::doors(), &json!(call).to_string(), world)
    }
}

struct Door<'w> {
    call: Call,
    world: &'w mut dyn World,
    /// The instructions or the self-description, as the call would leave them.
    table: BTreeMap<String, String>,
    reply: Value,
}

impl Cycle for Door<'_> {
    type Output = Ruling;

    fn kind(&self) -> &'static str {
        self.call.name()
    }

    // Whatever can be refused is refused here, before a permit is spent.
    fn fit(&mut self, lease: &Fit) -> Result<(), Stop> {
        match &self.call {
            Call::ReasoningMutation { name, text } => {
                self.table = lease.kernel.view().instructions()?;
                let old = self.table.remove(name);
                if old.is_none() && text.is_none() {
                    return Err(Code::NotFound.because(format!("no instruction {name:?}")).into());
                }
                if let Some(text) = text {
                    self.table.insert(name.clone(), text.clone());
                }
            }
            Call::BodySchemaCompletion { name, text } => {
                self.table = lease.kernel.view().body()?;
                if self.table.insert(name.clone(), text.clone()).is_some() {
                    return Err(Code::NotApplicable.because(format!("{name:?} is set")).into());
                }
            }
            _ => {}
        }
        if self.table.len() > MAX_ROWS || json!(self.table).to_string().len() > MAX_BYTES {
            let limit = format!("a table holds {MAX_ROWS} rows or 1 MiB");
            return Err(Code::TooLarge.because(limit).into());
        }
        self.world.admit(&self.call)
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(lease.emit("call", lease.digest(&self.call)?)?)
    }

    fn accept(&mut self, lease: &mut Accept) -> Result<(), Stop> {
        let Some((action, target)) = self.call.permit() else { return Ok(()) };
        let granted = self.world.redeem(action, target)?;
        if (granted.action(), granted.target()) != (action, target) {
            return Err(Code::NoPermit.because("the permit is for something else").into());
        }
        Ok(lease.emit("permit", granted.permit())?)
    }

    fn run(&mut self, lease: &mut Run) -> Result<Ruling, Halt> {
        let cycle = lease.cycle();
        let effect = match self.call {
            Call::Arbitration(_) | Call::Adoption(_) | Call::Tool(_) => {
                self.world.act(&self.call, lease.digest(&(cycle, &self.call))?)?
            }
            _ => Effect { entry: None, reply: "done".into() },
        };
        self.reply = effect.reply;
        Ok(Ruling { cycle, entry: effect.entry })
    }

    fn integrate(&mut self, lease: &mut Integrate, ruling: &Ruling) -> Result<(), Halt> {
        match &self.call {
            Call::Arbitration(_) => record(lease, key::RULINGS, *ruling),
            Call::Adoption(_) => record(lease, key::ADOPTIONS, *ruling),
            Call::StandingPolicy { policy: Some(policy) } => lease.put(key::POLICY.into(), policy),
            Call::StandingPolicy { policy: None } => {
                lease.remove(key::POLICY.into());
                Ok(())
            }
            Call::ReasoningMutation { .. } => lease.put(key::INSTRUCTIONS.into(), &self.table),
            Call::BodySchemaCompletion { .. } => lease.put(key::BODY.into(), &self.table),
            Call::Tool(_) => Ok(()),
        }
    }
}

fn record(lease: &mut Integrate, table: &str, ruling: Ruling) -> Result<(), Halt> {
    let mut rows: Vec<Ruling> = lease.get(table)?.unwrap_or_default();
    rows.insert(0, ruling);
    rows.truncate(MAX_ROWS);
    lease.put(table.into(), &rows)
}
