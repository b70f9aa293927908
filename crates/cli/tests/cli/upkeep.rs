//! The commands that say how things stand: `review`, `health` and `doctor`.

use serde_json::json;

use crate::support::{Repo, assert_has, each, text};

#[test]
fn review_lists_the_most_pressing_first_with_a_hint_each() {
    let (repo, stale) = Repo::with_port_claim();
    let unchecked = repo.remember("Nobody checks this", &[]);
    assert_eq!(repo.ok(&["review"]), "nothing needs review\n");
    let [a, b] = ["tabs", "spaces"].map(|text| repo.remember(text, &[]));
    repo.ok(&["contradict", &a, &b]);
    let unknown = repo.remember("It passes", &["--check", "true"]);
    repo.set_port(9090);

    let claims = &repo.json(&["review", "--days", "0"])["claims"];
    assert_eq!(each(claims, "id"), [&b, &a, &stale, &unknown, &unchecked]);
    assert_has(text(&claims[2]["hint"]), &format!("holo confirm {}", &stale[..8]));
    assert_has(text(&claims[3]["hint"]), "holo allow");
    assert_eq!(repo.ids("review", &[], "claims"), [b, a, stale, unknown]);
}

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
fn where_the_evidence_is_gone_review_advises_what_will_work() {
    let (repo, id) = Repo::with_port_claim();
    let short = &id[..8];
    repo.set_port(9090);
    assert_has(&repo.ok(&["review"]), &format!("`holo confirm {short}`"));

    std::fs::remove_file(repo.path("config.toml")).unwrap();
    repo.refuses(&["confirm", short], 1, "cannot_recite");
    let advice = repo.ok(&["review"]);
    assert_has(&advice, &format!("`holo confirm {short}` with --cite PATH or --no-cite; else"));
    repo.write("ports.txt", "8080\n");
    repo.ok(&["confirm", short, "--cite", "ports.txt"]);
    assert_eq!(repo.status(&id), "holds");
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
