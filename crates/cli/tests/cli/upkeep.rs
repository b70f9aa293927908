//! The commands that say how things stand: `health` and `doctor`.

use serde_json::json;

use crate::support::{Repo, assert_has};

#[test]
fn health_counts_each_claim_once() {
    let (repo, _) = Repo::with_port_claim();
    let [corrected, retracted, erased, _] = ["a", "b", "c", "d"].map(|it| repo.remember(it, &[]));
    repo.correct(&corrected, "e", &[]);
    repo.ok(&["retract", &retracted, "--reason", "no"]);
    repo.ok(&["erase", &erased, "--reason", "no", "--yes"]);
    repo.ok(&["ask", "Why?"]);
    assert_has(&repo.ok(&["health"]), "1 erased, 1 retracted, 1 holds, 2 unchecked\n");
    let health = repo.json(&["health"]);
    let counts = ["entries", "corrections", "open_questions"].map(|name| &health[name]);
    assert_eq!(json!(counts), json!([9, 1, 1]));
}

#[test]
fn doctor_warns_of_stale_claims_without_failing() {
    let (repo, _) = Repo::with_port_claim();
    assert_has(&repo.ok(&["doctor"]), "none is conflicted, stale, unknown or unapproved");
    repo.set_port(9090);
    assert_eq!(repo.json(&["doctor"])["status"], "warning");
    assert_has(&repo.ok(&["doctor"]), "hint: run `holo review`");
}

#[test]
fn first_mistakes_get_a_hint_that_fits() {
    let repo = Repo::without_store();
    assert_has(&repo.run(&["resume"]).exits(2).stderr, "`holo sync`");
    assert_eq!(repo.json(&["init"])["created"], true);
    assert_eq!(repo.json(&["init"])["created"], false);

    repo.write("lib.rs", "fn start() {}\n");
    let run = repo.run(&["remember", "It starts", "--cite", "lib.rs#start"]).exits(2);
    assert_has(&run.stderr, "path::name cites a definition");
}
