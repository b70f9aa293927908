//! Receipts from the command line: what a run is bound to, and what verifying will not overlook.

use std::fs;

use holo_identity::{Digest, to_canonical};
use serde_json::{Value, json};

use crate::support::{Repo, assert_has, assert_lacks, files_under};

const RECORD: [&str; 5] = ["receipt", "record", "--out", "run.json", "--"];
const EDIT: [&str; 7] =
    ["receipt", "transform", "config.toml", "--find", "8080", "--replace", "90"];

fn record(repo: &Repo, exit: i32, command: &[&str]) -> Value {
    repo.json_exiting(exit, &[&RECORD, command].concat())
}

fn verify(repo: &Repo, exit: i32, options: &[&str]) -> Value {
    repo.json_exiting(exit, &[&["receipt", "verify", "run.json"], options].concat())
}

/// `receipt` with the id that its content now has.
pub(crate) fn rehashed(mut receipt: Value) -> String {
    receipt.as_object_mut().expect("an object").remove("id");
    receipt["id"] = json!(Digest::of(&to_canonical(&receipt).expect("canonical JSON")));
    receipt.to_string()
}

#[test]
fn a_pass_speaks_for_its_own_commit_and_files_only() {
    let (repo, _) = Repo::with_port_claim();
    let receipt = record(&repo, 0, &["git", "rev-parse", "HEAD"]);
    let head = repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
    assert_eq!(receipt["body"]["before"]["commit"], head);
    let printed = Digest::of(format!("{head}\n").as_bytes());
    assert_eq!(receipt["body"]["run"]["stdout"], json!({"bytes": 41, "digest": printed}));
    assert_eq!(verify(&repo, 0, &[])["currency"], "current");

    repo.write("untracked.txt", "new\n");
    assert_eq!(verify(&repo, 1, &[])["currency"], "other_files");
    fs::remove_file(repo.path("untracked.txt")).unwrap();
    repo.git(&["commit", "--quiet", "--allow-empty", "--message=Later"]);
    let later = verify(&repo, 1, &[]);
    assert_eq!([&later["status"], &later["currency"]], ["stale", "other_commit"]);
    assert_eq!(verify(&repo, 0, &["--historical"])["ran_on"]["commit"], head);

    let nowhere = Repo::without_git();
    nowhere.write("run.json", repo.read("run.json"));
    assert_eq!(verify(&nowhere, 1, &[])["status"], "unknown");
}

#[test]
fn the_tree_is_the_files_on_disk_and_the_repository_is_untouched() {
    let (repo, _) = Repo::with_port_claim();
    repo.git(&["update-index", "--assume-unchanged", "config.toml"]);
    repo.set_port(9090);
    repo.write("new/naïve.txt", "untracked\n");
    let git_files = || {
        let mut files = files_under(&repo.path(".git/objects"));
        files.sort();
        (files, fs::read(repo.path(".git/index")).unwrap())
    };
    let before = git_files();
    let receipt = record(&repo, 0, &["git", "--version"]);
    assert!(git_files() == before, "recording changed the repository");

    fs::remove_file(repo.path("run.json")).unwrap();
    repo.git(&["update-index", "--no-assume-unchanged", "config.toml"]);
    repo.git(&["add", "--all"]);
    assert_eq!(receipt["body"]["before"]["tree"], repo.git(&["write-tree"]).trim());
}

#[test]
fn a_change_inside_a_submodule_counts() {
    let repo = Repo::without_store();
    repo.git(&["init", "--quiet", "inner"]);
    repo.git(&["-C", "inner", "commit", "--quiet", "--allow-empty", "--message=Start"]);
    repo.commit();
    record(&repo, 0, &["git", "--version"]);
    verify(&repo, 0, &[]);
    repo.write("inner/patch.txt", "edited\n");
    assert_eq!(verify(&repo, 1, &[])["currency"], "other_files");
}

#[test]
#[cfg(unix)]
fn receipts_kept_in_the_tree_do_not_make_each_other_stale() {
    let repo = Repo::without_store();
    let mut redirected = repo.command(&["receipt", "record", "--", "git", "--version"]);
    redirected.stdout(fs::File::create(repo.path("first.json")).unwrap());
    assert!(redirected.output().unwrap().status.success());
    record(&repo, 0, &["git", "--version"]);
    verify(&repo, 0, &[]);
    repo.ok(&["receipt", "verify", "first.json"]);
}

#[test]
fn a_failure_is_recorded_and_never_passes() {
    let repo = Repo::new();
    let mut receipt = record(&repo, 1, &["git", "no-such-command"]);
    assert_eq!(verify(&repo, 1, &["--historical"])["status"], "failed");
    receipt["body"]["passed"] = true.into();
    repo.write("run.json", receipt.to_string());
    repo.refuses(&["receipt", "verify", "run.json"], 1, "altered");
    repo.write("run.json", rehashed(receipt));
    repo.refuses(&["receipt", "verify", "run.json"], 1, "inconsistent");

    let faults = |command: &[&str]| record(&repo, 1, command)["body"]["faults"].clone();
    assert_eq!(faults(&["git", "config", "--file=left", "a.b", "c"]), json!(["tree_changed"]));
    assert_eq!(faults(&["git", "commit", "--allow-empty", "-mMore"]), json!(["commit_moved"]));
    repo.remember("The sky is blue", &[]);
    fs::write(&repo.segments()[0], repo.log().replace("blue", "grey")).unwrap();
    assert_eq!(faults(&["git", "--version"]), json!(["store_broken"]));
}

#[test]
fn what_cannot_be_recorded_leaves_no_receipt() {
    let repo = Repo::new();
    repo.refuses(&[&RECORD[..], &["no-such-program"]].concat(), 2, "cannot_run");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    repo.refuses(&[&RECORD[..], &["git", &token]].concat(), 2, "credential");
    repo.refuses(&["receipt", "record", "--out=no/run.json", "--", "git", "init", "ran"], 3, "io");
    assert_eq!(repo.git(&["status", "--porcelain"]).trim(), "");
    assert!(!repo.path("ran").exists());
    let outside = Repo::without_git().json_exiting(2, &[&RECORD[..], &["git"]].concat());
    assert_eq!(outside["error"]["code"], "not_in_git");
}

#[test]
fn a_validator_judges_the_edited_text_and_the_file_stays() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("edit.json", repo.ok(&EDIT));
    assert_has(&repo.ok(&["receipt", "verify", "edit.json"]), "+port = 90");
    assert_has(&repo.read("config.toml"), "8080");

    let judge = ["receipt", "validate", "edit.json", "--", "git", "config", "--file", "{}"];
    let receipt = repo.json(&[&judge[..], &["--get-regexp", "port", "^90$"]].concat());
    repo.pipe(&["receipt", "verify", "-"], receipt.to_string()).exits(0);
    repo.refuses(&[&judge[..], &["--get-regexp", "port", "8080"]].concat(), 1, "rejected");
    repo.refuses(&[&judge[..], &["a.b", "c"]].concat(), 1, "other_text");
}

#[test]
fn an_edit_keeps_line_ends_and_cannot_drive_the_terminal() {
    let repo = Repo::new();
    repo.write("notes.txt", "a\r\nb\u{9b}\r\n");
    let printed = repo.ok(&["receipt", "transform", "notes.txt", "--find=a\nb", "--replace=c\nd"]);
    assert_lacks(&printed, "\u{9b}");
    let receipt: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(receipt["body"]["result"], "c\r\nd\u{9b}\r\n");

    let saved = format!("\u{feff}{receipt:#}").replace('\n', "\r\n");
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.pipe(&["receipt", "verify", "-"], utf16).exits(0);
    repo.refuses(&["receipt", "transform", "notes.txt", "--find=z", "--replace="], 1, "no_match");
    repo.write("other.json", "{}");
    repo.refuses(&["receipt", "verify", "other.json"], 2, "not_a_receipt");
}

#[test]
fn a_receipt_replaces_neither_a_private_key_nor_its_own_source() {
    let (repo, _) = Repo::with_port_claim();
    repo.ok(&["key", "new", "../key", "--no-passphrase"]);
    let before = ["../key", "config.toml"].map(|file| repo.read(file));
    repo.refuses(&["receipt", "record", "--out=../key", "--", "git", "status"], 2, "exists");
    repo.refuses(&[&EDIT[..], &["--out=./config.toml"]].concat(), 2, "exists");
    assert_eq!(["../key", "config.toml"].map(|file| repo.read(file)), before);
}
