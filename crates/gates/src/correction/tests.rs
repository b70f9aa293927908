//! Tests each rule of each stage with one case that passes and one that fails.

use holo_chain::{EntryId, Strand};
use holo_identity::{Digest, Hex};
use holo_receipts::proposal::{Outcome, Run, Verification};
use jiff::Timestamp;

use super::*;

fn id(n: usize) -> EntryId {
    EntryId(Digest::of(&n.to_be_bytes()))
}

/// Claim `n` has the `n`th character as its value; `.` leaves it out.
fn claims(values: &str) -> Baseline {
    let values = values.bytes().enumerate().filter(|&(_, value)| value != b'.');
    Baseline(values.map(|(n, value)| (id(n), Digest::of(&[value]))).collect())
}

/// On the claims `ab`: support, extension, `c` for a correction to `x`, `y` for one to `y`, `!` for
/// one without evidence, `?` for unknown, and `.` for silence.
fn report(observer: u8, marks: &str) -> Report {
    let correction = |value, evidence| Mark::Correction { evidence, value: Digest::of(&[value]) };
    let mark = |letter| match letter {
        's' => Some(Mark::Support),
        'e' => Some(Mark::Extension { evidence: Some(id(99)) }),
        'c' => Some(correction(b'x', Some(id(99)))),
        'y' => Some(correction(b'y', Some(id(99)))),
        '!' => Some(correction(b'x', None)),
        '?' => Some(Mark::Unknown),
        _ => None,
    };
    let marks =
        marks.chars().enumerate().filter_map(|(n, sign)| Some((id(n), mark(sign)?))).collect();
    Report { baseline: claims("ab").digest(), marks, observer: Strand::from_bytes([observer; 8]) }
}

fn compared(ours: &str, theirs: &str) -> Comparison {
    compare(&claims("ab"), [&report(1, ours), &report(2, theirs)]).unwrap()
}

/// One character for each condition: `+` met, `-` unmet, `?` unavailable.
fn run(against: &str, nonce: u8, outcomes: &str) -> Run {
    let outcome = |sign| match sign {
        '+' => Outcome::Met,
        '-' => Outcome::Unmet,
        _ => Outcome::Unavailable,
    };
    Run {
        claims: claims(against).digest(),
        nonce: Hex([nonce; 16]),
        outcomes: outcomes.chars().enumerate().map(|(n, sign)| (id(n), outcome(sign))).collect(),
        time: Timestamp::from_second(nonce.into()).unwrap(),
    }
}

/// `ab` becomes `xy`. Each claim owns the conditions listed for it.
fn judge(owned: [&[usize]; 2], before: Run, after: Run) -> Result<Judgement, Refusal> {
    let owners = (0..2).map(|n| (id(n), owned[n].iter().copied().map(id).collect())).collect();
    let transition = Transition::new(claims("ab"), &claims("xy")).unwrap();
    verify(&transition, &owners, &Verification { after, before })
}

fn judged(before: &str, after: &str) -> Judgement {
    judge([&[0], &[1]], run("ab", 1, before), run("xy", 2, after)).unwrap()
}

fn verified() -> Verified {
    judged("--+", "+++").verified().unwrap()
}

#[test]
fn findings_are_compared_without_a_vote() {
    for (ours, theirs, accord, consensus) in [
        ("ss", "ss", Accord::Agreement, Consensus::Insufficient),
        ("cs", "cs", Accord::Correction, Consensus::Justified),
        ("es", "ss", Accord::Extension, Consensus::Justified),
        ("es", "es", Accord::Extension, Consensus::Justified),
        ("cs", "ss", Accord::Conflict, Consensus::Conflicted),
        ("c?", "es", Accord::Conflict, Consensus::Conflicted),
        ("cs", "?s", Accord::Unknown, Consensus::Insufficient),
        ("cs", ".s", Accord::Unknown, Consensus::Insufficient),
        ("cs", "!?", Accord::Correction, Consensus::Insufficient),
        ("cs", "!s", Accord::Correction, Consensus::Blocked),
    ] {
        for comparison in [compared(ours, theirs), compared(theirs, ours)] {
            assert!(comparison.claims().any(|found| found == (id(0), accord)), "{ours} {theirs}");
            assert_eq!(comparison.consensus(), consensus, "{ours} {theirs}");
        }
    }
}

#[test]
fn only_two_observers_of_one_baseline_are_compared() {
    let refusal = |of, theirs| compare(&claims(of), [&report(1, "cs"), &theirs]).unwrap_err();
    assert_eq!(refusal("ab", report(1, "cs")), Refusal::SameObserver);
    assert_eq!(refusal("az", report(2, "cs")), Refusal::OtherBaseline);
    assert_eq!(refusal("ab", report(2, "css")), Refusal::UnknownClaim(id(2)));
}

#[test]
fn a_proposal_replaces_exactly_what_both_observers_corrected() {
    let proposed =
        |ours, theirs, now, new| propose(&compared(ours, theirs), &claims(now), &claims(new));
    assert_eq!(proposed("cs", "cs", "ab", "x").unwrap().after(), &claims("xb"));
    for (outcome, refusal) in [
        (proposed("cs", "ss", "ab", "x"), Refusal::Unjustified(Consensus::Conflicted)),
        (proposed("cs", "!s", "ab", "x"), Refusal::Unjustified(Consensus::Blocked)),
        (proposed("cs", "cs", "az", "x"), Refusal::OtherBaseline),
        (proposed("ce", "cs", "ab", "x"), Refusal::Extension(id(1))),
        (proposed("cs", "cs", "ab", "xx"), Refusal::OtherReplacements),
        (proposed("cc", "cc", "ab", "x"), Refusal::OtherReplacements),
        (proposed("cs", "cs", "ab", "a"), Refusal::NoOp(id(0))),
        (proposed("cs", "ys", "ab", "x"), Refusal::OtherValue(id(0))),
        (Transition::new(claims("ab"), &claims("")), Refusal::NoCorrection),
        (Transition::new(claims("ab"), &claims("..x")), Refusal::UnknownClaim(id(2))),
    ] {
        assert_eq!(outcome, Err(refusal));
    }
}

#[test]
fn the_first_verdict_that_applies_wins() {
    for (before, after, verdict) in [
        ("--+", "+++", CorrectionStatus::Verified),
        ("---", "+++", CorrectionStatus::Verified),
        ("-+?", "+-+", CorrectionStatus::Unresolved),
        ("--+", "++?", CorrectionStatus::Unresolved),
        ("--+", "++-", CorrectionStatus::Regression),
        ("--+", "-+-", CorrectionStatus::Regression),
        ("---", "++-", CorrectionStatus::Insufficient),
        ("-+-", "+++", CorrectionStatus::Insufficient),
    ] {
        let judgement = judged(before, after);
        assert_eq!(judgement.verdict(), verdict, "{before} {after}");
        assert_eq!(judgement.verified().is_ok(), verdict == CorrectionStatus::Verified);
    }
}

#[test]
fn evidence_must_be_about_this_transition() {
    let (before, after) = (|| run("ab", 1, "--"), || run("xy", 2, "++"));
    let own: [&[usize]; 2] = [&[0], &[1]];
    let many = |sign: &str| sign.repeat(MAX_CONDITIONS + 1);
    for (outcome, refusal) in [
        (judge(own, run("xy", 1, "--"), after()), Refusal::OtherBaseline),
        (judge(own, before(), run("ab", 2, "++")), Refusal::OtherBaseline),
        (judge(own, before(), run("xy", 2, "+++")), Refusal::OtherConditions),
        (judge(own, before(), run("xy", 1, "++")), Refusal::ReusedRun),
        (judge([&[0], &[]], before(), after()), Refusal::Unowned),
        (judge([&[0], &[5]], before(), after()), Refusal::Unowned),
        (judge([&[0], &[0]], before(), after()), Refusal::SharedCondition(id(0))),
        (
            judge(own, run("ab", 1, &many("-")), run("xy", 2, &many("+"))),
            Refusal::TooManyConditions,
        ),
    ] {
        assert_eq!(outcome, Err(refusal));
    }
}

#[test]
fn the_signed_digest_covers_the_evidence() {
    let digest = |records: &[EntryId]| bind(&verified(), records);
    assert_ne!(digest(&[id(7), id(8)]), digest(&[id(7), id(9)]));
    assert_ne!(digest(&[id(7), id(8)]), digest(&[id(7)]));
}

#[test]
fn a_transition_follows_only_its_own_baseline_and_only_once() {
    let head = succeed(&claims("ab"), &verified()).unwrap();
    assert_eq!(head, claims("xy"));
    assert_eq!(succeed(&head, &verified()), Err(Refusal::NotTheHead));
}

#[test]
fn a_second_look_needs_a_new_run_at_the_head() {
    let look = |head, nonce, found| reobserve(&claims(head), &verified(), &run("xy", nonce, found));
    assert_eq!(look("xy", 3, "+++"), Ok(Reobservation::Confirmed));
    assert_eq!(look("xy", 3, "+-+"), Ok(Reobservation::Changed));
    assert_eq!(look("xy", 3, "?-+"), Ok(Reobservation::Unresolved));
    assert_eq!(look("xz", 3, "+++"), Err(Refusal::NotTheHead));
    assert_eq!(look("xy", 2, "+++"), Err(Refusal::ReusedRun));
    assert_eq!(look("xy", 0, "+++"), Err(Refusal::ReusedRun));
    assert_eq!(look("xy", 3, "++"), Err(Refusal::OtherConditions));
}
