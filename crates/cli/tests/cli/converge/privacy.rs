//! What a run sends to the model, and what it leaves in the shared ledger.

use super::*;

#[test]
fn an_ignored_value_does_not_reach_the_model() {
    let repo = project();
    repo.write(".gitignore", ".env\n");
    repo.write(".env", "OWNER=quince\n");
    repo.write("../ignored", "local.cfg\n");
    repo.git(&["config", "core.excludesFile", repo.path("../ignored").to_str().unwrap()]);
    repo.write("local.cfg", "first: pantry\n");
    let noise = ". ./.env; cat .env local.cfg; echo \"assert: no host for $OWNER\"";
    repo.write("check.sh", format!("{noise}\n{CHECK}"));
    let (_, prompts) = converge(&repo, 0, &[], [file("app.sh", HALF), file("app.sh", FIXED)]);
    assert_has(&prompts[1], "no host for [withheld]");
    assert_has(&prompts[1], "FAIL: the second");
    for value in ["quince", "pantry"] {
        assert_lacks(&prompts.concat(), value);
    }
}

#[test]
fn nor_does_a_secret_from_the_environment() {
    let repo = project();
    repo.write("check.sh", format!("echo \"assert: refused $SVC_TOKEN for $SVC_USER\"\n{CHECK}"));
    let server = Server::new([file("app.sh", FIXED)]);
    let mut command = repo.command(&CONVERGE);
    command.args(["--model", "scripted", "--endpoint", &server.url()]);
    Run::of(command.envs([("SVC_TOKEN", "Maple.Tree77x"), ("SVC_USER", "ci")]), b"").exits(0);
    assert_has(&server.requests()[0].prompt(), "refused [withheld] for ci");
}

#[test]
fn private_notes_are_sent_only_on_request() {
    let repo = project();
    repo.remember("The right answer is a surprise", &["--private"]);
    for (flag, is_sent) in [("--rounds=1", false), ("--private", true)] {
        let (_, prompts) = converge(&repo, 0, &["--dry-run", flag], [file("app.sh", FIXED)]);
        assert_eq!(prompts[0].contains("surprise"), is_sent);
    }
}

#[test]
fn the_shared_ledger_gets_no_source_no_output_and_no_digest_of_them() {
    let repo = project();
    let steps = [file("../invented", "x\n"), file("app.sh", HALF)];
    let (report, _) = converge(&repo, 1, &["--rounds=2"], steps);
    let (log, edit) = (repo.log(), &report["cycles"][1]["edits"][0]);
    assert_has(&log, "Make both right");
    let digests = ["before", "after", "receipt"].map(|field| text(&edit[field]));
    for part in ["invented", "first=", "FAIL"].into_iter().chain(digests) {
        assert_lacks(&log, part);
    }
}

#[test]
fn doctor_finds_an_attempt_that_was_recorded_with_its_source() {
    let repo = project();
    converge(&repo, 0, &[], [file("app.sh", FIXED)]);
    assert_lacks(&repo.ok(&["doctor"]), "uncommitted source");

    let asked = repo.json(&["ask", "Does attempt 1 of run 5e66f1d8 pass?"]);
    let attempt = r#"{"detail":"","diff":"+first=right","edits":[],"effort":"low","kept":true,"model":"m","parent":null,"round":1,"verdict":"passed"}"#;
    let id = text(&asked["id"]);
    repo.ok(&["answer", id, &format!("passed\n{attempt}")]);
    assert_has(&repo.ok(&["doctor"]), &format!("verifier's output in {}", &id[..8]));
    repo.ok(&["erase", id, "--reason", "source", "--yes"]);
    assert_lacks(&repo.ok(&["doctor"]), "uncommitted source");
}
