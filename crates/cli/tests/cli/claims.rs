//! Remembering, correcting and withdrawing claims.

use serde_json::json;

use crate::support::{Repo, Run, assert_has, each, items, text};

#[test]
fn a_correction_keeps_the_original_and_takes_its_citations_afresh() {
    let (repo, first) = Repo::with_port_claim();
    repo.set_port(9090);
    let second = repo.correct(&first[..8], "The port is 9090", &[]);

    let shown = repo.json(&["show", &first]);
    assert_eq!([&shown["id"], &shown["claim"], &shown["status"]], [&second, &first, "holds"]);
    assert_eq!(each(&shown["citations"], "cite"), ["config.toml#port"]);
    assert_eq!(each(&shown["history"], "text"), ["The port is 8080", "The port is 9090"]);
    assert_eq!(each(&shown["history"], "kind"), ["claim", "correction"]);
    assert_eq!(shown["history"][1]["reason"], "it changed");
    assert_eq!(repo.listed(&[]), [second]);
    assert_eq!(repo.listed(&["--status", "superseded"]), [first]);
}

#[test]
fn a_correction_says_why_it_cannot_take_a_citation_afresh() {
    let (repo, id) = Repo::with_port_claim();
    repo.write("config.toml", "listen = 9090\n");
    let correct = ["correct", &id, "The port is 9090", "--reason", "renamed"];
    assert_has(&repo.refuses(&correct, 1, "cannot_recite"), "config.toml#port");
    let cited = repo.json(&[&correct[..], &["--cite", "config.toml#listen"]].concat());
    assert_eq!(each(&cited["citations"], "cite"), ["config.toml#listen"]);
}

#[test]
fn only_the_current_version_can_be_revised() {
    let repo = Repo::new();
    let first = repo.remember("Builds use make", &[]);
    let second = repo.correct(&first, "Builds use just", &[]);
    for late in [
        &["correct", &first, "Builds use ninja", "--reason", "late"][..],
        &["retract", &first, "--reason", "late"],
        &["confirm", &first],
    ] {
        assert_has(&repo.refuses(late, 1, "not_current"), "Builds use just");
        assert_eq!(repo.json_exiting(1, late)["error"]["current"]["id"], second);
    }
    repo.refuses(&["correct", &second, "Builds use just", "--reason", "same"], 1, "unchanged");
}

#[test]
fn confirming_binds_the_same_version_to_new_evidence() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    repo.set_port(9090);
    repo.refuses(&["confirm", &id, "ffffffffffff"], 2, "unknown_id");
    assert_eq!(repo.status(&id), "stale");
    let confirmed = repo.json(&["confirm", &id]);
    assert_eq!([&confirmed["id"], &confirmed["status"]], [&id, "holds"]);
    repo.set_port(7070);
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn what_is_already_live_is_not_written_again() {
    let repo = Repo::new();
    let id = repo.remember("Builds use make", &[]);
    let log = repo.log();
    let again = repo.json(&["append", "  builds  USE make "]);
    assert_eq!((text(&again["id"]), &again["duplicate"]), (id.as_str(), &json!(true)));
    assert_eq!(repo.log(), log);
    assert_eq!(repo.json(&["remember", "Builds use make", "--scope", "web"])["duplicate"], false);
}

#[test]
fn text_that_was_corrected_or_retracted_comes_back_only_on_purpose() {
    let repo = Repo::new();
    let correction = repo.correct(&repo.remember("Builds use make", &[]), "Builds use just", &[]);
    let refusal = repo.refuses(&["remember", "builds use  MAKE"], 1, "corrected_before");
    assert_has(&refusal, &correction[..8]);

    let retraction = repo.id(&["retract", &correction, "--reason", "no builds"]);
    let refusal = repo.refuses(&["remember", "Builds use just"], 1, "corrected_before");
    assert_has(&refusal, &format!("retracted by {}", &retraction[..8]));
    assert_eq!(repo.status(&correction), "retracted");

    let revived = repo.remember("Builds use make", &["--again"]);
    assert_eq!(repo.remember("Builds use make", &[]), revived);
    assert_eq!(repo.listed(&[]), [revived]);
    assert_eq!(each(&repo.json(&["resume"])["excluded"], "text"), ["Builds use just"]);
}

#[test]
fn the_reply_lists_similar_claims() {
    let repo = Repo::new();
    let near = repo.remember("The staging database runs Postgres 15", &[]);
    repo.remember("Releases are cut on Fridays", &[]);
    let reply = repo.json(&["remember", "The staging database runs Postgres 16"]);
    assert_eq!(each(&reply["similar"], "id"), [near]);
}

#[test]
fn an_entry_records_who_wrote_it_and_where() {
    let repo = Repo::new();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    let own = repo.json(&["remember", "Written at a terminal"]);
    let commit = repo.git(&["rev-parse", "HEAD"]);
    assert_eq!([&own["author"], &own["branch"], &own["commit"]], ["Tester", "feature", &commit]);
    assert!(own["client"].is_null());

    let mut agent = repo.command(&["--json", "remember", "Written by an agent"]);
    assert_eq!(Run::of(agent.env("CLAUDECODE", "1"), b"").json()["client"], "claude-code");
}

#[test]
fn lists_and_replays_can_be_narrowed() {
    let repo = Repo::new();
    let ids = ["alpha", "beta", "gamma"].map(|text| repo.remember(text, &[]));
    assert_eq!(repo.listed(&["--limit", "2"]), [&*ids[2], &*ids[1]]);
    repo.correct(&ids[0], "delta", &[]);
    let replayed = |args: &[&str]| each(&repo.json(args)["entries"], "text").join(" ");
    assert_eq!(replayed(&["replay"]), "alpha beta gamma delta");
    assert_eq!(replayed(&["log", "--last", "2"]), "gamma delta");
    assert_eq!(replayed(&["replay", "--search", "ALPH"]), "alpha");
}

#[test]
fn as_of_shows_what_was_believed_then() {
    let repo = Repo::new();
    let first = repo.remember("Builds use make", &[]);
    let then = repo.remember("Tests use pytest", &[]);
    repo.correct(&first, "Builds use just", &[]);
    repo.id(&["retract", &then, "--reason", "gone"]);
    repo.id(&["ask", "Who owns the build?"]);
    repo.remember("Docs use mdbook", &[]);

    assert_eq!(repo.listed(&["--as-of", &then]), [&*then, &*first]);
    let packet = repo.json(&["resume", "--as-of", &then]);
    assert_eq!(each(&packet["usable"], "text"), ["Tests use pytest", "Builds use make"]);
    assert!(items(&packet["excluded"]).is_empty() && items(&packet["questions"]).is_empty());
    assert_eq!((&packet["head"], &packet["omitted"]), (&json!([then]), &json!(0)));
}

#[test]
fn a_question_stays_in_the_packet_until_it_is_answered() {
    let repo = Repo::new();
    let id = repo.id(&["ask", "Who owns the build?"]);
    assert_eq!(repo.id(&["ask", "who owns the  build?"]), id);
    assert_eq!(each(&repo.json(&["resume"])["questions"], "id"), [&id]);
    repo.refuses(&["correct", &id, "Who?", "--reason", "shorter"], 2, "wrong_kind");

    assert_eq!(repo.json(&["answer", &id, "The platform team"])["status"], "answered");
    assert_eq!(repo.json(&["resume"])["questions"], json!([]));
    assert_eq!(repo.json(&["show", &id])["answer"], "The platform team");
    repo.refuses(&["answer", &id, "Nobody"], 1, "question_closed");
}

#[cfg(unix)]
#[test]
fn a_file_is_listed_with_the_claims_on_its_other_names_and_its_directory() {
    let repo = Repo::new();
    repo.write("real/limits.toml", "jobs = 1\n");
    repo.write("other/limits.toml", "jobs = 1\n");
    std::os::unix::fs::symlink("real", repo.path("alias")).expect("a link");
    repo.commit();
    let ids = ["alias/limits.toml#jobs", "real", "other"].map(|cite| {
        repo.remember(
            &format!("Jobs are bounded, as of {}", cite.len()),
            &["--cite", cite, "--no-cite"],
        )
    });
    assert_eq!(repo.listed(&["--file", "real/limits.toml"]), [ids[1].as_str(), &ids[0]]);
}

#[test]
fn a_submodule_without_a_store_uses_the_projects() {
    let (repo, library) = (Repo::new(), Repo::without_store());
    let id = repo.remember("Deploys freeze on Fridays", &[]);
    let url = library.root().display().to_string();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", &url, "lib"]);
    assert_eq!(repo.listed(&["-C", "lib"]), [id]);
    library.refuses(&["list"], 2, "no_store");
}
