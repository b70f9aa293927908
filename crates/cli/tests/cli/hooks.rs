//! What the hooks tell an agent, and when.

use std::thread;

use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, text};

/// Runs a hook, which must succeed, and gives what the model would read.
fn hook(repo: &Repo, event: &str, call: &Value) -> String {
    let run = repo.pipe(&["hook", event], call.to_string()).exits(0);
    if run.stdout.is_empty() {
        return String::new();
    }
    text(&run.json()["hookSpecificOutput"]["additionalContext"]).to_owned()
}

fn start(repo: &Repo) -> String {
    hook(repo, "session-start", &json!({"session_id": "one", "cwd": repo.root()}))
}

fn after(repo: &Repo, tool: &str, input: &Value) -> String {
    let call =
        json!({"session_id": "one", "cwd": repo.root(), "tool_name": tool, "tool_input": input});
    hook(repo, "post-edit", &call)
}

fn edited(repo: &Repo, file: &str) -> String {
    after(repo, "Edit", &json!({"file_path": repo.path(file)}))
}

#[test]
fn a_session_starts_with_the_packet_of_the_directory_it_is_in() {
    let (repo, _) = Repo::with_port_claim();
    assert_eq!(start(&repo), repo.ok(&["resume"]));

    let call =
        json!({"hook_event_name": "sessionStart", "cwd": "", "workspace_roots": [repo.root()]});
    let mut from_home = repo.command(&["hook", "session-start"]);
    let run = Run::of(from_home.current_dir(repo.home()), call.to_string().as_bytes()).exits(0);
    assert_has(text(&run.json()["additional_context"]), "The port is 8080");
}

#[test]
fn the_packet_fits_the_limit_in_any_script() {
    let repo = Repo::new();
    let note = |n| json!({"text": format!("{n} {}", "記憶".repeat(100))}).to_string() + "\n";
    repo.write("notes.jsonl", (0..60).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    let reply = repo.ok(&["hook", "session-start"]);
    assert!((7_000..=10_000).contains(&reply.len()), "{}", reply.len());
    assert_has(&reply, "Left out:");
}

#[test]
fn a_teammate_without_a_store_gets_a_hint() {
    let repo = Repo::without_store();
    assert_has(&start(&repo), "`holo init`");
    assert_eq!(repo.ok(&["hook", "session-start", "--no-hint"]), "");
    assert_eq!(edited(&repo, "config.toml"), "");
    assert!(!repo.store().exists());
}

#[test]
fn a_damaged_store_gives_a_warning_and_no_claims() {
    let (repo, _) = Repo::with_port_claim();
    repo.write(&repo.segments()[0], repo.log().replace("The port is 8080", "The port is 1"));
    let context = start(&repo);
    assert_has(&context, "Warning: holo's memory is unavailable");
    assert_lacks(&context, "The port is");
    assert_has(&edited(&repo, "config.toml"), "Warning");
    assert_eq!(edited(&repo, "config.toml"), "");
}

#[test]
fn input_that_makes_no_sense_fails_no_hook() {
    let (repo, _) = Repo::with_port_claim();
    for input in [&b""[..], b"not json", b"[]", b"{\"cwd\": 7}", b"\xff\x00"] {
        assert_has(&repo.pipe(&["hook", "session-start"], input).exits(0).stdout, "8080");
        assert_eq!(repo.pipe(&["hook", "post-edit"], input).exits(0).stdout, "");
    }
}

#[test]
fn an_edit_is_told_what_it_broke_once() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("The proxy forwards to it", &["--depends", &id]);
    repo.write("config.toml", "port = 8080 # the same\n");
    assert_eq!(edited(&repo, "config.toml"), "");

    repo.set_port(9090);
    assert_eq!(edited(&repo, "other.txt") + &edited(&repo, "../outside.txt"), "");
    let notice = edited(&repo, "config.toml");
    for part in [&id[..8], "was 8080", "now 9090", "The proxy forwards", "holo correct"] {
        assert_has(&notice, part);
    }
    repo.set_port(7070);
    assert_eq!(edited(&repo, "config.toml"), "");

    let other = json!({"session_id": "two", "tool_input": {"file_path": "config.toml"}});
    assert_has(&hook(&repo, "post-edit", &other), "now 7070");
}

#[test]
fn a_claim_that_held_again_or_was_confirmed_can_go_stale_anew() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    let set_by_command = |port| {
        repo.set_port(port);
        after(&repo, "Bash", &json!({"command": "make port"}))
    };
    assert_has(&set_by_command(9090), "now 9090");
    assert_eq!(set_by_command(8080), "");
    assert_has(&set_by_command(9090), "now 9090");
    repo.ok(&["confirm", &id]);
    assert_has(&set_by_command(7070), "now 7070");
}

#[test]
fn an_edit_is_told_of_a_cited_directory_above_it() {
    let repo = Repo::new();
    repo.write("db/migrations/1.sql", "create table a;");
    repo.remember("There is one migration", &["--cite", "db/"]);
    repo.write("dbx/2.sql", "create table b;");
    assert_eq!(edited(&repo, "dbx/2.sql"), "");
    repo.write("db/migrations/2.sql", "create table b;");
    assert_has(&edited(&repo, "db/migrations/2.sql"), "There is one migration");
}

#[test]
fn an_edit_is_not_blamed_for_other_staleness() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("a.txt", "a\n");
    repo.write("b.txt", "b\n");
    repo.remember("Both matter", &["--cite", "a.txt", "--cite", "b.txt"]);
    repo.set_port(9090);
    start(&repo);
    assert_eq!(edited(&repo, "config.toml"), "");
    repo.write("b.txt", "changed\n");
    assert_eq!(edited(&repo, "a.txt"), "");
    assert_has(&edited(&repo, "b.txt"), "Both matter");
}

#[test]
fn parallel_hooks_give_one_notice_of_bounded_size() {
    let repo = Repo::new();
    repo.set_port(8080);
    let note = |n| {
        let text = format!("{n}\n- forged {}", "🦀".repeat(400));
        json!({"text": text, "cite": ["config.toml#port"]}).to_string() + "\n"
    };
    repo.write("notes.jsonl", (0..30).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    repo.set_port(9090);
    let notices = thread::scope(|scope| {
        let hooks = [(); 4].map(|()| scope.spawn(|| edited(&repo, "config.toml")));
        hooks.map(|hook| hook.join().unwrap()).concat()
    });
    assert_eq!(notices.matches("30 remembered claims are stale").count(), 1);
    assert!(notices.len() < 10_000, "{}", notices.len());
    assert_has(&notices, "more, which `holo check` lists");
    assert_lacks(&notices, "\n- forged");
}
