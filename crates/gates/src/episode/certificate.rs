//! Issues a certificate that says whether a series of snapshots meets a contract.

use std::time::Duration;

use holo_receipts::episode::{Contract, Reading, Snapshot};
use holo_receipts::receipt::{Comparison, Completion, Doubt, Measures, Settled, Shortfall};

use super::compare;
use super::contract::{check_contract, check_snapshot};
use crate::receipt::{Receipt, ReceiptError, Recompute};

/// Issues the certificate for `snapshots`, earliest first. It covers only their time window.
///
/// A window that does not meet the contract gets a certificate that says so.
pub fn certify(
    contract: Contract,
    snapshots: Vec<Snapshot>,
) -> Result<Receipt<Completion>, ReceiptError> {
    check_contract(&contract)?;
    let (first, last) =
        snapshots.first().zip(snapshots.last()).ok_or(ReceiptError::Empty("window"))?;
    let shared = |id: &_| snapshots.iter().all(|snapshot| snapshot.episode == Some(*id));
    let episode = first.episode.filter(shared).ok_or(ReceiptError::Mixed("episode"))?;
    snapshots.iter().try_for_each(|snapshot| check_snapshot(&contract, snapshot))?;

    let neighbours = || snapshots.iter().zip(&snapshots[1..]);
    let comparisons: Vec<Comparison> =
        neighbours().map(|(from, to)| compare(from, to)).collect::<Result<_, _>>()?;
    let gap = neighbours().map(|(from, to)| elapsed(from, to)).max().unwrap_or_default();
    let coverages = snapshots.iter().map(|snapshot| coverage(&contract, snapshot));
    let measures = Measures {
        coverage: coverages.min().unwrap_or_default(),
        distance: comparisons.iter().map(|step| step.distance).max(),
        finished: last.time,
        gap: gap.as_secs() + u64::from(gap.subsec_nanos() > 0),
        snapshots: snapshots.len() as u64,
        stable: comparisons.iter().rev().take_while(|step| step.distance == 0).count() as u64,
        started: first.time,
        window: elapsed(first, last).as_secs(),
    };
    let doubts = doubts(&contract, &snapshots);
    let shortfalls = shortfalls(&contract, &measures, &snapshots);
    let status = match (doubts.is_empty(), shortfalls.is_empty()) {
        (false, _) => Settled::Uncertain,
        (true, false) => Settled::Incomplete,
        (true, true) => Settled::Complete,
    };
    Receipt::issue(Completion {
        comparisons,
        contract,
        doubts,
        episode,
        measures,
        shortfalls,
        snapshots,
        status,
    })
}

impl Recompute for Completion {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        certify(self.contract.clone(), self.snapshots.clone())
    }
}

fn elapsed(from: &Snapshot, to: &Snapshot) -> Duration {
    to.time.duration_since(from.time).unsigned_abs()
}

fn coverage(contract: &Contract, snapshot: &Snapshot) -> u64 {
    let read = contract.signals.iter().filter_map(|name| snapshot.value(name)).count();
    (100 * read / contract.signals.len()) as u64
}

fn doubts(contract: &Contract, snapshots: &[Snapshot]) -> Vec<Doubt> {
    let several = snapshots.windows(2).any(|pair| pair[0].observer != pair[1].observer);
    let unsteady = contract.signals.iter().filter(|&name| {
        snapshots.iter().any(|snapshot| snapshot.readings.get(name) == Some(&Reading::Unsteady))
    });
    let unsteady = unsteady.cloned().map(Doubt::Unsteady);
    several.then_some(Doubt::Observers).into_iter().chain(unsteady).collect()
}

fn shortfalls(contract: &Contract, measures: &Measures, snapshots: &[Snapshot]) -> Vec<Shortfall> {
    let terms = [
        (Shortfall::Window, measures.window >= contract.min_window),
        (Shortfall::Gap, contract.max_gap.is_none_or(|most| measures.gap <= most)),
        (Shortfall::Snapshots, measures.snapshots >= contract.min_snapshots),
        (Shortfall::Coverage, measures.coverage >= contract.min_coverage),
        (Shortfall::Distance, measures.distance.is_some_and(|most| most <= contract.max_distance)),
        (Shortfall::Stable, measures.stable >= contract.min_stable),
    ];
    let always_read = |name: &str| snapshots.iter().all(|snapshot| snapshot.value(name).is_some());
    let required = contract.required.iter();
    let required = required.map(|name| (Shortfall::Required(name.clone()), always_read(name)));
    terms.into_iter().chain(required).filter_map(|(term, met)| (!met).then_some(term)).collect()
}
