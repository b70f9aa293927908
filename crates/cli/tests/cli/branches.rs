//! One ledger, and branches whose files differ.

mod arrival;

use serde_json::json;

use crate::support::{Repo, assert_has, each};

/// Changes the port on a branch, corrects the claim there, and returns to `main`.
fn correct_on_a_branch(repo: &Repo, id: &str, options: &[&str]) -> String {
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.set_port(9090);
    repo.commit();
    let correction = repo.correct(id, "The port is 9090", options);
    repo.git(&["switch", "--quiet", "main"]);
    correction
}

#[test]
fn main_keeps_a_usable_claim_until_the_change_arrives() {
    let (repo, old) = Repo::with_port_claim();
    let dependent = repo.remember("The proxy forwards there", &["--depends", &old]);
    let new = correct_on_a_branch(&repo, &old, &[]);
    assert_eq!(repo.status(&new), "pending");
    assert_eq!(each(&repo.json(&["resume"])["usable"], "id"), [&old, &dependent]);
    assert_has(&repo.ok(&["resume"]), "is pending");
    assert_has(&repo.ok(&["search", "port"]), "here: The port is 8080");
    repo.ok(&["check"]);

    repo.git(&["merge", "--quiet", "feature"]);
    let packet = repo.json(&["resume"]);
    assert_eq!(each(&packet["usable"], "id"), [new]);
    assert_eq!(each(&packet["recheck"], "id"), [dependent]);
    assert_eq!(each(&packet["excluded"], "id"), [old]);
}

#[test]
fn a_claim_that_was_called_wrong_never_returns() {
    let (repo, old) = Repo::with_port_claim();
    let new = correct_on_a_branch(&repo, &old, &["--wrong"]);
    assert_eq!(repo.status(&new), "pending");
    assert_eq!(repo.json(&["resume"])["usable"], json!([]));
}

#[test]
fn nor_does_one_that_was_corrected_while_its_evidence_held() {
    let (repo, old) = Repo::with_port_claim();
    repo.write("admin.toml", "port = 1\n");
    let new = repo.correct(&old, "The port is 1", &["--cite", "admin.toml#port"]);
    repo.write("admin.toml", "port = 2\n");
    assert_eq!(repo.status(&new), "stale");
    assert_eq!(repo.json(&["resume"])["usable"], json!([]));
}

#[test]
fn calling_the_correction_wrong_too_does_not_offer_it_again() {
    let (repo, old) = Repo::with_port_claim();
    let mistaken = correct_on_a_branch(&repo, &old, &[]);
    repo.git(&["switch", "--quiet", "feature"]);
    repo.set_port(7070);
    repo.correct(&mistaken, "The port is 7070", &["--wrong"]);
    repo.commit();
    repo.git(&["switch", "--quiet", "main"]);
    repo.set_port(9090);
    assert_eq!(repo.json(&["resume"])["usable"], json!([]));
    repo.set_port(8080);
    assert_eq!(each(&repo.json(&["resume"])["usable"], "id"), [old]);
}

#[test]
fn check_since_blames_only_what_the_change_broke() {
    let (repo, earlier) = Repo::with_port_claim();
    repo.write("limits.toml", "retries = 3\n");
    let later = repo.remember("It retries three times", &["--cite", "limits.toml#retries"]);
    repo.ok(&["check"]);
    repo.set_port(9090);
    repo.commit();
    assert_eq!(each(&repo.json_exiting(1, &["check"])["claims"], "id"), [&earlier]);
    repo.ok(&["check", "--since", "HEAD"]);

    repo.write("limits.toml", "retries = 5\n");
    assert_eq!(each(&repo.json_exiting(1, &["check", "--since", "HEAD"])["claims"], "id"), [later]);
    repo.refuses(&["check", "--since", "nowhere"], 2, "unknown_revision");
}

#[test]
fn a_pending_correction_cannot_be_confirmed_against_the_old_evidence() {
    let (repo, old) = Repo::with_port_claim();
    let new = correct_on_a_branch(&repo, &old, &[]);
    repo.refuses(&["confirm", &new], 1, "pending");
    let dependent = repo.remember("The proxy forwards there", &["--depends", &old]);
    assert_eq!(repo.status(&dependent), "holds");
    repo.git(&["switch", "--quiet", "feature"]);
    assert_eq!(repo.json(&["confirm", &new])["status"], "holds");
}

#[test]
fn check_since_covers_a_claim_made_and_broken_on_the_same_branch() {
    let (repo, _) = Repo::with_port_claim();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.write("queue.toml", "size = 1\n");
    repo.commit();
    repo.remember("The queue holds one job", &["--cite", "queue.toml#size"]);
    repo.ok(&["check", "--since", "main"]);
    repo.write("queue.toml", "size = 2\n");
    repo.commit();
    repo.json_exiting(1, &["check", "--since", "main"]);
    repo.ok(&["check", "--since", "HEAD"]);
}

#[test]
fn a_change_that_was_given_up_is_corrected_back() {
    let (repo, old) = Repo::with_port_claim();
    let new = correct_on_a_branch(&repo, &old, &[]);
    let refusal = repo.json_exiting(1, &["correct", &old, "It is 80", "--reason=typo"]);
    assert_has(&refusal.to_string(), &format!("`holo correct {new:.8}` back to this text"));
    assert_eq!(repo.status(&repo.correct(&new, "The port is 8080", &[])), "holds");
}

#[test]
fn retracting_a_pending_correction_says_what_goes_with_it() {
    let (repo, old) = Repo::with_port_claim();
    let new = correct_on_a_branch(&repo, &old, &[]);
    let said = repo.ok(&["retract", &new, "--reason=given up"]);
    assert_has(&said, &format!("{old:.8} applied in this checkout"));
}

#[test]
fn check_fails_on_evidence_that_a_change_left_unreadable() {
    let (repo, id) = Repo::with_port_claim();
    let unrun = repo.remember("The tests pass", &["--check", "make test"]);
    assert_has(&repo.ok(&["check"]), "1 claim could not be examined here");
    assert_has(&repo.ok(&["check", "--format=github"]), "::warning title=Unexamined claim");
    repo.write("config.toml", "port = = 8080\n");
    for since in [&[][..], &["--since", "HEAD"]] {
        let checked = repo.json_exiting(1, &[&["check"], since].concat());
        assert_eq!(
            [each(&checked["claims"], "id"), each(&checked["unknown"], "id")],
            [[&id], [&unrun]]
        );
    }
    repo.commit();
    repo.ok(&["check", "--since", "HEAD"]);
}
