//! The kernel through its public API: invariants over random inputs, and each part a host supplies.

mod admission;
mod decisions;
mod host;
mod streams;

use holo_budget::{
    Allocation, Fraction, Frame, Item, Kernel, Outcome, Policy, Scope, Store, Transport,
};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PATHS: &[&str] = &["r", "r/a", "r/a/x", "r/a/y", "r/ab", "r/b"];
const SOURCES: &[&str] = &["ci", "pager", "mail"];
const KINDS: &[&str] = &["substantive", "cosmetic", "polish", "transient_failure", "other"];

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// An item with these stakes and this model confidence, in hundredths.
fn item(id: &str, stakes: u8, model_confidence: u8) -> Item {
    Item {
        stakes: Fraction::percent(stakes),
        model_confidence: Fraction::percent(model_confidence),
        ..Item::new(id, "Go ahead?")
    }
}

fn judge<S, T>(kernel: &mut Kernel<S, T>, item: &Item, path: &str) -> Outcome<'static>
where
    S: Store<Error: std::fmt::Debug>,
    T: Transport,
{
    kernel.evaluate(item, Frame::new(&Scope::new(path), 3)).expect("a sound store").into_owned()
}

/// An item that reaches admission.
fn asks() -> impl Strategy<Value = Item> {
    (0..12, 0..=100_u8, 0..60_u8, select(SOURCES)).prop_map(|(id, stakes, sure, source)| Item {
        source: source.into(),
        ..item(&format!("i{id}"), stakes, sure)
    })
}

/// An item that can end anywhere.
fn items() -> impl Strategy<Value = Item> {
    let changes = vec(select(KINDS).prop_map(String::from), 0..4);
    (asks(), 0..=100_u8, changes, 0..8).prop_map(|(mut item, sure, changes, flaw)| {
        item.meta.insert("out_of_scope".into(), (flaw == 0).into());
        if flaw == 1 {
            item.payload = " ".into();
        }
        Item { changes, model_confidence: Fraction::percent(sure), ..item }
    })
}

fn scoped(items: impl Strategy<Value = Item>) -> impl Strategy<Value = Vec<(Item, &'static str)>> {
    vec((items, select(PATHS)), 0..30)
}

fn policies() -> impl Strategy<Value = Policy> {
    let allocation = (prop::option::of(1..15_u32), 0.05..3.0)
        .prop_map(|(ceiling, weight)| Allocation { ceiling, weight });
    let scopes = btree_map(select(PATHS).prop_map(String::from), allocation, 0..4);
    (1..12_u32, [0..=100_u8, 0..=100], scopes).prop_map(|(budget, mut ends, scopes)| {
        ends.sort_unstable();
        let [base, cap] = ends.map(|end| Fraction::percent(end).get());
        Policy { base, budget, cap, scopes, ..Policy::naive() }
    })
}
