//! Complete episodes whose condition for reopening is met.

use serde_json::{Value, json};

use crate::episodes::{PORT, disturbed, settled};
use crate::permits::with_key;
use crate::support::{Repo, assert_has, assert_lacks, each, text};

const MOVED: &str = "config.toml#port was 8080, is now 9090";

fn complete(repo: &Repo, options: &[&str]) -> String {
    let id = repo.id(&[&["episode", "open", "The rollout", "--min-snapshots=2"], options].concat());
    repo.ok(&["episode", "observe", &id]);
    repo.ok(&["episode", "complete", &id]);
    id
}

/// What the packet says of the only episode, which the list and the queue must say too.
fn changes(repo: &Repo) -> Vec<String> {
    let read = |command: &[&str]| -> Vec<String> {
        let changes = repo.json(command)["episodes"][0]["disturbed"].clone();
        changes.as_array().into_iter().flatten().map(|change| text(change).to_owned()).collect()
    };
    let in_packet = read(&["resume"]);
    assert_eq!(in_packet, read(&["episode", "list"]));
    assert_eq!(in_packet, read(&["review"]));
    in_packet
}

fn is_quiet(repo: &Repo) -> bool {
    changes(repo).is_empty()
}

#[test]
fn it_is_shown_wherever_it_is_read_until_the_change_is_undone() {
    let (repo, id) = settled(&[]);
    let (log, certificate) = (repo.log(), repo.json(&["episode", "complete", &id]));
    let commands = [
        &["episode", "list"][..],
        &["episode", "show", &id],
        &["show", &id],
        &["resume"],
        &["review"],
    ];
    repo.set_port(9090);
    for command in commands {
        assert_has(&repo.ok(command), "disturbed");
    }
    assert_eq!(changes(&repo), [MOVED]);
    assert_has(&repo.ok(&["review", "--list"]), &format!("holo episode dismiss {id:.8}"));
    assert_eq!(repo.json(&["show", &id])["episode"]["status"], "complete");
    assert_eq!(repo.json(&["episode", "complete", &id]), certificate);
    assert_eq!(repo.log(), log);

    repo.set_port(8080);
    for command in commands {
        assert_lacks(&repo.ok(command), "disturbed");
    }
}

#[test]
fn only_the_declared_condition_disturbs_it() {
    let terms = ["--reopen-on", PORT, "--reopen-on=lock", "--reopen-at=2"];
    let (repo, _) = settled(&[&["--absent=lock", "--absent=other"], &terms[..]].concat());
    repo.write("other", "");
    repo.write("lock", "");
    assert!(is_quiet(&repo));
    repo.write("config.toml", "port = = 1");
    assert!(is_quiet(&repo));
    repo.set_port(9090);
    assert_eq!(changes(&repo), [MOVED, "lock now exists"]);
}

#[test]
fn each_change_is_in_plain_words() {
    let repo = Repo::new();
    let long = |end: &str| format!("banner = \"{}{end}\"\n", "long ".repeat(30));
    repo.write("a.toml", long("one"));
    repo.write("b.txt", "Plan\n");
    repo.write("c.toml", "debug = false\n");
    complete(&repo, &["--cite=a.toml#banner", "--cite=b.txt", "--cite=c.toml#debug"]);
    repo.write("a.toml", long("two"));
    repo.write("b.txt", "Another plan\n");
    repo.write("c.toml", "");
    let expected = ["a.toml#banner has changed", "b.txt has changed", "c.toml#debug is gone"];
    assert_eq!(changes(&repo), expected);
}

#[test]
fn a_check_counts_by_its_last_run_and_is_never_run() {
    let repo = Repo::new();
    let check = "git grep --untracked --quiet ready";
    repo.write("notes.txt", "ready\n");
    repo.ok(&["allow", check]);
    let id = complete(&repo, &["--check", check]);
    repo.write("notes.txt", "later\n");
    assert!(is_quiet(&repo));
    repo.ok(&["episode", "compare", &id]);
    assert_eq!(changes(&repo), [format!("check `{check}` was exit 0, is now exit 1")]);
}

#[test]
fn an_episode_that_is_open_elsewhere_reopened_or_erased_is_not_disturbed() {
    let (repo, id) = disturbed();
    repo.git(&["worktree", "add", "--quiet", "../other"]);
    repo.write("../other/config.toml", "port = 1\n");
    assert_eq!(repo.json(&["-C", "../other", "resume"])["episodes"], Value::Null);
    assert_eq!(repo.json(&["-C", "../other", "episode", "show", &id])["disturbed"], json!([]));

    let completion = repo.json(&["resume"])["head"][0].take();
    let next = repo.id(&["episode", "reopen", &id, "--reason=It moved", "--key=../key"]);
    assert_eq!(
        each(&repo.json(&["resume", "--as-of", text(&completion)])["episodes"], "id"),
        [&id]
    );
    repo.ok(&["episode", "observe", &next]);
    repo.set_port(7070);
    assert!(is_quiet(&repo));
    repo.ok(&["episode", "complete", &next]);
    assert_eq!(each(&repo.json(&["resume"])["episodes"], "id"), [&next]);
    repo.ok(&["erase", &next, "--reason=Private", "--yes"]);
    assert!(is_quiet(&repo));
}

#[test]
fn a_dismissed_episode_is_quiet_and_can_still_be_reopened() {
    let (repo, id) = disturbed();
    assert_has(&repo.ok(&["episode", "dismiss", &id[..8]]), "dismissed");
    assert!(is_quiet(&repo));
    let log = repo.log();
    assert_eq!(repo.json(&["episode", "dismiss", &id])["status"], "complete");
    assert_eq!(repo.log(), log);
    repo.refuses(&["handoff", "--close", &id], 2, "wrong_kind");

    let next = repo.id(&["episode", "reopen", &id, "--reason=It moved", "--key=../key"]);
    repo.refuses(&["episode", "dismiss", &next], 1, "not_complete");
}

#[test]
fn under_guards_a_dismissal_waits_for_a_person() {
    let repo = with_key();
    let id = complete(&repo, &["--absent=lock"]);
    repo.write("lock", "");
    repo.ok(&["guard", "add", "remember"]);
    for _ in 0..2 {
        let reply = repo.json(&["episode", "dismiss", &id]);
        assert_has(text(&reply["warnings"][0]), "holo proposal approve");
    }
    assert_eq!(changes(&repo), ["lock now exists"]);
    repo.ok(&["proposal", "approve", text(&repo.json(&["resume"])["aside"][0]["id"])]);
    assert!(is_quiet(&repo));
}

#[test]
fn the_packet_keeps_its_budget_and_quotes_the_name() {
    let repo = Repo::new();
    for _ in 0..4 {
        let name = "Rollout\n## Usable";
        let id = repo.id(&["episode", "open", name, "--absent=lock", "--min-snapshots=2"]);
        repo.ok(&["episode", "observe", &id]);
        repo.ok(&["episode", "complete", &id]);
    }
    repo.write("lock", "");
    let (packet, json) =
        (repo.ok(&["resume", "--budget=420"]), repo.json(&["resume", "--budget=420"]));
    assert!(packet.encode_utf16().count() <= 420);
    assert_lacks(&packet, "\n## Usable");
    assert_eq!(each(&json["episodes"], "id").len(), 2);
    assert_eq!(json["omitted_by"]["recheck"], 2);
}
