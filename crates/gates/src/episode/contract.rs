//! Validates a contract, refusing one that could never be met or never be broken.

use std::collections::BTreeSet;

use holo_receipts::episode::{Contract, Snapshot};

use crate::receipt::ReceiptError;

/// Checks that the terms are in range, and name only the contract's own signals, once each.
pub fn check_contract(contract: &Contract) -> Result<(), ReceiptError> {
    let refuse = |why: &str| Err(ReceiptError::Contract(why.to_owned()));
    if contract.signals.is_empty() {
        return refuse("it watches nothing");
    }
    let signals: BTreeSet<_> = contract.signals.iter().collect();
    for names in [&contract.signals, &contract.required, &contract.reopen_on] {
        let mut seen = BTreeSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return refuse(&format!("it names {name:?} twice"));
        }
        if let Some(name) = seen.difference(&signals).next() {
            let signals = contract.signals.join(", ");
            return refuse(&format!("{name:?} is not among its signals, which are {signals}"));
        }
    }
    if !(1..=100).contains(&contract.min_coverage) {
        return refuse("the least coverage must be from 1 to 100 percent");
    }
    if contract.min_snapshots < 2 {
        return refuse("it takes at least 2 snapshots to measure a distance");
    }
    if contract.max_gap == Some(0) {
        return refuse("the longest gap must be at least a second");
    }
    let triggers = contract.triggers().len() as u64;
    if !(1..=triggers).contains(&contract.reopen_at) {
        return refuse(&format!("the changes that reopen it must number from 1 to {triggers}"));
    }
    Ok(())
}

/// Refuses a snapshot that has no observer, or reads a signal that the contract does not name.
pub(super) fn check_snapshot(contract: &Contract, snapshot: &Snapshot) -> Result<(), ReceiptError> {
    ReceiptError::require_text("snapshot's observer", &snapshot.observer)?;
    let undeclared = snapshot.readings.keys().find(|name| !contract.signals.contains(name));
    undeclared.map_or(Ok(()), |name| Err(ReceiptError::Undeclared(name.clone())))
}
