//! Computes the difference between two snapshots.

use std::collections::BTreeSet;

use holo_identity::{Digest, to_canonical};
use holo_receipts::episode::Snapshot;
use holo_receipts::receipt::Comparison;

use crate::receipt::ReceiptError;

/// Compares `to` with an earlier snapshot of the same environment.
///
/// A signal that only one of them could read adds to the distance, so a change cannot hide behind
/// a failed reading.
pub fn compare(from: &Snapshot, to: &Snapshot) -> Result<Comparison, ReceiptError> {
    if from.environment != to.environment {
        return Err(ReceiptError::Mixed("environment"));
    }
    if to.time <= from.time {
        return Err(ReceiptError::OutOfOrder);
    }
    let [mut added, mut changed, mut kept, mut removed]: [Vec<String>; 4] = Default::default();
    for name in from.readings.keys().chain(to.readings.keys()).collect::<BTreeSet<_>>() {
        let list = match (from.value(name), to.value(name)) {
            (None, None) => continue,
            (None, Some(_)) => &mut added,
            (Some(_), None) => &mut removed,
            (was, now) if was == now => &mut kept,
            _ => &mut changed,
        };
        list.push(name.clone());
    }
    let distance = (added.len() + changed.len() + removed.len()) as u64;
    let (from, to) = (Digest::of(&to_canonical(from)?), Digest::of(&to_canonical(to)?));
    Ok(Comparison { added, changed, distance, from, kept, removed, to })
}
