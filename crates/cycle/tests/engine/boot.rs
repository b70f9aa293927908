//! Starting, stopping, identity, and the probe.

use holo_cycle::{Boot, Engine, Error, Event, Memory, Root, State, probe};
use serde_json::json;

fn used() -> Memory {
    let mut engine = Engine::in_memory();
    engine.run(&mut Root::new()).expect("memory commits");
    engine.store().clone()
}

fn boot(store: Memory, mode: Boot) -> Result<Engine<Memory>, Error> {
    Engine::boot(store, mode, [0; 16])
}

#[test]
fn resuming_writes_one_marker_next_to_the_stop() {
    let store = boot(used(), Boot::Recover).unwrap().stop().unwrap();
    store.take_counts();
    let engine = boot(store, Boot::default()).unwrap();
    let counts = engine.store().take_counts();
    assert_eq!((counts.commits, counts.events, counts.writes), (1, 1, 1));
    assert!(engine.store().chain.ends_with(&[Event::Stopped, Event::Woke(Boot::PauseResume)]));
    assert_eq!(engine.store().tree, used().tree);
}

#[test]
fn a_mode_that_does_not_fit_is_refused() {
    assert!(matches!(boot(used(), Boot::Fresh), Err(Error::NotEmpty)));
    assert!(matches!(boot(used(), Boot::PauseResume), Err(Error::NotStopped)));
    assert!(matches!(boot(Memory::default(), Boot::PauseResume), Err(Error::NoRoot)));
}

#[test]
fn identity_is_never_guessed() {
    let mut store = used();
    let (_, record) = store.page("root/", "", 1).remove(0);
    store.tree.apply([("root/other".into(), Some(record))]);
    assert!(probe(&store).iter().all(|gate| !gate.passed));
    assert!(matches!(boot(store, Boot::Recover), Err(Error::AmbiguousRoot)));
}

#[test]
fn the_probe_notices_totals_that_differ_from_a_recount() {
    let mut store = used();
    let mut books = store.get("books").unwrap();
    books["debts"]["coh"] = json!(1);
    store.tree.apply([("books".into(), Some(books))]);
    let failed = probe(&store).into_iter().filter(|gate| !gate.passed).map(|gate| gate.name);
    assert_eq!(failed.collect::<Vec<_>>(), ["debts"]);
}
