//! The predicates that compare runs, across a reboot or a kill.

use serde_json::json;

use super::single_run::invariants_hold;
use super::{CommitProbe, Interruption, PredicateResult, Probe, Run, Turn, UsageError};

/// A stored claim must be among this many top search results.
const MAX_RANK: usize = 5;

/// P2a: two independent runs are the same.
pub fn determinism(first: &Run, second: &Run) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P2a_determinism";
    first.require_no_reboot(NAME)?;
    second.require_no_reboot(NAME)?;
    let at = divergence(&first.turns, &second.turns);
    let fault = at.map(|turn| format!("two runs differ from turn {turn}"));
    Ok(PredicateResult::new(
        NAME,
        fault,
        "two runs are identical".into(),
        json!({"first_divergence": at}),
    ))
}

/// P2b: a reboot changes nothing, before it or after it.
pub fn reboot_transparency(baseline: &Run, rebooted: &Run) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P2b_reboot_transparency";
    baseline.require_no_reboot(NAME)?;
    let reboot = rebooted.require_reboot(NAME)?;
    let at = divergence(&baseline.turns, &rebooted.turns);
    let after = divergence(tail(baseline, reboot), tail(rebooted, reboot));
    let fault = at
        .or(after.map(|_| reboot))
        .map(|turn| format!("the rebooted run differs from turn {turn}"));
    let more = tail(rebooted, reboot).len();
    let held =
        format!("{reboot} turns, a reboot and {more} more are identical to {}", reboot + more);
    let metrics = json!({"first_divergence": at, "post_reboot_transparent": after.is_none()});
    Ok(PredicateResult::new(NAME, fault, held, metrics))
}

/// P4: two recoveries match each other and the baseline.
pub fn recovery_determinism(
    baseline: &Run,
    recoveries: &[Run; 2],
) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P4_recovery_determinism";
    let fault = recovery_fault(NAME, baseline, recoveries)?;
    let turns = recoveries[0].turns.len();
    let held = format!("two recoveries repeat the baseline's last {turns} turns");
    Ok(PredicateResult::new(NAME, fault.map(str::to_owned), held, json!({"tail": turns})))
}

/// P4: what loads after a kill is what was committed: no less, and no more.
pub fn commit_point(probe: Option<CommitProbe>) -> PredicateResult {
    let fault = probe.map_or(Some("no commit was probed"), commit_fault);
    let (expected, found) =
        (probe.map(|probe| probe.expected.turns), probe.and_then(|probe| probe.found));
    let held =
        format!("the {} committed turns load, with exactly their claims", expected.unwrap_or(0));
    let metrics = json!({"committed": expected, "recovered": found.map(|found| found.turns)});
    PredicateResult::new("P4_commit_point", fault.map(str::to_owned), held, metrics)
}

/// P4: at every cut point, [`commit_point`] and [`recovery_determinism`] hold, and so does P1.
pub fn arbitrary_interruption(
    baseline: &Run,
    all: &[Interruption],
) -> Result<PredicateResult, UsageError> {
    const NAME: &str = "P4_arbitrary_interruption";
    let mut faults = Vec::new();
    if all.is_empty() {
        faults.push("no cut point was tried".to_owned());
    }
    let mut cuts = serde_json::Map::new();
    for Interruption { commit, cut, recoveries } in all {
        let is_whole = recoveries.iter().flat_map(|run| &run.turns).all(invariants_hold);
        let resumes = recoveries.iter().all(|run| run.reboot == Some(commit.expected.turns));
        let fault = commit_fault(*commit)
            .or(recovery_fault(NAME, baseline, recoveries)?)
            .or((!resumes).then_some("a recovery began at the wrong turn"))
            .or((!is_whole).then_some("an invariant is broken after recovery"));
        cuts.insert(cut.clone(), fault.is_none().into());
        faults.extend(fault.map(|fault| format!("{cut}: {fault}")));
    }
    let fault = (!faults.is_empty()).then(|| faults.join("; "));
    let held = format!("the same after a kill at each of {} cut points", all.len());
    Ok(PredicateResult::new(NAME, fault, held, json!({"cuts": cuts})))
}

/// P5a: what was stored is found again, across the `reboot` and a rebuilt index.
pub fn recall_precision(probes: &[Probe], reboot: usize) -> PredicateResult {
    let is_found = |probe: &Probe| probe.rank.is_some_and(|rank| (1..=MAX_RANK).contains(&rank));
    let fault = if !probes.iter().all(is_found) {
        Some(format!("a stored claim is not in the top {MAX_RANK}"))
    } else if !probes.iter().any(|probe| probe.registered < reboot && reboot <= probe.queried) {
        Some("no probe spans the reboot".into())
    } else {
        (!probes.iter().any(|probe| probe.after_reindex))
            .then(|| "no probe spans a rebuilt index".into())
    };
    let ranks: Vec<_> = probes.iter().map(|probe| probe.rank).collect();
    let worst = ranks.iter().flatten().max().unwrap_or(&0);
    let held = format!("rank {worst} after the reboot and a rebuilt index");
    PredicateResult::new(
        "P5a_recall_precision",
        fault,
        held,
        json!({"ranks": ranks, "k": MAX_RANK}),
    )
}

/// The first index at which two runs differ. Two empty runs prove nothing, so they differ at 0.
fn divergence(ours: &[Turn], theirs: &[Turn]) -> Option<usize> {
    let same = ours.iter().zip(theirs).take_while(|(a, b)| a.trace == b.trace).count();
    (same == 0 || same < ours.len().max(theirs.len())).then_some(same)
}

fn tail(run: &Run, from: usize) -> &[Turn] {
    &run.turns[run.turns.partition_point(|turn| turn.index < from)..]
}

fn recovery_fault(
    predicate: &'static str,
    baseline: &Run,
    [first, second]: &[Run; 2],
) -> Result<Option<&'static str>, UsageError> {
    let (from, also) = (first.require_reboot(predicate)?, second.require_reboot(predicate)?);
    let (first, second) = (tail(first, from), tail(second, also));
    Ok(if first.is_empty() || second.is_empty() {
        Some("a recovery ran no turn")
    } else if divergence(first, second).is_some() {
        Some("two recoveries differ")
    } else {
        divergence(first, tail(baseline, from)).map(|_| "the recoveries differ from the baseline")
    })
}

fn commit_fault(CommitProbe { expected, found }: CommitProbe) -> Option<&'static str> {
    match found {
        None => Some("no checkpoint loads"),
        Some(found) if found.turns != expected.turns => Some("the wrong number of turns loads"),
        Some(found) => (found.head != expected.head).then_some("a claim was lost, or one appeared"),
    }
}
