//! Times the budget kernel on one core, with items that all reach the seventh decision.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use holo_budget::{
    Allocation, Ask, DeliveryError, Fraction, Frame, Item, Kernel, Pack, Policy, Reason, Scope,
    State, Transport,
};

use crate::measure::{Sample, interleave, met, own_peak};

const ROUNDS: usize = 7;
const TARGET_PER_SECOND: f64 = 1e6;
/// The distinct items. Each pass over them is a window, so the bar keeps moving.
const BATCH: usize = 10_000;

/// Counts deliveries, so that no transport's cost is timed.
struct Counter(usize);

impl Transport for Counter {
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError> {
        black_box(ask);
        self.0 += 1;
        Ok(())
    }
}

pub(crate) fn run(count: usize) -> Result<()> {
    let count = count.max(BATCH);
    let teams: Vec<_> = (0..8).map(|team| Scope::default().child(&format!("t{team}"))).collect();
    let scopes: Vec<_> = (0..64).map(|n| teams[n % teams.len()].child(&format!("s{n}"))).collect();
    let allocation = Allocation { ceiling: Some(1_000), weight: 0.5 };
    let allocations = teams.iter().map(|team| (team.to_string(), allocation)).collect();
    let pack = Pack::new(Policy { budget: 3_000, scopes: allocations, ..Policy::naive() })?
        .discard_when(|item| item.flag("out_of_scope"))
        .require("a payload", |item| !item.payload.trim().is_empty());
    let items = items();
    let lines = items.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;

    let [kernel, parsing] =
        interleave(ROUNDS, |_| decide(&pack, &items, &scopes, count), |_| parse(&lines, count))?;
    let rate = f64::from(u32::try_from(count)?) / kernel.time.as_secs_f64();
    let verdict = met(rate >= TARGET_PER_SECOND);
    let (time, base) = (kernel.time, parsing.time);
    println!(
        "| seven decisions, {count} items: {rate:.0} a second | {time:.1?} | {} MiB | parsing them from \
         JSON | {base:.1?} | {:.2}x | at least {TARGET_PER_SECOND} a second: {verdict} |",
        kernel.peak_bytes >> 20,
        time.div_duration_f64(base),
    );
    Ok(())
}

fn items() -> Vec<Item> {
    let mut random = fastrand::Rng::with_seed(1);
    let item = |n| Item {
        changes: vec!["substantive".into(), "transient_failure".into()],
        model_confidence: Fraction::percent(random.u8(..60)),
        source: format!("source-{}", random.u8(..50)),
        stakes: Fraction::percent(random.u8(..=100)),
        ..Item::new(format!("item-{n}"), "The cited value changed; should the claim follow it?")
    };
    (0..BATCH).map(item).collect()
}

fn decide(pack: &Pack, items: &[Item], scopes: &[Scope], count: usize) -> Result<Sample> {
    let mut kernel = Kernel::new(pack, State::default(), Counter(0));
    kernel.store.exclude_transient("source-0");
    let mut gated = 0;
    let start = Instant::now();
    for (n, (item, scope)) in
        items.iter().cycle().zip(scopes.iter().cycle()).take(count).enumerate()
    {
        kernel.store.roll_over((n / BATCH) as u64);
        let Ok(outcome) = kernel.evaluate(black_box(item), Frame::new(scope, 3));
        gated += usize::from(matches!(black_box(&outcome).reason, Reason::Gate(_)));
    }
    let time = start.elapsed();
    ensure!(gated == count, "only {gated} of {count} items reached the last decision");
    ensure!((1..count).contains(&kernel.transport.0), "all the asks met the same fate");
    Ok(Sample { time, peak_bytes: own_peak() })
}

fn parse(lines: &[String], count: usize) -> Result<Sample> {
    let start = Instant::now();
    for line in lines.iter().cycle().take(count) {
        black_box(serde_json::from_str::<Item>(line)?);
    }
    Ok(Sample { time: start.elapsed(), peak_bytes: 0 })
}
