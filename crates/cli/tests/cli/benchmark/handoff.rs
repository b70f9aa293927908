//! `holo benchmark handoff`, against scripted models.

use holo_model::scripted::{Server, Step};
use serde_json::{Value, json};

use crate::support::{Repo, assert_has, items, text};

fn on(server: &Server) -> String {
    format!("--model=m@{}", server.url())
}

/// Gives the last value that the prompt states for the setting that it asks about.
fn last_mention(prompt: &str) -> String {
    let asked = prompt.split_once("What is the ").and_then(|(_, rest)| rest.split_once(" now?"));
    let Some((subject, _)) = asked else { return "I cannot say".into() };
    let shown = prompt.split("## Excluded").next().unwrap_or(prompt);
    let (_, rest) = shown.rsplit_once(&format!("The {subject} is ")).expect("a mention");
    rest.chars().take_while(char::is_ascii_lowercase).collect()
}

#[test]
fn replies_are_marked_kept_and_marked_alike_offline() {
    let repo = Repo::without_git();
    let server = Server::with(|request| Step::say(last_mention(&request.prompt())));
    let run = |out| repo.json(&["benchmark", "handoff", &on(&server), "--cases=2", "--out", out]);
    let report = run("trials.jsonl");
    let summary = |it: &Value| json!([it["format"], it["right"]["current"], it["revived"]]);
    let rows: Value = items(&report["rows"]).iter().map(summary).collect();
    // One of the two histories ends with an old value, which the notes keep and holo refuses.
    assert_eq!(rows, json!([["floor", [2, 2], 0], ["notes", [1, 2], 1], ["packet", [2, 2], 0]]));
    assert_eq!(report["rows"][0]["right"]["restate"], json!([0, 2]));

    let (kept, requests) = (repo.read("trials.jsonl"), server.requests());
    assert_eq!([kept.lines().count(), requests.len()], [24, 24]);
    for (line, request) in kept.lines().zip(&requests) {
        let trial: Value = serde_json::from_str(line).expect("a trial");
        assert_eq!(text(&trial["prompt"]), request.prompt());
        assert_eq!(request.body["options"]["temperature"], 0.0);
    }
    assert_has(&kept, "# holo packet");

    repo.write("saved.jsonl", format!("\u{feff}{}", kept.trim_end().replace('\n', "\r\n\r\n")));
    assert_eq!(repo.json(&["benchmark", "rescore", "saved.jsonl"]), report);
    run("again.jsonl");
    assert_eq!(repo.read("again.jsonl"), kept);
}

#[test]
fn a_reply_that_is_cut_off_counts_against_the_model_and_is_not_retried() {
    let repo = Repo::without_git();
    let server = Server::with(|request| Step::CutOff(last_mention(&request.prompt())));
    let report = repo.json(&["benchmark", "handoff", &on(&server), "--cases=1", "--out=t.jsonl"]);
    assert_eq!(report["rows"][0]["failed"], 4);
    assert_eq!(report["rows"][0]["right"]["current"], json!([0, 1]));
    assert_eq!(server.requests().len(), 12);
    assert_has(&repo.read("t.jsonl"), "I cannot say");
}

#[test]
fn nothing_is_overwritten_and_no_model_counts_twice() {
    let (repo, server) = (Repo::without_git(), Server::new([]));
    let (model, handoff) = (on(&server), ["benchmark", "handoff", "--out=old.jsonl"]);
    repo.write("old.jsonl", "earlier\n");
    repo.refuses(&[&handoff[..], &[model.as_str()]].concat(), 2, "exists");
    repo.refuses(&[&handoff[..], &[model.as_str(); 2]].concat(), 2, "repeated_model");
    repo.refuses(&handoff, 2, "no_model");
    assert_eq!(repo.read("old.jsonl"), "earlier\n");
    assert!(server.requests().is_empty());
    assert_has(&repo.refuses(&["benchmark", "rescore", "old.jsonl"], 2, "invalid_json"), "line 1");
}

#[cfg(unix)]
#[test]
fn a_model_that_dies_is_not_scored_and_what_it_said_is_kept() {
    let repo = Repo::without_git();
    let handoff =
        |command| ["benchmark", "handoff", "--out=trials.jsonl", "--model-command", command];
    repo.refuses(&handoff("./absent"), 2, "model_command_not_run");
    assert!(!repo.path("trials.jsonl").exists());
    repo.refuses(&handoff("sh -c 'mkdir once && echo maple'"), 3, "model_command_failed");
    assert_eq!(repo.read("trials.jsonl").lines().count(), 1);
}
