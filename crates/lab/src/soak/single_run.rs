//! The predicates that judge a single uninterrupted run.

use std::collections::BTreeSet;

use serde_json::json;

use super::{PredicateResult, RING, Run, Turn, UsageError};

const MAX_RESIDUAL: f64 = 1e-6;
const MAX_ENTRIES_PER_TURN: usize = 4;
const MAX_GENERATIONS: usize = 2;
/// How many turns to skip at first, while the beliefs are still near where they started.
const WARM_UP: usize = 2;
// These detect collapse and freezing, not drift. docs/design/durability.md has the healthy band they lie under.
const DISTANCE_FLOOR: f64 = 1.0;
const MOVEMENT_FLOOR: f64 = 0.5;

/// P1: every invariant holds after every turn.
pub fn closure(run: &Run) -> PredicateResult {
    let breached: Vec<_> =
        run.turns.iter().filter(|turn| !invariants_hold(turn)).map(|turn| turn.index).collect();
    let fault = breached.first().map(|turn| format!("an invariant is broken after turn {turn}"));
    let held = format!(
        "the ledger, the journal and the debts verify after each of {} turns",
        run.turns.len()
    );
    PredicateResult::new(
        "P1_closure",
        empty_run_fault(run).or(fault),
        held,
        json!({"breached": breached}),
    )
}

/// P3: the ledger never shrinks, and neither it nor the checkpoints outgrow their bounds.
pub fn bounded_resources(run: &Run) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P3_bounded_resources";
    run.require_no_reboot(NAME)?;
    let (mut entries, mut fault) = (0, empty_run_fault(run));
    for turn @ Turn { index, .. } in &run.turns {
        let wrong = if turn.entries < entries {
            Some("the ledger shrank")
        } else if turn.entries > MAX_ENTRIES_PER_TURN * (index + 1) {
            Some("the ledger outgrew its bound")
        } else {
            (turn.generations > MAX_GENERATIONS).then_some("old checkpoints were left")
        };
        fault = fault.or(wrong.map(|wrong| format!("{wrong} in turn {index}")));
        entries = turn.entries;
    }
    let bound = MAX_ENTRIES_PER_TURN * run.turns.len();
    let generations = run.turns.iter().map(|turn| turn.generations).max().unwrap_or(0);
    let peak_rss = run.turns.iter().filter_map(|turn| turn.peak_rss).max();
    let held = format!("{entries} entries of at most {bound}, and {generations} checkpoints");
    let metrics = json!({"entries": entries, "bound": bound, "generations": generations, "peak_rss": peak_rss});
    Ok(PredicateResult::new(NAME, fault, held, metrics))
}

/// P5b: the beliefs neither collapse onto their start nor freeze.
pub fn anchor_stability(run: &Run) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P5b_anchor_stability";
    run.require_no_reboot(NAME)?;
    let sorted = |value: fn(&Turn) -> Option<f64>| {
        let mut values: Vec<_> = run.turns.iter().skip(WARM_UP).filter_map(value).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let (distances, movements) = (sorted(|turn| Some(turn.distance)), sorted(|turn| turn.movement));
    let least = distances.first().copied().unwrap_or(0.0);
    let median = movements.get(movements.len() / 2).copied().unwrap_or(0.0);
    let fault = if distances.len() < 2 || movements.len() < 2 {
        Some("there are too few turns after the warm-up")
    } else if !distances.iter().chain(&movements).all(|value| value.is_finite()) {
        Some("a measurement is not a number")
    } else if least <= DISTANCE_FLOOR {
        Some("the beliefs collapsed onto their start")
    } else {
        (median <= MOVEMENT_FLOOR).then_some("the beliefs froze")
    };
    let held = format!("least distance {least:.2}, median movement {median:.2}");
    let metrics = json!({
        "min_distance": least, "max_distance": distances.last(), "distance_floor": DISTANCE_FLOOR,
        "median_movement": median, "movement_floor": MOVEMENT_FLOOR,
    });
    Ok(PredicateResult::new(NAME, fault.map(str::to_owned), held, metrics))
}

/// P5c: over more than one lap, no answer is empty and they are not all the same.
pub fn coherence(run: &Run) -> PredicateResult {
    let distinct = run.turns.iter().map(|turn| &turn.output).collect::<BTreeSet<_>>().len();
    let fault = match run.turns.iter().find(|turn| turn.output.trim().is_empty()) {
        Some(turn) => Some(format!("the answer of turn {} is empty", turn.index)),
        None if run.turns.len() <= RING => Some("the run is no longer than one lap".into()),
        None => (distinct < 2).then(|| "every answer is the same".into()),
    };
    let held = format!("{distinct} different answers, and none empty");
    PredicateResult::new("P5c_coherence", fault, held, json!({"distinct": distinct}))
}

/// Whether no invariant was broken. A NaN residual counts as broken.
pub(super) fn invariants_hold(turn: &Turn) -> bool {
    turn.residual.abs() < MAX_RESIDUAL
}

fn empty_run_fault(run: &Run) -> Option<String> {
    run.turns.is_empty().then(|| "no turn was run".into())
}
