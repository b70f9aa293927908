//! Private notes: used here like any claim, and absent from all that leaves this copy.

mod ignored;

use std::fs;

use crate::support::{Repo, assert_has, assert_lacks, each, files_under};

#[test]
fn a_private_note_and_its_history_stay_out_of_the_shared_log() {
    let repo = Repo::new();
    let shared = repo.remember("The build uses make", &[]);
    let head = repo.json(&["verify"])["head"].clone();
    let note = repo.remember("My sandbox is called heron", &["--private", "--depends", &shared]);
    let note = repo.correct(&note, "My sandbox is called egret", &[]);
    repo.ok(&["pin", &note]);

    assert_eq!(repo.json(&["show", &note])["private"], true);
    assert_eq!(repo.found(&["egret"]), [note.as_str()]);
    assert!(each(&repo.json(&["resume"])["usable"], "id").contains(&note.as_str()));
    assert_eq!(repo.json(&["verify"])["head"], head);

    let handoff = repo.id(&["handoff", "--objective", "Carry on"]);
    repo.remember("My editor is called plover", &["--private"]);
    repo.ok(&["resume", &handoff, "--strict"]);
    let export = repo.ok(&["export"]);
    for sent in [&repo.log(), &export] {
        for secret in ["heron", "egret", "plover", &note] {
            assert_lacks(sent, secret);
        }
    }
    let other = Repo::new();
    other.pipe(&["import", "-"], export).exits(0);
    assert_eq!(other.json(&["verify"])["head"], repo.json(&["verify"])["head"]);
    other.ok(&["resume", &handoff]);
}

#[test]
fn nothing_shared_rests_on_a_private_note() {
    let repo = Repo::new();
    let note = repo.remember("The cache is warm", &["--private"]);
    repo.refuses(&["remember", "Builds are quick", "--depends", &note], 1, "private");

    let shared = repo.remember("The cache is warm", &[]);
    assert_ne!(shared, note);
    assert_eq!(repo.remember("The cache is warm", &[]), shared);
    assert_has(&repo.ok(&["remember", "The cache is warm", "--private"]), "not as a private note");
}

#[test]
fn the_reason_for_a_private_change_is_not_shared_with_the_side_that_it_retracts() {
    let repo = Repo::new();
    let shared = repo.remember("The migration has a lead", &[]);
    let note = repo.remember("The lead is leaving", &["--private"]);
    repo.ok(&["contradict", &shared, &note]);
    repo.ok(&["retract", &note, "--reason", "told in confidence", "--also", &shared]);
    assert_eq!(repo.status(&shared), "retracted");
    assert!(!repo.ok(&["export"]).contains("confidence"));
}

#[test]
fn the_private_log_is_verified_erased_and_repaired_by_itself() {
    let repo = Repo::new();
    repo.remember("The build uses make", &[]);
    let log = repo.log();
    let note = repo.remember("My sandbox is called heron", &["--private"]);
    repo.ok(&["erase", &note, "--reason", "tidying", "--yes"]);
    for file in files_under(&repo.store()) {
        assert_lacks(&String::from_utf8_lossy(&fs::read(file).expect("a file")), "heron");
    }

    fs::remove_dir_all(repo.store().join("private")).expect("damage");
    assert_has(&repo.run(&["verify"]).exits(1).stdout, "private/");
    repo.ok(&["repair"]);
    repo.ok(&["verify"]);
    assert_eq!(repo.log(), log);
}
