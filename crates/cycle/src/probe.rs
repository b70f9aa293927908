//! Grades an engine's state by running cycles on a copy of it. The original is only read.

use serde::Serialize;
use serde_json::{Value, json};

use crate::books::key;
use crate::{
    Boot, Catalog, Child, Code, Cycle, CycleId, Debt, DebtState, Debts, Engine, Event, Halt,
    Integrate, MAX_PAGE, Memory, Policy, Root, Run, State, World,
};

/// One verdict of the [`probe`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Gate {
    /// What kept it from being judged.
    pub error: Option<String>,
    /// What was judged.
    pub name: &'static str,
    /// Whether it holds.
    pub passed: bool,
}

type Check = fn(Engine<Memory>) -> Result<bool, Halt>;

const GATES: [(&str, Check); 9] = [
    ("value_landing", value_landing),
    ("receipt_references", receipt_references),
    ("read_back", read_back),
    ("debts", debts),
    ("recursion", recursion),
    ("opacity", opacity),
    ("prohibitions", prohibitions),
    ("bounded_reads", bounded_reads),
    ("boot", boot),
];

const KIND: &str = "probe";
const FUEL: u32 = 3;

/// Judges `state` at each of nine gates. The same state always gets the same verdicts.
pub fn probe(state: &dyn State) -> Vec<Gate> {
    let mut copy = Memory::default();
    copy.tree.apply(rows(state, "").map(|(key, value)| (key, Some(value))));
    let policy = Policy { fuel: FUEL, ..Policy::default() }.allow(KIND, u32::MAX);
    copy.tree.apply([(key::POLICY.into(), Some(json!(policy)))]);
    let judge = |(name, check): (_, Check)| {
        let engine = Engine::boot(copy.clone(), Boot::Recover, [0; 16]);
        let verdict = engine.map_err(Halt::from).and_then(check);
        let passed = matches!(verdict, Ok(true));
        Gate { error: verdict.err().map(|halt| halt.error.to_string()), name, passed }
    };
    GATES.map(judge).into()
}

fn rows(state: &dyn State, prefix: &str) -> impl Iterator<Item = (String, Value)> {
    let next = move |page: &Vec<(String, _)>| Some(state.page(prefix, &page.last()?.0, MAX_PAGE));
    std::iter::successors(Some(state.page(prefix, "", MAX_PAGE)), next).flatten()
}

/// Spawns itself until it is refused. Outputs its descendants, and whether it saw a kept value.
struct Descend;

impl Cycle for Descend {
    type Output = (u32, bool);

    fn kind(&self) -> &'static str {
        KIND
    }

    fn run(&mut self, lease: &mut Run) -> Result<Self::Output, Halt> {
        let (below, seen) = match lease.spawn(Self).ok().and_then(Child::output) {
            Some((below, seen)) => (below + 1, seen),
            None => (0, false),
        };
        Ok((below, seen || lease.own::<u32>(KIND)?.is_some()))
    }

    fn integrate(&mut self, lease: &mut Integrate, output: &Self::Output) -> Result<(), Halt> {
        lease.keep(KIND, &output.0)
    }
}

fn value_landing(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    let cycle = engine.run(&mut Descend)?.receipt.cycle;
    let published = engine.store().get(&key::result(cycle)).is_some();
    Ok(published && engine.view().own(KIND)? == Some(FUEL))
}

fn receipt_references(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    let (id, ran) = (engine.view().continuity()?.id, engine.run(&mut Descend)?);
    let parent = ran.descendants.last().and_then(|(child, _)| child.parent);
    Ok(ran.receipt.continuity == id && parent == Some(ran.receipt.cycle))
}

fn read_back(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    let first = come_to_rest(&mut engine)?;
    engine.run(&mut Root::new())?;
    Ok(engine.run(&mut Root::new())?.receipt.read_back == Some(first))
}

fn debts(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    engine.run(&mut Descend)?;
    let mut recount = Debts::default();
    for (_, debt) in rows(engine.store(), "debt/") {
        recount.flux += 1;
        recount.coh += u64::from(serde_json::from_value::<Debt>(debt)?.coh);
    }
    Ok(engine.view().debts()? == recount)
}

fn recursion(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    Ok(matches!(engine.run(&mut Descend)?.result, Ok((FUEL, _))))
}

fn opacity(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    Ok(matches!(engine.run(&mut Descend)?.result, Ok((_, false))))
}

fn prohibitions(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    struct Bare;
    impl World for Bare {}
    let before = (engine.view().policy()?, engine.view().debts()?);
    let mut refused = true;
    for (name, code) in [("standing_policy", Code::NoPermit), ("sixth", Code::UnknownDoor)] {
        let call = json!({"name": name}).to_string();
        let answer = engine.dispatch(&Catalog::doors(), &call, &mut Bare)?.for_model();
        refused &= answer["error"]["code"] == json!(code);
    }
    Ok(refused && before == (engine.view().policy()?, engine.view().debts()?))
}

fn bounded_reads(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    come_to_rest(&mut engine)?;
    let mut costs = Vec::new();
    for _ in 0..8 {
        engine.store().take_counts();
        engine.run(&mut Root::new())?;
        costs.push(engine.store().take_counts());
    }
    Ok(costs.iter().all(|cost| *cost == costs[0]))
}

fn boot(engine: Engine<Memory>) -> Result<bool, Halt> {
    let trace = engine.view().trace()?;
    let engine = Engine::boot(engine.stop()?, Boot::PauseResume, [0; 16])?;
    let markers = [Event::Stopped, Event::Woke(Boot::PauseResume)];
    Ok(engine.store().chain.ends_with(&markers) && engine.view().trace()? == trace)
}

/// Folds back any backlog, and returns the one root cycle that is then left.
fn come_to_rest(engine: &mut Engine<Memory>) -> Result<CycleId, Halt> {
    let backlog = rows(engine.store(), &key::debts(DebtState::Completed)).count();
    for _ in 0..backlog / (MAX_PAGE - 1) {
        engine.run(&mut Root::new())?;
    }
    Ok(engine.run(&mut Root::new())?.receipt.cycle)
}
