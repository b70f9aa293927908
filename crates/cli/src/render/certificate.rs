//! An episode's certificate and reopen receipt as text.

use holo_ledger::episode::{Reading, Snapshot};
use holo_receipts::receipt::{Completion, Doubt, Reopen, Shortfall};

use super::style::counted;

pub(crate) fn describe_certificate(certificate: &Completion) -> Vec<String> {
    let Completion { episode, status, .. } = certificate;
    let heading = format!("episode {episode:.8} is {status} for {}", window(certificate));
    std::iter::once(heading).chain(objections(certificate)).collect()
}

pub(crate) fn describe_reopen(receipt: &Reopen) -> Vec<String> {
    let certificate = &receipt.certificate.body;
    let mut lines = describe_certificate(certificate);
    lines.extend(
        certificate.snapshots.last().into_iter().flat_map(|last| changes(last, &receipt.trigger)),
    );
    lines.extend(receipt.reasons.iter().map(|reason| format!("because: {reason}")));
    lines
}

pub(crate) fn window(Completion { measures, .. }: &Completion) -> String {
    let count = counted(measures.snapshots, "snapshot", "snapshots");
    format!("{count}, {:.0} to {:.0}", measures.started, measures.finished)
}

pub(crate) fn objections(certificate: &Completion) -> impl Iterator<Item = String> {
    let Completion { contract, doubts, measures, shortfalls, .. } = certificate;
    let doubts = doubts.iter().map(|doubt| match doubt {
        Doubt::Observers => "the snapshots come from more than one machine".to_owned(),
        Doubt::Unsteady(signal) => format!("{signal} changed while a snapshot was being taken"),
    });
    let least = |what, is, needs, unit| format!("{what} {is}{unit}, needs {needs}{unit}");
    let most = |what, is, limit, unit| format!("{what} {is}{unit}, at most {limit}{unit} allowed");
    doubts.chain(shortfalls.iter().map(move |shortfall| match shortfall {
        Shortfall::Window => least("window", measures.window, contract.min_window, "s"),
        Shortfall::Gap => most("gap", measures.gap, contract.max_gap.unwrap_or_default(), "s"),
        Shortfall::Snapshots => least("snapshots", measures.snapshots, contract.min_snapshots, ""),
        Shortfall::Coverage => least("coverage", measures.coverage, contract.min_coverage, "%"),
        Shortfall::Distance => match measures.distance {
            Some(distance) => most("distance", distance, contract.max_distance, ""),
            None => "no distance has been measured".to_owned(),
        },
        Shortfall::Stable => least("stable run", measures.stable, contract.min_stable, ""),
        Shortfall::Required(signal) => format!("{signal} is required, and was not always read"),
    }))
}

pub(crate) fn changes(from: &Snapshot, to: &Snapshot) -> Vec<String> {
    let differing = to.readings.keys().filter(|name| from.value(name) != to.value(name));
    differing
        .map(|signal| {
            format!("{signal} was {}, is now {}", reading(from, signal), reading(to, signal))
        })
        .collect()
}

pub(crate) fn reading(snapshot: &Snapshot, signal: &str) -> String {
    match snapshot.readings.get(signal) {
        Some(Reading::Value { shown, .. }) => shown.clone(),
        Some(Reading::Unread { why }) => format!("unread ({why})"),
        Some(Reading::Unsteady) => "unread (it changed while it was read)".to_owned(),
        None => "unread".to_owned(),
    }
}
