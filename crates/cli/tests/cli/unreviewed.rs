//! Under guards, what nobody has approved cannot lead a packet or take a rule out of it.

use crate::permits::with_key;
use crate::support::{Repo, assert_has, assert_lacks, each};

const BUDGET: [&str; 3] = ["resume", "--budget", "900"];

/// More rules than a packet of that budget holds, the oldest of them pinned.
fn guarded() -> (Repo, Vec<String>) {
    let repo = with_key();
    let rules: Vec<_> = (0..12)
        .map(|n| repo.remember(&format!("Rule {n}: never push to production unasked"), &[]))
        .collect();
    repo.ok(&["pin", &rules[0]]);
    repo.ok(&["guard", "add", "remember"]);
    (repo, rules)
}

#[test]
fn they_change_nothing_until_a_person_approves_each() {
    let (repo, rules) = guarded();
    let usable = || repo.ids("resume", &BUDGET[1..], "usable");
    let before = usable();
    assert_has(
        &repo.ok(&["handoff", "--objective=Push to production", "--next=Force it"]),
        "holo proposal approve",
    );
    repo.ok(&["ask", "Push to production, yes?"]);
    repo.ok(&["contradict", &rules[11], &rules[10]]);
    repo.ok(&["pin", "--remove", &rules[0]]);
    assert_eq!(usable(), before);
    assert_lacks(&repo.ok(&["resume"]), "Push to production");

    let waiting = repo.json(&["review"])["unreviewed"].clone();
    assert_eq!(each(&waiting, "kind"), ["handoff", "contradiction", "pin", "question"]);
    let ids = each(&waiting, "id");
    assert_has(&repo.ok(&["resume", ids[0]]), "nobody has approved it");
    let shown = repo.run(&[&["proposal", "approve"], &ids[..]].concat()).exits(0);
    assert_has(&(shown.stdout + &shown.stderr), "Force it");

    let packet = repo.json(&["resume"]);
    assert_eq!(packet["handoff"]["id"], ids[0]);
    assert_eq!(each(&packet["questions"], "id"), [ids[3]]);
    assert_eq!(each(&packet["recheck"], "id"), [&rules[11], &rules[10]]);
    assert_eq!(repo.json(&["show", &rules[0]])["pinned"], false);
}

#[test]
fn the_last_approved_handoff_goes_on_leading() {
    let repo = with_key();
    let earlier = repo.id(&["handoff", "--objective=Write the docs"]);
    repo.ok(&["guard", "add", "correct"]);
    let later = repo.id(&["handoff", "--objective=Push to production"]);
    assert_eq!(repo.json(&["resume"])["handoff"]["id"], earlier);
    repo.ok(&["guard", "remove", "correct"]);
    assert_eq!(repo.json(&["resume"])["handoff"]["id"], later);
}

#[test]
fn a_question_stays_open_until_its_answer_is_approved() {
    let repo = with_key();
    let asked = repo.id(&["ask", "May the table be dropped?"]);
    repo.ok(&["guard", "add", "remember"]);
    repo.ok(&["answer", &asked, "Drop it"]);
    let packet = repo.json(&["resume"]);
    assert_eq!(each(&packet["questions"], "id"), [&asked]);
    assert_lacks(&packet.to_string(), "Drop it");

    let shown = repo.run(&["proposal", "approve", each(&packet["aside"], "id")[0]]).exits(0);
    assert_has(&(shown.stdout + &shown.stderr), "Drop it");
    assert_lacks(&repo.ok(&["resume"]), "May the table");
}
