//! One cycle: its order, its outcomes, and what each leaves behind.

use holo_cycle::{Cause, Code, Cycle, Engine, Halt, Integrate, Outcome, Phase, Run, Stop, probe};
use serde_json::{Value, json};

use crate::support::{PHASES, Script, owed};

/// Runs `script`, and compares the outcome, (flux, coh), and whether P and R were written.
#[track_caller]
fn check(mut script: Script, outcome: Outcome, debts: (u64, u64), wrote: (bool, bool)) {
    let mut engine = Engine::in_memory();
    let receipt = engine.run(&mut script).expect("memory commits").receipt;
    assert_eq!((receipt.outcome, owed(&engine)), (outcome, debts));
    assert_eq!((receipt.before.total(), receipt.after.flux), (0, debts.0));
    assert_eq!((receipt.after.coh, receipt.regression), (debts.1, debts.0 > 0));
    let is_set = |value: Result<Option<u64>, _>| matches!(value, Ok(Some(1)));
    assert_eq!((is_set(engine.view().shared("p")), is_set(engine.view().own("r"))), wrote);
    let last = match outcome {
        Outcome::Completed => Phase::Integrate,
        Outcome::Refused { phase, .. } | Outcome::Halted { phase, .. } => phase,
    };
    assert_eq!(script.seen, PHASES[..=last as usize]);
    assert_eq!(probe(engine.store()).iter().find(|gate| !gate.passed), None);
}

#[test]
fn completion_writes_both_and_owes_only_flux() {
    check(Script::default(), Outcome::Completed, (1, 0), (true, true));
}

#[test]
fn refusal_leaves_nothing() {
    for &phase in &PHASES[..3] {
        let script = Script { refuse: Some(phase), ..Script::default() };
        check(script, Outcome::Refused { code: Code::NothingToDo, phase }, (0, 0), (false, false));
    }
}

#[test]
fn a_halt_or_panic_drops_its_own_phase_and_keeps_the_debts() {
    for (phase, debts) in PHASES.into_iter().zip([(0, 0), (0, 0), (1, 0), (1, 0), (1, 0), (1, 1)]) {
        let wrote = (phase == Phase::Integrate, false);
        check(
            Script::halting(phase),
            Outcome::Halted { cause: Cause::Failed, phase },
            debts,
            wrote,
        );
        let script = Script { panic: Some(phase), ..Script::default() };
        check(script, Outcome::Halted { cause: Cause::Panicked, phase }, debts, wrote);
    }
}

#[test]
fn a_value_that_could_not_be_read_back_is_not_kept() {
    struct Keep(Value);
    impl Cycle for Keep {
        type Output = ();
        fn kind(&self) -> &'static str {
            "keep"
        }
        fn run(&mut self, _: &mut Run) -> Result<(), Halt> {
            Ok(())
        }
        fn integrate(&mut self, lease: &mut Integrate, (): &()) -> Result<(), Halt> {
            lease.keep("k", &self.0)
        }
    }
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    let keep = |value| Engine::in_memory().run(&mut Keep(value)).unwrap().result;
    assert!(keep(nested(64)).is_ok());
    assert!(matches!(keep(nested(65)), Err(Stop::Halted(_))));
    assert!(matches!(keep("x".repeat(1 << 20).into()), Err(Stop::Halted(_))));
}
