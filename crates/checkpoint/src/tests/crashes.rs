//! A fault and a power cut at every operation, and a real kill at every cut point.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use holo_disk::Op;
use holo_disk::simulator::{Dice, Fault, Simulator};

use super::{State, turn};
use crate::{Checkpoints, Cut};

/// Commits turn `n` under every fault. Returns how many operations that takes, or what went wrong.
fn survive(start: fn() -> State, n: u64, is_dropped: fn(Op<'_>) -> bool) -> Result<usize, String> {
    let (mut dice, mut after) = (Dice::new(n), 0);
    loop {
        let mut was_reached = false;
        for fault in Fault::each(after) {
            let state = start();
            let simulator = Simulator::new(state.root.path(), dice.roll()).unwrap();
            let checkpoints = Checkpoints::on(simulator.disk(), state.dir());
            let mut allowed = vec![state.loaded()];
            simulator.drop_silently(is_dropped);
            // The second attempt, if there is one, starts from whatever the first one left.
            let again = Fault { after: dice.below(30), ..fault };
            let attempts = [(n, fault), (n + 1, again)];
            for (attempt, fault) in attempts.into_iter().take(1 + dice.below(2)) {
                simulator.inject(fault);
                if checkpoints.commit(&turn(attempt)).is_ok() {
                    allowed.clear();
                }
                allowed.push(Some(turn(attempt)));
                was_reached |= simulator.heal().is_some() && attempt == n;
            }
            simulator.cut_power().unwrap();
            let loaded = state.load().map_err(|error| format!("{fault:?}: {error}"))?;
            if !allowed.contains(&loaded.map(|loaded| loaded.checkpoint)) {
                return Err(format!("{fault:?}: the wrong turn loads"));
            }
            checkpoints.commit(&turn(9)).unwrap();
            assert_eq!(state.loaded(), Some(turn(9)));
            assert!(state.generations().unwrap().len() <= 2 && !state.ls("").contains(".tmp"));
        }
        if !was_reached {
            return Ok(after);
        }
        after += 1;
    }
}

#[test]
fn commit_point_holds_at_every_operation() {
    assert_eq!(survive(|| State::after(0), 1, |_| false), Ok(23));
    assert_eq!(survive(|| State::after(2), 3, |_| false), Ok(23));
    assert_eq!(survive(State::flat, 2, |_| false), Ok(45));
}

#[test]
fn commit_point_bites_without_any_one_kind_of_sync() {
    let drops: [fn(Op<'_>) -> bool; 3] = [
        |op| matches!(op, Op::Sync(_)),
        |op| matches!(op, Op::SyncDir(dir) if dir.ends_with("state")),
        |op| matches!(op, Op::SyncDir(dir) if !dir.ends_with("state")),
    ];
    for is_dropped in drops {
        assert!(survive(|| State::after(2), 3, is_dropped).is_err());
    }
}

#[test]
fn a_failed_sweep_does_not_fail_the_commit() {
    let state = State::after(2);
    let simulator = Simulator::new(state.root.path(), 0).unwrap();
    simulator.inject(Fault::each(22)[0]);
    Checkpoints::on(simulator.disk(), state.dir()).commit(&turn(3)).unwrap();
    assert!(simulator.heal().unwrap().ends_with("gen-0000"));
}

#[test]
fn a_killed_process_leaves_the_right_turn_and_no_lock() {
    const NAME: &str = "tests::crashes::a_killed_process_leaves_the_right_turn_and_no_lock";
    if let (Ok(dir), Ok(name)) = (std::env::var("VICTIM_DIR"), std::env::var("VICTIM_CUT")) {
        let cut = Cut::ALL.into_iter().find(|cut| cut.name() == name).unwrap();
        let wait = || {
            println!("reached");
            std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        };
        Checkpoints::on(cut.disk(wait), dir).commit(&turn(2)).unwrap();
        return;
    }
    for cut in Cut::ALL {
        let state = State::after(1);
        let mut victim = Command::new(std::env::current_exe().unwrap())
            .args([NAME, "--exact", "--nocapture"])
            .env("VICTIM_DIR", state.dir())
            .env("VICTIM_CUT", cut.name())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("reached")));
        victim.kill().unwrap();
        victim.wait().unwrap();
        assert_eq!(state.loaded(), Some(turn(1 + u64::from(cut.commits()))), "{cut}");
        state.commit(&turn(3)).unwrap();
    }
}
