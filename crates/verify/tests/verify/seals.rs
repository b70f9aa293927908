//! What a seal exposes that the links alone do not.

use holo_chain::{Draft, ERASURE, Entry, LOSS, Position, Refs, Strand};
use holo_verify::{Seal, ledger, sealed};

use crate::{at, key, trusted};

/// An entry that follows `after`, or else starts a strand.
fn entry(after: Option<&Entry>, kind: &'static str, text: &str, refs: Refs) -> Entry {
    let body = format!(r#"{{"text":"{text}"}}"#).into_bytes();
    let place = after.map_or(Position::start(Strand::from_bytes([7; 8])), Entry::next);
    Entry::seal(Draft { kind, time: at(0), refs, body }, place, Vec::new()).expect("an entry")
}

fn claim(after: Option<&Entry>, text: &str) -> Entry {
    entry(after, "claim", text, Refs::default())
}

fn log(entries: &[&Entry]) -> String {
    entries.iter().flat_map(|entry| [entry.line(), "\n"]).collect()
}

fn verdict(signer: u8, head: &Entry, log: &str) -> &'static str {
    let seal = key(signer).seal(&Seal { head: vec![head.id()], time: at(0) }).expect("a seal");
    let file = serde_json::to_vec(&seal).expect("JSON");
    sealed([("a", log.as_bytes())], &file, &trusted())
        .map_or_else(|error| error.code().as_str(), |_| "ok")
}

/// The verdict on a log that is sound by itself.
#[track_caller]
fn check(head: &Entry, entries: &[&Entry], expected: &str) {
    let log = log(entries);
    assert_eq!(ledger([("a", log.as_bytes())]).problems, []);
    assert_eq!(verdict(1, head, &log), expected);
}

#[test]
fn a_log_may_grow_but_not_shrink_or_change() {
    let first = claim(None, "8080");
    let second = claim(Some(&first), "9090");
    check(&second, &[&first, &second], "ok");
    check(&first, &[&first, &second], "ok");
    check(&second, &[&first], "seal_mismatch");
    check(&second, &[&first, &claim(Some(&first), "7070")], "seal_mismatch");

    let whole = log(&[&first, &second]);
    assert_eq!(verdict(2, &second, &whole), "unknown_key");
    assert_eq!(verdict(1, &second, &whole.replace("8080", "1")), "body_mismatch");
}

#[test]
fn only_a_sealed_loss_excuses_a_gap() {
    let first = claim(None, "8080");
    let second = claim(Some(&first), "9090");
    let loss =
        entry(Some(&second), LOSS, "gone", Refs { lost: vec![first.id()], ..Refs::default() });
    check(&second, &[&second, &loss], "seal_mismatch");
    check(&second, &[&first.clone().strip(), &second, &loss], "seal_mismatch");
    check(&second, &[&first, &second, &loss], "ok");
    check(&loss, &[&second, &loss], "ok");
}

#[test]
fn an_erasure_does_not_break_a_seal() {
    let first = claim(None, "secret");
    let refs = Refs { roots: vec![first.id()], ..Refs::default() };
    let erasure = entry(Some(&first), ERASURE, "private", refs);
    check(&first, &[&first.clone().strip(), &erasure], "ok");
}
