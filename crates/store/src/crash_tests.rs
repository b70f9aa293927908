//! A fault at every operation of everything that changes a store, then power cuts and further
//! faults during recovery.
//!
//! By default each operation fails in one way, chosen by `HOLO_CRASH_SEED`. With
//! `HOLO_CRASH_ROUNDS=N` it fails in every way, N times.

mod scenarios;
mod trial;

use holo_disk::Op;
use holo_disk::simulator::{Dice, Fault};
use scenarios::Scenario;
use trial::{Oracle, Trial};

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a number"))
}

/// Fails each operation of `scenario` in turn, and finally none.
fn survive(scenario: &Scenario) {
    let oracle = Oracle::of(scenario);
    let (seed, rounds) = (setting("HOLO_CRASH_SEED").unwrap_or(1), setting("HOLO_CRASH_ROUNDS"));
    let (mut dice, mut trials) = (Dice::new(seed), 0);
    for after in 0..=oracle.operations {
        let each = Fault::each(after);
        let faults = match rounds {
            Some(rounds) => (0..rounds).flat_map(|_| each).collect(),
            None => vec![*dice.pick(&each)],
        };
        for fault in faults {
            trials += 1;
            if let Err(story) = Trial::new(scenario, dice.roll()).run(fault, &oracle) {
                panic!("with HOLO_CRASH_SEED={seed}: {story}");
            }
        }
    }
    println!("{} operations, {trials} trials", oracle.operations);
}

macro_rules! scenarios {
    ($($test:ident: $scenario:ident,)*) => {
        $(#[test]
        fn $test() {
            survive(&scenarios::$scenario);
        })*
    };
}

scenarios! {
    creating: CREATE,
    appending: APPEND,
    appending_several: APPEND_SEVERAL,
    appending_in_private: APPEND_PRIVATE,
    rolling_over_a_segment: ROLL,
    importing: IMPORT,
    erasing: ERASE,
    holding_an_erasure: HOLD,
    releasing_an_erasure: RELEASE,
    merging_many_strands: MERGE,
    merging_what_was_lost: REFILL,
    repairing: REPAIR,
    repairing_from_a_donor: REPAIR_FROM_DONOR,
}

/// The trials notice a disk that skips these syncs.
fn bites(scenario: &Scenario, is_dropped: fn(Op<'_>) -> bool) {
    let oracle = Oracle::of(scenario);
    let never = Fault::each(usize::MAX)[0];
    let fails = |seed| Trial::new(scenario, seed).dropping(is_dropped).run(never, &oracle).is_err();
    assert!((0..200).any(fails));
}

#[test]
fn the_trials_bite_when_a_segment_is_not_synced() {
    bites(&scenarios::APPEND, |op| matches!(op, Op::Sync(path) if !path.ends_with("index.sqlite")));
}

#[test]
fn the_trials_bite_when_a_directory_is_not_synced() {
    bites(&scenarios::IMPORT, |op| matches!(op, Op::SyncDir(_)));
}

#[test]
fn the_trials_bite_when_the_index_is_not_synced() {
    bites(&scenarios::IMPORT, |op| matches!(op, Op::Sync(path) if path.ends_with("index.sqlite")));
}
