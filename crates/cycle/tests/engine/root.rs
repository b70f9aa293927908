//! Spawning, folding back, the outbox, and what they cost.

use holo_cycle::{
    Cause, Child, ChildKind, Code, Counts, Cycle, CycleId, DebtState, Engine, Envelope, Fit, Halt,
    Integrate, MESSAGES, Memory, Outcome, Phase, Policy, Root, Run, State,
};

use crate::support::{Script, owed};

/// Always finds three, and keeps the output of the last that was folded.
struct Scripts;

impl ChildKind for Scripts {
    const NAME: &'static str = "script";
    type Child = Script;

    fn find(&mut self, _: &Fit, _: usize) -> Result<Vec<Script>, Halt> {
        Ok((0..3).map(|_| Script::default()).collect())
    }

    fn fold(&mut self, lease: &mut Integrate, output: u64) -> Result<(), Halt> {
        lease.keep("folded", &output)
    }
}

struct Parent<F>(F);

impl<F: FnMut(&mut Run) -> Result<(), Halt>> Cycle for Parent<F> {
    type Output = ();

    fn kind(&self) -> &'static str {
        "parent"
    }

    fn run(&mut self, lease: &mut Run) -> Result<(), Halt> {
        self.0(lease)
    }
}

fn allowing(scripts: u32) -> Engine<Memory> {
    Engine::in_memory_under(&Policy::default().allow("script", scripts))
}

#[test]
fn the_root_spawns_only_what_the_policy_allows() {
    let under = |policy| Engine::in_memory_under(&policy);
    for (mut engine, spawned, excluded) in [
        (Engine::in_memory(), 0, Some(Code::NoPolicy)),
        (under(Policy::default()), 0, Some(Code::NotAllowed)),
        (under(Policy { fuel: 1, ..Policy::default() }.allow("script", 3)), 1, Some(Code::NoFuel)),
        (allowing(2), 2, Some(Code::LimitReached)),
        (allowing(3), 3, None),
    ] {
        let ran = engine.run(&mut Root::new().with(Scripts)).unwrap();
        let selection = &ran.result.unwrap().kinds[0];
        assert_eq!((selection.found, selection.completed), (3, spawned));
        assert_eq!((selection.excluded, ran.descendants.len()), (excluded, spawned));
        assert_eq!(owed(&engine), (1, 0));
    }
}

#[test]
fn the_next_cycle_reads_back_what_was_folded() {
    let mut engine = allowing(3);
    engine.run(&mut Root::new().with(Scripts)).unwrap();
    let mut engine = Engine::boot(engine.stop().unwrap(), <_>::default(), [9; 16]).unwrap();
    let mut next = Parent(|lease: &mut Run| {
        assert_eq!((lease.own("folded")?, lease.last("script")?), (Some(4), Some(4)));
        assert_eq!(lease.own::<u64>("r")?, None, "a child's own state is closed to the root");
        Ok(())
    });
    let receipt = engine.run(&mut next).unwrap().receipt;
    assert_eq!((receipt.outcome, receipt.read_back), (Outcome::Completed, Some(CycleId(4))));
}

#[test]
fn a_halted_cycle_stays_open_until_it_is_settled() {
    let mut engine = Engine::in_memory();
    engine.run(&mut Script::halting(Phase::Integrate)).unwrap();
    for _ in 0..3 {
        engine.run(&mut Root::new()).unwrap();
        assert_eq!(owed(&engine), (2, 1));
    }
    assert_eq!(engine.view().open(DebtState::Halted, None, 9).unwrap()[0].cycle, CycleId(1));
    engine.run(&mut Root::new().settling()).unwrap();
    assert_eq!(owed(&engine), (1, 0));
}

#[test]
fn a_result_is_folded_once_and_only_at_the_top() {
    struct Fold(Option<u64>);
    impl Cycle for Fold {
        type Output = ();
        fn kind(&self) -> &'static str {
            "script"
        }
        fn run(&mut self, _: &mut Run) -> Result<(), Halt> {
            Ok(())
        }
        fn integrate(&mut self, lease: &mut Integrate, (): &()) -> Result<(), Halt> {
            self.0 = lease.fold(CycleId(1))?;
            assert_eq!(lease.fold::<u64>(CycleId(1))?, None);
            Ok(())
        }
    }
    let mut engine = allowing(1);
    engine.run(&mut Script::default()).unwrap();
    let ran = engine.run(&mut Parent(|lease: &mut Run| Ok(lease.spawn(Fold(None)).map(drop)?)));
    let denied = Outcome::Halted { cause: Cause::Denied, phase: Phase::Integrate };
    assert_eq!(ran.unwrap().descendants[0].0.outcome, denied);
    for (output, flux) in [(Some(1), 3), (None, 4)] {
        let mut fold = Fold(None);
        engine.run(&mut fold).unwrap().result.unwrap();
        assert_eq!((fold.0, owed(&engine).0), (output, flux));
    }
}

#[test]
fn a_parent_learns_only_how_a_child_ended() {
    let mut parent = Parent(|lease: &mut Run| {
        let refusing = Script { refuse: Some(Phase::Accept), ..Script::default() };
        assert_eq!(lease.spawn(refusing)?, Child::Refused);
        assert_eq!(lease.spawn(Script::halting(Phase::Integrate))?, Child::Halted);
        assert_eq!(lease.spawn(Script::default())?, Child::Published(CycleId(4), 4));
        Ok(lease.spawn(Script::default()).map(drop)?)
    });
    let policy = Policy { fuel: 3, ..Policy::default() }.allow("script", 9);
    let ran = Engine::in_memory_under(&policy).run(&mut parent).unwrap();
    assert_eq!(ran.receipt.outcome, Outcome::Halted { cause: Cause::NoFuel, phase: Phase::Run });
    assert_eq!(ran.descendants.len(), 3);
}

#[test]
fn recursion_ends_whatever_the_fuel() {
    fn descend(lease: &mut Run) -> Result<(), Halt> {
        Ok(lease.spawn(Parent(descend)).map(drop)?)
    }
    for (fuel, descendants) in [(0, 0), (5, 5), (u32::MAX, 32)] {
        let policy = Policy { fuel, ..Policy::default() }.allow("parent", u32::MAX);
        let ran = Engine::in_memory_under(&policy).run(&mut Parent(descend)).unwrap();
        assert_eq!(ran.descendants.len(), descendants);
    }
}

#[test]
fn proposals_are_validated() {
    let root = || Root::new().with(Scripts);
    let spawned = |root: Result<Root, _>| {
        root.map(|mut root| allowing(3).run(&mut root).unwrap().descendants.len())
            .map_err(|refusal: holo_cycle::Refusal| refusal.code)
    };
    assert_eq!(spawned(root().proposed("{}")), Ok(3));
    assert_eq!(spawned(root().proposed(r#"{"kinds":[]}"#)), Ok(0));
    assert_eq!(spawned(root().proposed(r#"{"fuel":9}"#)), Err(Code::UnknownField));
    assert_eq!(spawned(root().proposed(r#"{"kinds":["adoption"]}"#)), Err(Code::UnknownKind));
}

#[test]
fn messages_are_limited_by_policy_and_kept_until_delivered() {
    let policy = Policy { messages: 2, ..Policy::default() }.allow("script", 3);
    let mut engine = Engine::in_memory_under(&policy);
    engine.run(&mut Root::new().with(Scripts)).unwrap();
    let mut offered = Vec::new();
    let mut deliver = |envelope: Envelope<u64>| {
        offered.push(envelope);
        if offered.len() == 2 { Err(Halt::new("down")) } else { Ok(()) }
    };
    assert!(engine.drain(MESSAGES, &mut deliver).is_err());
    assert_eq!(engine.drain(MESSAGES, &mut deliver).unwrap(), 1);
    assert_eq!(engine.drain(MESSAGES, &mut deliver).unwrap(), 0);
    assert_eq!(offered.iter().map(|envelope| envelope.payload).collect::<Vec<_>>(), [2, 3, 3]);
    assert!(offered[0].key != offered[1].key && offered[1] == offered[2]);
}

/// The operations of one root cycle, and the live keys, once `cycles` have run.
fn cost_after(cycles: usize) -> (Counts, usize) {
    let mut engine = allowing(3);
    for _ in 0..=cycles / 4 {
        engine.store().take_counts();
        engine.run(&mut Root::new().with(Scripts)).expect("memory commits");
    }
    (engine.store().take_counts(), engine.store().page("", "", usize::MAX).len())
}

#[test]
fn cost_and_state_are_flat() {
    assert_eq!(cost_after(100), cost_after(1_000));
}
