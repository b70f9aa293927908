//! A snapshot is written as one character for each of the signals `a` and `b`: its value, `?` if
//! it could not be read, or `~` if it changed while being read.

use holo_chain::EntryId;
use holo_identity::Digest;
use holo_receipts::episode::{Contract, Reading, Snapshot};
use holo_receipts::receipt::{Completion, Condition, Doubt, Reopen, Settled, Shortfall};

use super::*;
use crate::receipt::tests::{at, code};
use crate::receipt::{Receipt, ReceiptError};

fn contract(adjust: impl FnOnce(&mut Contract)) -> Contract {
    let mut contract = Contract { signals: vec!["a".into(), "b".into()], ..Contract::default() };
    adjust(&mut contract);
    contract
}

fn snapshot(second: i64, values: &str) -> Snapshot {
    let reading = |value: char| match value {
        '?' => Reading::Unread { why: "it does not parse".into() },
        '~' => Reading::Unsteady,
        _ => Reading::Value { digest: Digest::of(&[value as u8]), shown: value.into() },
    };
    Snapshot {
        environment: Digest::of(b"here"),
        episode: Some(EntryId(Digest::of(b"episode"))),
        observer: "host".into(),
        readings: ["a".into(), "b".into()].into_iter().zip(values.chars().map(reading)).collect(),
        time: at(second),
    }
}

/// Snapshots ten seconds apart.
fn window(all: &str) -> Vec<Snapshot> {
    (0..).step_by(10).zip(all.split(' ')).map(|(at, values)| snapshot(at, values)).collect()
}

fn trigger(values: &str) -> Snapshot {
    Snapshot { episode: None, ..snapshot(99, values) }
}

pub(crate) fn settled() -> Receipt<Completion> {
    certify(contract(|_| {}), window("11 11 11")).unwrap()
}

pub(crate) fn reopened() -> Receipt<Reopen> {
    reopen_by("21", &["a moved"]).unwrap()
}

fn reopen_by(values: &str, reasons: &[&str]) -> Result<Receipt<Reopen>, ReceiptError> {
    let reasons = reasons.iter().map(|&reason| reason.to_owned()).collect();
    reopen(bind(&settled(), &snapshot(20, "11"), &trigger(values))?, reasons)
}

#[track_caller]
fn check(all: &str, adjust: impl FnOnce(&mut Contract), expected: &[Shortfall]) {
    let certificate = certify(contract(adjust), window(all)).unwrap();
    assert_eq!(certificate.shortfalls, expected);
    assert_eq!(certificate.status == Settled::Complete, expected.is_empty());
}

#[test]
fn each_term_holds_at_its_limit_and_bites_past_it() {
    use Shortfall::{Coverage, Distance, Gap, Required, Snapshots, Stable, Window};
    let just_met: fn(&mut Contract) =
        |terms| (terms.min_window, terms.max_gap, terms.min_stable) = (20, Some(10), 2);
    check("11 11 11", just_met, &[]);
    check("11 11 11", |terms| (terms.min_window, terms.max_gap) = (21, Some(9)), &[Window, Gap]);
    check("11 11", |_| {}, &[Snapshots]);
    check("11", |_| {}, &[Snapshots, Distance, Stable]);
    check("11 21 21", |_| {}, &[Distance]);
    check("11 21 21", |terms| terms.max_distance = 1, &[]);
    check("11 11 21", |terms| terms.max_distance = 1, &[Stable]);
    check("1? 1? 1?", |_| {}, &[Coverage]);
    check("1? 1? 1?", |terms| (terms.min_coverage, terms.required) = (50, vec!["a".into()]), &[]);
    let required = [Required("b".into())];
    let needs_b =
        |terms: &mut Contract| (terms.min_coverage, terms.required) = (50, vec!["b".into()]);
    check("1? 1? 1?", needs_b, &required);
}

#[test]
fn a_change_cannot_hide_behind_a_failed_reading() {
    check("11 1? 12 12", |terms| terms.min_coverage = 50, &[Shortfall::Distance]);
}

#[test]
fn doubt_outranks_a_shortfall() {
    let mut snapshots = window("11 ~1");
    snapshots[1].observer = "another host".into();
    let certificate = certify(contract(|_| {}), snapshots).unwrap();
    assert_eq!(certificate.doubts, [Doubt::Observers, Doubt::Unsteady("a".into())]);
    assert_eq!(certificate.status, Settled::Uncertain);
}

#[test]
fn snapshots_that_make_no_window_are_refused() {
    let refusal = |spoil: fn(&mut Vec<Snapshot>)| {
        let mut snapshots = window("11 11 11");
        spoil(&mut snapshots);
        code(certify(contract(|_| {}), snapshots))
    };
    assert_eq!(refusal(Vec::clear), "empty");
    assert_eq!(refusal(|all| all[1] = all[0].clone()), "out_of_order");
    assert_eq!(refusal(|all| all[1].episode = None), "mixed_snapshots");
    assert_eq!(refusal(|all| all[1].environment = Digest::of(b"there")), "mixed_snapshots");
    let undeclared = certify(contract(|terms| terms.signals.truncate(1)), window("11"));
    assert_eq!(code(undeclared), "undeclared_signal");
}

#[test]
fn a_contract_must_be_able_to_hold_and_to_bite() {
    let spoilers: [fn(&mut Contract); 8] = [
        |terms| terms.signals.clear(),
        |terms| terms.signals.push("a".into()),
        |terms| terms.required.push("c".into()),
        |terms| terms.min_coverage = 0,
        |terms| terms.min_snapshots = 1,
        |terms| terms.max_gap = Some(0),
        |terms| terms.reopen_at = 0,
        |terms| terms.reopen_at = 3,
    ];
    for spoil in spoilers {
        assert_eq!(code(check_contract(&contract(spoil))), "invalid_contract");
    }
}

#[test]
fn a_comparison_must_start_at_the_terminal_snapshot_and_leave_the_episode() {
    let (certificate, last, later) = (settled(), snapshot(20, "11"), trigger("21"));
    let mismatch = |from, to: Snapshot| bind(&certificate, from, &to).unwrap_err();
    let alike = snapshot(10, "11");
    assert_eq!(mismatch(&alike, later.clone()), BoundaryError::Start.into());
    let elsewhere = Snapshot { environment: Digest::of(b"there"), ..later.clone() };
    assert_eq!(mismatch(&last, elsewhere), BoundaryError::Environment.into());
    let too_early = Snapshot { time: at(20), ..later.clone() };
    assert_eq!(mismatch(&last, too_early), BoundaryError::Time.into());
    assert_eq!(mismatch(&last, snapshot(99, "21")), BoundaryError::SameEpisode.into());

    let incomplete = certify(contract(|_| {}), window("22 11 11")).unwrap();
    assert_eq!(code(bind(&incomplete, &last, &later)), "not_complete");
}

#[test]
fn the_condition_is_the_declared_one_and_unknown_when_unread() {
    use Condition::{NotSatisfied, Satisfied, Unknown};
    let conditions = |adjust: fn(&mut Contract)| {
        let certificate = certify(contract(adjust), window("11 11 11")).unwrap();
        ["11", "21", "22", "2?", "1?"].map(|values| {
            bind(&certificate, &snapshot(20, "11"), &trigger(values)).unwrap().condition()
        })
    };
    assert_eq!(conditions(|_| {}), [NotSatisfied, Satisfied, Satisfied, Satisfied, Unknown]);
    let only_b = conditions(|terms| terms.reopen_on.push("b".into()));
    assert_eq!(only_b, [NotSatisfied, NotSatisfied, Satisfied, Unknown, Unknown]);
    let both = conditions(|terms| terms.reopen_at = 2);
    assert_eq!(both, [NotSatisfied, NotSatisfied, Satisfied, Unknown, NotSatisfied]);
}

#[test]
fn a_reopen_needs_its_condition_and_distinct_reasons() {
    assert_eq!(reopened().certificate, settled().to_unchecked());
    assert_eq!(code(reopen_by("11", &["why"])), "condition_not_satisfied");
    assert_eq!(code(reopen_by("1?", &["why"])), "condition_unknown");
    assert_eq!(code(reopen_by("21", &[])), "empty");
    assert_eq!(code(reopen_by("21", &["why", "why"])), "repeated_reason");
}
