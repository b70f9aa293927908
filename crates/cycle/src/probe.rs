//! A self-test of an engine's state. It runs cycles on a copy, and only reads the original.

use serde::Serialize;
use serde_json::{Value, json};

use crate::bookkeeping::key;
use crate::{
    Boot, Catalog, Child, Code, Cycle, CycleId, Debt, DebtState, Debts, Engine, Event, Halt,
    Integrate, MAX_PAGE, Memory, Policy, Root, Run, State, World,
};

/// The result of one check of the [`probe`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ProbeResult {
    /// The error that kept the check from running.
    pub error: Option<String>,
    /// The name of the check.
    pub name: &'static str,
    /// Whether the check passed.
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

/// Runs nine checks on `state`. The same state always gets the same results.
pub fn probe(state: &dyn State) -> Vec<ProbeResult> {
    let mut copy = Memory::default();
    copy.tree.apply(rows(state, "").map(|(key, value)| (key, Some(value))));
    let policy = Policy { fuel: FUEL, ..Policy::default() }.allow(KIND, u32::MAX);
    copy.tree.apply([(key::POLICY.into(), Some(json!(policy)))]);
    let judge = |(name, check): (_, Check)| {
        let engine = Engine::boot(copy.clone(), Boot::Recover, [0; 16]);
        let verdict = engine.map_err(Halt::from).and_then(check);
        let passed = matches!(verdict, Ok(true));
        ProbeResult { error: verdict.err().map(|halt| halt.error.to_string()), name, passed }
    };
    GATES.map(judge).into()
}

fn rows(state: &dyn State, prefix: &str) -> impl Iterator<Item = (String, Value)> {
    let next = move |page: &Vec<(String, _)>| Some(state.page(prefix, &page.last()?.0, MAX_PAGE));
    std::iter::successors(Some(state.page(prefix, "", MAX_PAGE)), next).flatten()
}

/// Spawns itself until refused. Outputs its descendant count, and whether any saw a kept value.
struct RecursiveCycle;

impl Cycle for RecursiveCycle {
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
    let cycle = engine.run(&mut RecursiveCycle)?.receipt.cycle;
    let published = engine.store().get(&key::result(cycle)).is_some();
    Ok(published && engine.view().own(KIND)? == Some(FUEL))
}

fn receipt_references(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    let (id, ran) = (engine.view().continuity()?.id, engine.run(&mut RecursiveCycle)?);
    let parent = ran.descendants.last().and_then(|(child, _)| child.parent);
    Ok(ran.receipt.continuity == id && parent == Some(ran.receipt.cycle))
}

fn read_back(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    let first = fold_backlog(&mut engine)?;
    engine.run(&mut Root::new())?;
    Ok(engine.run(&mut Root::new())?.receipt.read_back == Some(first))
}

fn debts(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    engine.run(&mut RecursiveCycle)?;
    let mut recount = Debts::default();
    for (_, debt) in rows(engine.store(), "debt/") {
        recount.flux += 1;
        recount.coh += u64::from(serde_json::from_value::<Debt>(debt)?.coh);
    }
    Ok(engine.view().debts()? == recount)
}

fn recursion(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    Ok(matches!(engine.run(&mut RecursiveCycle)?.result, Ok((FUEL, _))))
}

fn opacity(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    Ok(matches!(engine.run(&mut RecursiveCycle)?.result, Ok((_, false))))
}

fn prohibitions(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    struct EmptyWorld;
    impl World for EmptyWorld {}
    let before = (engine.view().policy()?, engine.view().debts()?);
    let mut refused = true;
    for (name, code) in [("standing_policy", Code::NoPermit), ("sixth", Code::UnknownDoor)] {
        let call = json!({"name": name}).to_string();
        let answer = engine.dispatch(&Catalog::doors(), &call, &mut EmptyWorld)?.for_model();
        refused &= answer["error"]["code"] == json!(code);
    }
    Ok(refused && before == (engine.view().policy()?, engine.view().debts()?))
}

fn bounded_reads(mut engine: Engine<Memory>) -> Result<bool, Halt> {
    fold_backlog(&mut engine)?;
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
fn fold_backlog(engine: &mut Engine<Memory>) -> Result<CycleId, Halt> {
    let backlog = rows(engine.store(), &key::debts(DebtState::Completed)).count();
    for _ in 0..backlog / (MAX_PAGE - 1) {
        engine.run(&mut Root::new())?;
    }
    Ok(engine.run(&mut Root::new())?.receipt.cycle)
}
