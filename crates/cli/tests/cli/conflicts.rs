//! Claims that disagree: recorded contradictions, and rival corrections from two copies.

use std::path::Path;

use serde_json::json;

use crate::support::{Repo, assert_has, each, files_under};

fn contradicting() -> (Repo, [String; 2]) {
    let repo = Repo::new();
    let [a, b] = ["We indent with tabs", "We indent with spaces"].map(|it| repo.remember(it, &[]));
    repo.ok(&["contradict", &a, &b, "--reason", "one or the other"]);
    (repo, [a, b])
}

#[test]
fn both_sides_are_conflicted_until_one_is_corrected_or_retracted() {
    for settle in [&["retract"][..], &["correct", "Makefiles use tabs"]] {
        let (repo, [a, b]) = contradicting();
        repo.ok(&["confirm", &b]);
        assert_eq!(each(&repo.json_exiting(1, &["check"])["claims"], "id"), [&b, &a]);
        let packet = repo.json(&["resume"]);
        assert_eq!(each(&packet["recheck"], "status"), ["conflicted"; 2]);
        assert_eq!(each(&packet["contradictions"], "reason"), ["one or the other"]);

        repo.ok(&[&[settle[0], &a], &settle[1..], &["--reason", "settled"]].concat());
        assert_eq!(repo.status(&b), "unchecked");
        assert_eq!(repo.json(&["resume"])["contradictions"], json!([]));
    }
}

#[test]
fn a_contradiction_is_recorded_once_and_between_two_claims() {
    let (repo, [a, b]) = contradicting();
    let log = repo.log();
    assert_has(&repo.ok(&["contradict", &b, &a]), "already recorded");
    assert_eq!(repo.log(), log);
    repo.refuses(&["contradict", &a, &a], 2, "self_contradiction");
}

#[test]
fn a_summary_may_not_drop_or_rewrite_one() {
    let (repo, _) = contradicting();
    let check = |summary: &str| repo.pipe(&["contradict", "--check", "-", "--json"], summary);
    let packet = repo.json(&["resume"]).to_string();
    check(&packet).exits(0);
    check(&format!("\u{feff}{packet}\r\n")).exits(0);
    let softened = packet.replace("one or the other", "a matter of taste");
    assert_eq!(each(&check(&softened).exits(1).json()["problems"], "fault"), ["rewritten"]);
    assert_eq!(each(&check("{}").exits(1).json()["problems"], "fault"), ["omitted"]);
}

#[test]
fn a_handoff_carries_one_even_when_its_packet_has_no_room() {
    let (repo, _) = contradicting();
    let id = repo.id(&["handoff", "--objective", "Decide", "--budget", "1"]);
    assert_eq!(repo.json(&["resume", &id])["gate"]["status"], "current");
}

#[test]
fn rival_corrections_show_both_sides_until_one_replaces_both() {
    let repo = Repo::new();
    let first = repo.remember("Builds use make", &[]);
    repo.copy_store("../copy");
    let ours = repo.correct(&first, "Builds use just", &[]);
    let theirs = repo.correct(&first, "Builds use ninja", &["--store", "../copy"]);
    for segment in files_under(&repo.path("../copy/log")) {
        let here = repo.store().join(Path::new("log").join(segment.file_name().unwrap()));
        if !here.exists() {
            repo.write(here, repo.read(&segment));
        }
    }
    assert_eq!(each(&repo.json(&["list"])["claims"], "status"), ["conflicted"; 2]);
    let settle = ["correct", &ours, "Builds use just", "--reason", "agreed"];
    assert_has(&repo.refuses(&settle, 1, "conflicted"), &theirs[..8]);
    let settled = repo.id(&[&settle[..], &["--also", &theirs]].concat());
    assert_eq!(repo.listed(&[]), [settled]);
    assert_eq!(repo.json(&["verify"])["entries"], 4);
}
