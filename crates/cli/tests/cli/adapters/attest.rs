//! Signed provenance.

use holo_identity::{Digest, to_canonical};
use holo_keys::KeyFile;
use holo_permits::dsse;
use serde_json::{Value, json};

use super::{Adapter, approved, arranged};
use crate::support::Repo;

const ARTIFACT: &str = "../app.tar";
const ENVELOPE: &str = "../app.tar.intoto.jsonl";
const SOURCE: &str = "--source=https://example.com/app";
const BUILD: [&str; 5] = ["--", "git", "archive", "--output=../app.tar", "HEAD"];
const ATTEST: &[&str] = &["attest", ARTIFACT, SOURCE, "--receipt=../build.json"];

pub(super) struct Attest;

impl Adapter for Attest {
    const DOCUMENT: &str = ENVELOPE;
    const GATE: &[&str] = &["attest", "verify", ARTIFACT];
    const EXTRA: (i32, &str) = (1, "extra_field");
    const EDITED: &str = "bad_signature";
    const UNSIGNED: &str = "unknown_key";

    fn arrange(repo: &Repo) {
        repo.ok(&[&["receipt", "record", "--out=../build.json"], &BUILD[..]].concat());
        repo.ok(&["key", "new", "../stranger", "--no-passphrase"]);
    }

    fn id(repo: &Repo) -> Value {
        repo.json(&[ATTEST, &["--key=../stranger"]].concat())["id"].clone()
    }

    fn approve(repo: &Repo) {
        repo.ok(ATTEST);
    }

    fn edit(repo: &Repo) {
        repo.write(ARTIFACT, "something else");
        let mut statement = statement(repo);
        statement["subject"][0]["digest"]["sha256"] = json!(Digest::of(b"something else"));
        let payload = signed(repo, &statement)["payload"].clone();
        super::change(repo, ENVELOPE, |envelope| envelope["payload"] = payload);
    }

    fn fork(repo: &Repo) -> Value {
        repo.git(&["switch", "--quiet", "--create", "fork"]);
        repo.set_port(9090);
        repo.commit();
        let build = ["--", "git", "archive", "--output=../fork.tar", "HEAD"];
        let id =
            repo.json(&[&["attest", "../fork.tar", SOURCE], &build[..]].concat())["id"].clone();
        repo.refuses(ATTEST, 1, "stale");
        repo.refuses(
            &["attest", "verify", "../fork.tar", ENVELOPE, "--trust=../stranger.pub"],
            1,
            "other_artifact",
        );
        repo.git(&["switch", "--quiet", "main"]);
        id
    }
}

fn statement(repo: &Repo) -> Value {
    let envelope = dsse::parse(repo.read(ENVELOPE).as_bytes()).expect("an envelope");
    serde_json::from_slice(&dsse::payload(&envelope).expect("base64")).expect("a statement")
}

/// An envelope for any statement, from the trusted key.
fn signed(repo: &Repo, statement: &Value) -> Value {
    let key = KeyFile::parse(&repo.read("../home/holo/key")).expect("a key file");
    let payload = to_canonical(statement).expect("canonical JSON");
    json!(key.unlock("").expect("a key").sign("application/vnd.in-toto+json", &payload))
}

#[test]
fn even_a_trusted_key_cannot_say_more_than_the_run_shows() {
    let repo = approved::<Attest>();
    let (mut approved, mut backdated) = (statement(&repo), statement(&repo));
    approved["predicate"]["approval"] = json!(true);
    backdated["predicate"]["runDetails"]["metadata"]["startedOn"] = json!("2020-01-01T00:00:00Z");
    for (statement, exit, code) in [(approved, 2, "wrong_shape"), (backdated, 1, "inconsistent")] {
        repo.write(ENVELOPE, signed(&repo, &statement).to_string());
        repo.refuses(Attest::GATE, exit, code);
    }
}

#[test]
fn a_verifier_can_demand_the_source_the_builder_and_the_commit() {
    let repo = approved::<Attest>();
    let commit = format!("--commit={}", repo.git(&["rev-parse", "HEAD"]));
    repo.ok(&[Attest::GATE, &[SOURCE, "--builder=urn:holo:local", &commit]].concat());
    for what in ["source", "builder", "commit"] {
        let demand = format!("--{what}=other");
        repo.refuses(&[Attest::GATE, &[&demand]].concat(), 1, &format!("other_{what}"));
    }

    repo.set_port(9090);
    repo.ok(&[&["attest", ARTIFACT, SOURCE], &BUILD[..]].concat());
    repo.refuses(&[Attest::GATE, &[&commit]].concat(), 1, "other_commit");
}

#[test]
fn nothing_is_signed_for_a_build_that_did_not_pass() {
    let repo = arranged::<Attest>();
    repo.refuses(&["attest", ARTIFACT, SOURCE, "--", "git", "archive", "nothing"], 1, "not_passed");
    repo.refuses(&[&["attest", "../missing", SOURCE], &BUILD[..]].concat(), 2, "unreadable_input");
    repo.refuses(&[&["attest", ARTIFACT], &BUILD[..]].concat(), 2, "no_source");
    repo.refuses(&[ATTEST, &["--out", ARTIFACT]].concat(), 2, "exists");
    assert!(!repo.path(ENVELOPE).exists());
}

#[test]
fn only_global_options_may_come_before_verify() {
    let repo = approved::<Attest>();
    assert_eq!(repo.run(&["attest", "--json", "verify", ARTIFACT]).exits(0).json()["status"], "ok");
    repo.refuses(&["attest", "--source=urn:other", "verify", ARTIFACT], 2, "usage");
}
