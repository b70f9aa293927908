//! Closing a handoff whose work is finished.

use serde_json::Value;

use crate::permits::with_key;
use crate::support::{Repo, assert_has, assert_lacks, each, fixture, text};

fn hand_off(repo: &Repo, objective: &str) -> String {
    repo.id(&["handoff", "--objective", objective, "--next", "Tag it"])
}

fn close(repo: &Repo, id: &str) -> Value {
    repo.json(&["handoff", "--close", id])
}

fn reopen(repo: &Repo, id: &str) -> String {
    text(&repo.json(&["resume", id, "--reopen"])["handoff"]["id"]).to_owned()
}

fn leader(repo: &Repo) -> Value {
    repo.json(&["resume"])["handoff"]["id"].take()
}

fn status(repo: &Repo, id: &str) -> String {
    text(&repo.json(&["show", id])["status"]).to_owned()
}

fn switch(repo: &Repo, branch: &str) {
    repo.git(&["switch", "--quiet", "--force-create", branch]);
}

#[test]
fn it_leads_no_packet_and_continues_only_as_a_successor() {
    let repo = Repo::new();
    let id = hand_off(&repo, "Ship it");
    assert_eq!(status(&repo, &id), "open");
    assert_has(&repo.ok(&["resume"]), &format!("handoff --close {id:.8}"));
    assert_has(&repo.ok(&["handoff", "--close", &id[..8]]), "handoff closed: Ship it");
    assert_lacks(&repo.ok(&["resume"]), "Ship it");
    assert_has(&repo.ok(&["show", &id]), "closed 20");
    assert_eq!(each(&repo.json(&["replay"])["entries"], "kind"), ["handoff", "closing"]);

    let log = repo.log();
    assert_eq!(close(&repo, &id)["duplicate"], true);
    let refused = repo.run(&["resume", &id]).exits(1).stdout;
    assert_has(&refused, "is closed");
    assert_lacks(&refused, "Tag it");
    assert_eq!(repo.log(), log);

    assert_has(&repo.run(&["resume", &id, "--reopen"]).exits(0).stderr, "that was closed");
    assert_eq!(repo.json(&["resume"])["handoff"]["parent"], id);
    assert_eq!(status(&repo, &id), "closed");
}

#[test]
fn what_it_replaced_does_not_return_even_after_erasure() {
    let repo = Repo::new();
    let [_, earlier, id] = ["Plan it", "Write it", "Ship it"].map(|text| hand_off(&repo, text));
    assert_eq!(status(&repo, &earlier), "replaced");
    close(&repo, &id);
    assert_eq!(leader(&repo), Value::Null);
    assert_eq!(status(&repo, &earlier), "replaced");
    repo.ok(&["resume", &earlier]);

    repo.ok(&["erase", &id, "--reason=confidential", "--yes"]);
    assert_eq!(leader(&repo), Value::Null);
    assert_eq!([status(&repo, &earlier), status(&repo, &id)], ["replaced", "erased"]);
    assert_lacks(&repo.log(), "Ship it");
    repo.ok(&["verify"]);
    switch(&repo, "other");
    assert_eq!(repo.json(&["resume"])["aside"], Value::Null);
}

#[test]
fn it_closes_its_parents_on_any_branch_and_not_its_successors() {
    let repo = Repo::new();
    let first = hand_off(&repo, "Ship it");
    switch(&repo, "feature");
    let second = reopen(&repo, &first);
    let third = reopen(&repo, &second);
    assert_has(text(&close(&repo, &second)["warnings"][0]), &third[..8]);
    assert_eq!(leader(&repo), third);
    assert_eq!(status(&repo, &first), "closed");
    switch(&repo, "main");
    assert_eq!(leader(&repo), Value::Null);
}

#[test]
fn other_branches_keep_their_handoffs_and_do_not_mention_it() {
    let repo = Repo::new();
    let kept = hand_off(&repo, "Keep going");
    switch(&repo, "feature");
    hand_off(&repo, "Start it");
    let id = hand_off(&repo, "Ship it");
    switch(&repo, "third");
    assert_eq!(each(&repo.json(&["resume"])["aside"], "id"), [&id]);
    close(&repo, &id);
    assert_eq!(each(&repo.json(&["resume"])["aside"], "id"), [&kept]);
    switch(&repo, "main");
    assert_eq!(leader(&repo), kept);
}

#[test]
fn it_reaches_other_copies_and_leaves_a_teammates_later_handoff_leading() {
    let (repo, synced, imported) = (Repo::new(), Repo::new(), Repo::new());
    let id = hand_off(&repo, "Ship it");
    let sync = || synced.ok(&["sync", repo.store().to_str().unwrap()]);
    sync();
    synced.git(&["config", "user.name", "Second Tester"]);
    let theirs = hand_off(&synced, "Review it");
    close(&repo, &id);
    imported.pipe(&["import", "-"], repo.ok(&["export"])).exits(0);
    sync();
    assert_eq!([status(&synced, &id), status(&imported, &id)], ["closed"; 2]);
    assert_eq!([leader(&repo), leader(&imported)], [theirs.into(), Value::Null]);
}

#[test]
fn its_file_names_it_unless_that_was_altered() {
    let repo = Repo::new();
    let id = repo.id(&["handoff", "--objective=Ship it", "--out=handoff.json"]);
    repo.write("altered.json", repo.read("handoff.json").replace("Ship", "Sink"));
    assert_has(&repo.refuses(&["handoff", "--close=altered.json"], 2, "not_a_handoff"), "altered");
    assert_eq!(status(&repo, &id), "open");
    assert_eq!(close(&repo, "handoff.json")["status"], "closed");
}

#[test]
fn only_a_handoff_can_be_closed() {
    let (repo, claim) = Repo::with_port_claim();
    assert_has(&repo.refuses(&["handoff", "--close", &claim], 2, "wrong_kind"), "not a handoff");
    repo.refuses(&["handoff", "--close", "0000000000"], 2, "unknown_id");
    let id = hand_off(&repo, "Ship it");
    repo.run(&["handoff", "--close", &id, "--objective=More"]).exits(2);
    repo.run(&["handoff"]).exits(2);
    repo.ok(&["erase", &id, "--reason=confidential", "--yes"]);
    assert_has(&repo.refuses(&["handoff", "--close", &id], 2, "wrong_kind"), "erased");
}

#[test]
fn under_guards_it_silences_nothing_until_a_person_approves() {
    let repo = with_key();
    let id = hand_off(&repo, "Ship it");
    repo.ok(&["guard", "add", "remember"]);
    let reply = close(&repo, &id);
    let (closing, log) = (text(&reply["closing"]["id"]), repo.log());
    assert_eq!(reply["status"], "open");
    assert_has(text(&close(&repo, &id)["warnings"][0]), "holo proposal approve");
    assert_eq!(repo.log(), log);
    assert_eq!(leader(&repo), id);
    repo.ok(&["resume", &id]);
    assert_eq!(each(&repo.json(&["review"])["unreviewed"], "id"), [closing]);

    let shown = repo.run(&["proposal", "approve", closing]).exits(0);
    assert_has(&(shown.stdout + &shown.stderr), "Ship it");
    assert_eq!(leader(&repo), Value::Null);
    assert_eq!(repo.json(&["resume"])["aside"], Value::Null);
}

#[test]
fn closing_a_handoff_that_nobody_approved_leaves_the_approved_one_leading() {
    let repo = with_key();
    let approved = hand_off(&repo, "Write the docs");
    repo.ok(&["guard", "add", "remember"]);
    let reply = close(&repo, &hand_off(&repo, "Push to production"));
    assert_eq!(reply["status"], "unapproved");
    repo.ok(&["proposal", "approve", text(&reply["closing"]["id"])]);
    let packet = repo.json(&["resume"]);
    assert_eq!(packet["handoff"]["id"], approved);
    assert_eq!(packet["aside"], Value::Null);
}

#[test]
fn the_frozen_closing_is_in_force() {
    let repo = Repo::new();
    repo.copy_in(&fixture("format-1/closing"), "../frozen");
    let packet = repo.json(&["--store=../frozen", "resume"]);
    assert_eq!(packet["handoff"], Value::Null);
    let before = repo.json(&["--store=../frozen", "resume", "--as-of=f4ec8b61"]);
    assert_eq!(before["handoff"]["objective"], "Move the API");
}
