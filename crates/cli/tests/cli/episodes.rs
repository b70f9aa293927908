//! Episodes from the command line, from the first snapshot to a successor.

use std::thread;

use serde_json::{Value, json};

use crate::receipts::rehashed;
use crate::support::{Repo, assert_has, assert_lacks, each, files_under, text};

pub(crate) const PORT: &str = "config.toml#port";

fn open(repo: &Repo, options: &[&str]) -> String {
    repo.id(&[&["episode", "open", "The rollout", "--cite", PORT], options].concat())
}

fn observe(repo: &Repo, id: &str) -> Value {
    repo.json(&["episode", "observe", id])
}

fn show(repo: &Repo, id: &str) -> Value {
    repo.json(&["episode", "show", id])
}

/// A complete episode on port 8080.
pub(crate) fn settled(options: &[&str]) -> (Repo, String) {
    let (repo, _) = Repo::with_port_claim();
    let id = open(&repo, &[&["--min-snapshots=2"], options].concat());
    observe(&repo, &id);
    repo.ok(&["episode", "complete", &id]);
    (repo, id)
}

/// The same after the port has moved, with a trusted key, and a receipt in `reopen.json`.
pub(crate) fn disturbed() -> (Repo, String) {
    let (repo, id) = settled(&[]);
    repo.ok(&["key", "new", "../key", "--no-passphrase"]);
    repo.ok(&["trust", "add", "../key.pub"]);
    repo.set_port(9090);
    repo.ok(&["episode", "compare", &id, "--reason=It moved", "--out=reopen.json"]);
    (repo, id)
}

fn reopen<'a>(options: &[&'a str]) -> Vec<&'a str> {
    [&["episode", "reopen", "--receipt=reopen.json"], options].concat()
}

#[test]
fn it_completes_only_over_a_window_that_was_settled() {
    let (repo, _) = Repo::with_port_claim();
    let id = open(&repo, &[]);
    repo.set_port(9090);
    assert_eq!(observe(&repo, &id)["comparison"]["changed"], json!([PORT]));
    repo.write("config.toml", repo.read("config.toml") + "# A comment\n");
    assert_eq!(observe(&repo, &id)["comparison"]["distance"], 0);
    observe(&repo, &id);

    let log = repo.log();
    let refusal = repo.json_exiting(1, &["episode", "complete", &id, "--out=no.json"]);
    assert_eq!(refusal["body"]["shortfalls"], json!(["distance"]));
    assert_eq!(repo.json_exiting(1, &["receipt", "verify", "no.json"])["status"], "failed");
    assert!(repo.log() == log);
    repo.refuses(&["episode", "compare", &id], 1, "not_complete");

    let certificate = repo.json(&["episode", "complete", &id, "--last=3", "--out=yes.json"]);
    assert_eq!(certificate["accepted"], false);
    repo.ok(&["receipt", "verify", "yes.json"]);
    repo.refuses(&["episode", "observe", &id], 1, "episode_closed");
    repo.set_port(1);
    assert_eq!(repo.json(&["episode", "complete", &id]), certificate);
}

#[test]
fn every_kind_of_citation_is_read_and_what_cannot_be_read_lowers_coverage() {
    let (repo, _) = Repo::with_port_claim();
    let check = "git grep --untracked --quiet ready";
    repo.write("a.py", "def f():\n    return 1\n");
    repo.write("notes.txt", "Plan\nstatus: later\nEnd\n");
    let cites = ["--cite=a.py::f", "--cite=a.py", "--cite=notes.txt:2", "--absent=lock"];
    let id = open(&repo, &[&cites[..], &["--env=branch", "--check", check]].concat());
    let unmet = repo.json_exiting(1, &["episode", "complete", &id]);
    assert_eq!(unmet["body"]["measures"]["coverage"], 85);

    repo.ok(&["allow", check]);
    assert_eq!(observe(&repo, &id)["comparison"]["added"], json!([format!("check `{check}`")]));
    repo.write("a.py", "def f():\n    return 2\n");
    repo.write("notes.txt", "Plan\nstatus: ready\nEnd\n");
    repo.write("lock", "");
    repo.write("config.toml", "");
    repo.git(&["switch", "--quiet", "--create=other"]);
    assert_eq!(observe(&repo, &id)["comparison"]["changed"].as_array().unwrap().len(), 7);
    assert_eq!(observe(&repo, &id)["comparison"]["distance"], 0);
    repo.write("config.toml", "port = = 1");
    assert_eq!(observe(&repo, &id)["comparison"]["removed"], json!([PORT]));
}

#[test]
fn a_signal_that_changes_while_it_is_read_makes_the_window_uncertain() {
    let repo = Repo::new();
    let meddler = "git config --file=notes a.b edited";
    repo.write("notes", "");
    repo.ok(&["allow", meddler]);
    let id = repo.id(&["episode", "open", "Meddling", "--cite=notes", "--check", meddler]);
    let certificate = &repo.json_exiting(1, &["episode", "complete", &id])["body"];
    assert_eq!(certificate["status"], "uncertain");
    assert_eq!(certificate["doubts"], json!([{"unsteady": "notes"}]));
}

#[test]
fn a_signal_can_be_named_as_it_was_typed() {
    let repo = Repo::new();
    repo.write("sub/a.txt", "a\n");
    let open = ["-C", "sub", "episode", "open", "Below", "--cite=a.txt", "--absent=lock"];
    let terms =
        ["--check=git status", "--require=a.txt", "--require=git status", "--reopen-on=lock"];
    let contract = &repo.json(&[&open[..], &terms].concat())["contract"];
    assert_eq!(contract["required"], json!(["sub/a.txt", "check `git status`"]));
    assert_eq!(contract["reopen_on"], json!(["sub/lock"]));
}

#[test]
fn the_declared_condition_is_computed_from_the_last_snapshot() {
    let (repo, id) = settled(&["--absent=lock", "--reopen-on", PORT]);
    let condition = || repo.json(&["episode", "compare", &id])["condition"].clone();
    let reopen = ["episode", "reopen", &id, "--reason=Because"];
    repo.write("lock", "");
    assert_eq!(condition(), "not_satisfied");
    repo.refuses(&reopen, 1, "condition_not_satisfied");
    repo.write("config.toml", "port = = 1");
    repo.refuses(&reopen, 1, "condition_unknown");
    repo.set_port(9090);
    assert_eq!(condition(), "satisfied");
    repo.refuses(&reopen, 2, "no_key");

    let episode = show(&repo, &id);
    let observations = each(&episode["observations"], "id");
    repo.refuses(&["episode", "compare", &id, "--from", observations[0]], 1, "boundary_mismatch");
    repo.ok(&["episode", "compare", &id, "--from", observations[1]]);
    repo.git(&["worktree", "add", "--quiet", "../other"]);
    repo.refuses(&["-C", "../other", "episode", "compare", &id], 1, "other_environment");
}

#[test]
fn authorizing_changes_nothing_and_one_racer_starts_the_successor() {
    let (repo, id) = disturbed();
    let (log, mut parent) = (repo.log(), show(&repo, &id));
    repo.ok(&["receipt", "verify", "reopen.json"]);
    repo.ok(&reopen(&["--key=../key", "--dry-run", "--out=permit.json"]));
    assert_eq!(repo.json(&reopen(&["--permit=permit.json", "--dry-run"]))["status"], "authorized");
    assert!(repo.log() == log);

    let race = || repo.run(&reopen(&["--permit=permit.json", "--json"]));
    let runs =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(race)).map(|it| it.join().unwrap()));
    let winners: Vec<_> = runs.iter().filter(|run| run.exit == Some(0)).collect();
    assert_eq!(winners.len(), 1);
    let successor = winners[0].json();
    assert_eq!([&successor["parent"], &successor["status"]], [&id, "open"]);
    assert_eq!(successor["latest"]["readings"][PORT]["value"]["shown"], "9090");
    assert_eq!(observe(&repo, text(&successor["id"]))["comparison"]["distance"], 0);

    (parent["successor"], parent["disturbed"]) = (successor["id"].clone(), json!([]));
    assert_eq!(show(&repo, &id), parent);
    assert!(repo.log().starts_with(&log));
    repo.refuses(
        &["episode", "reopen", &id, "--reason=Again", "--key=../key"],
        1,
        "already_reopened",
    );
}

#[test]
fn a_permit_covers_one_receipt_whose_changes_are_real() {
    let (repo, id) = disturbed();
    repo.ok(&reopen(&["--key=../key", "--dry-run", "--out=permit.json"]));
    let permitted = reopen(&["--permit=permit.json"]);
    repo.set_port(8080);
    repo.refuses(&permitted, 1, "trigger_gone");

    repo.set_port(9090);
    let mut receipt: Value = serde_json::from_str(&repo.read("reopen.json")).unwrap();
    receipt["body"]["reasons"] = json!(["Another reason"]);
    repo.write("reopen.json", rehashed(receipt));
    repo.refuses(&permitted, 1, "wrong_target");
    repo.json_exiting(1, &reopen(&["--permit=reopen.json"]));
    assert_eq!(show(&repo, &id)["successor"], Value::Null);
    repo.ok(&["episode", "reopen", &id, "--reason=It moved", "--key=../key"]);
}

#[test]
fn a_certificate_from_other_terms_does_not_reopen() {
    let (repo, _) = disturbed();
    let mut receipt: Value = serde_json::from_str(&repo.read("reopen.json")).unwrap();
    let certificate = &mut receipt["body"]["certificate"];
    certificate["body"]["contract"]["max_distance"] = 1.into();
    *certificate = serde_json::from_str(&rehashed(certificate.take())).unwrap();
    repo.write("reopen.json", rehashed(receipt));
    repo.ok(&["receipt", "verify", "reopen.json"]);
    repo.refuses(&reopen(&["--key=../key"]), 1, "other_certificate");
}

#[test]
fn credentials_are_kept_out_and_readings_can_be_erased() {
    let repo = Repo::new();
    repo.write("config.toml", "port = \"marmalade\"\n");
    repo.commit();
    let id = open(&repo, &[]);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    repo.write("config.toml", format!("port = \"{token}\"\n"));
    assert_has(&repo.ok(&["episode", "observe", &id]), "looks like a credential");
    repo.refuses(&["episode", "open", "Again", "--cite", PORT], 2, "credential");
    assert_lacks(&repo.log(), &token);

    assert_has(&repo.log(), "marmalade");
    assert_has(&repo.ok(&["erase", &id, "--reason=Private", "--yes"]), "erased: Private");
    for file in files_under(&repo.store()) {
        assert_lacks(&String::from_utf8_lossy(&std::fs::read(file).unwrap()), "marmalade");
    }
    assert_eq!(show(&repo, &id)["status"], "erased");
    repo.refuses(&["episode", "observe", &id], 1, "episode_unreadable");
    repo.ok(&["verify"]);
}

#[test]
fn episodes_leave_the_rest_of_the_memory_alone() {
    let (repo, claim) = Repo::with_port_claim();
    let handoff = repo.id(&["handoff", "--objective=Ship"]);
    let memory = || {
        let (packet, health) = (repo.json(&["resume", &handoff]), repo.json(&["health"]));
        let counts = [&packet["usable"], &packet["omitted"], &health["claims"]].map(Value::clone);
        (repo.json(&["list"]), repo.found(&["rollout"]), counts, health["newer_entries"].clone())
    };
    let before = memory();
    let id = open(&repo, &["--min-snapshots=2"]);
    observe(&repo, &id);
    repo.ok(&["episode", "complete", &id]);
    assert_eq!(memory(), before);
    assert_eq!(repo.json(&["show", &id])["kind"], "episode");
    assert_has(&repo.ok(&["replay"]), "completion");
    assert_eq!(each(&repo.json(&["episode", "list"])["episodes"], "status"), ["complete"]);
    assert_eq!(repo.json(&["episode", "list", "--open"])["episodes"], json!([]));
    repo.refuses(&["episode", "observe", &claim], 2, "wrong_kind");
    repo.refuses(&["episode", "open", "A", "--cite", PORT, "--require=b"], 2, "invalid_contract");
    repo.refuses(&["episode", "open", "Nothing"], 2, "usage");
}
