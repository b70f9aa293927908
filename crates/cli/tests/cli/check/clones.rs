//! `holo check` in shallow and partial clones.

use serde_json::{Value, json};

use super::{NET, NOTES, check, commit_at, outdated, project};
use crate::support::{Repo, assert_has, each, text};

/// A clone of the branch that `origin` has checked out.
fn clone(origin: &Repo, option: &str) -> Repo {
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let repo = Repo::without_git();
    repo.git(&["clone", "--quiet", "--no-local", option, &origin.root().to_string_lossy(), "."]);
    repo
}

/// A project whose branch outdates three lines in its first commit, of which this is the id.
fn with_branch() -> (Repo, String) {
    let origin = project();
    origin.git(&["switch", "--quiet", "--create", "feature"]);
    origin.set_port(9090);
    origin.git(&["mv", "src/retry.py", "src/backoff.py"]);
    origin.write("src/net.py", NET.replace("send_request", "send"));
    let at_fault = commit_at(&origin, 0);
    commit_at(&origin, 1);
    (origin, at_fault)
}

#[track_caller]
fn assert_partial(reply: &Value, warning: &str) {
    assert_eq!(reply["partial_history"], true, "{reply}");
    assert_has(text(&reply["warnings"][0]), warning);
}

#[track_caller]
fn assert_whole(reply: &Value) {
    let limits = ["partial_history", "warnings", "doubts"].map(|field| &reply[field]);
    assert_eq!(json!(limits), json!([false, [], []]));
}

#[test]
fn the_hint_for_a_missing_base_fetches_it() {
    let (origin, at_fault) = with_branch();
    for base in ["origin/main", "main", "HEAD~2", &at_fault] {
        let repo = clone(&origin, "--depth=1");
        repo.refuses(&["check", "--since", base], 2, "unknown_revision");
        let hint = repo.run(&["check", "--since", base]).stderr;
        let (_, command) = hint.split_once("shallow clone; run `git ").expect("a hint");
        repo.git(&command.trim_end_matches(['`', '\n']).split(' ').collect::<Vec<_>>());
        check(&repo, &["--since", base]);
    }
}

#[test]
fn the_base_alone_shows_what_broke_and_the_commits_show_which_did_it() {
    let (origin, at_fault) = with_branch();
    let repo = clone(&origin, "--depth=1");
    assert_partial(&check(&repo, &[]), "shallow clone");

    repo.git(&["fetch", "--quiet", "--depth=1", "origin", "main:main"]);
    for depth in ["--depth=1", "--depth=2"] {
        repo.git(&["fetch", "--quiet", depth, "origin", "feature"]);
        let reply = check(&repo, &["--since", "main"]);
        assert_eq!(each(&reply["findings"], "suggestion"), ["9090", "src/backoff.py", "send"]);
        assert_eq!(
            each(&reply["findings"], "change"),
            ["a commit that this shallow clone lacks"; 3]
        );
        assert_partial(&reply, "lacks commits after the base");
    }

    repo.git(&["fetch", "--quiet", "--depth=3", "origin", "feature"]);
    let reply = check(&repo, &["--since", "main"]);
    assert_eq!(each(&reply["findings"], "commit"), [&at_fault; 3]);
    assert_whole(&reply);
}

#[test]
fn the_first_commit_of_a_shallow_clone_did_not_write_every_line() {
    let origin = project();
    origin.write("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    origin.write("AGENTS.md", "Run `npm run deploy`.\n");
    origin.commit();
    origin.git(&["switch", "--quiet", "--create", "feature"]);
    origin.commit();
    let repo = clone(&origin, "--depth=1");
    repo.git(&["fetch", "--quiet", "--depth=1", "origin", "main:main"]);
    assert_eq!(outdated(&repo, &[]), "deploy");
    assert_eq!(outdated(&repo, &["--since", "main"]), "");
}

#[test]
fn only_a_new_line_needs_the_history_before_the_base() {
    let repo = clone(&project(), "--depth=1");
    assert_whole(&check(&repo, &["--since", "HEAD"]));
    repo.write("AGENTS.md", NOTES.replace("The launcher is", "Start it with"));
    assert_whole(&check(&repo, &["--since", "HEAD"]));
    repo.write("AGENTS.md", format!("{NOTES}- Run `src/launch.py` first.\n"));
    let reply = check(&repo, &["--since", "HEAD"]);
    assert_partial(&reply, "what went before its first commit");
    assert_eq!(each(&reply["doubts"], "term"), ["src/launch.py"]);
}

#[test]
fn a_partial_clone_says_what_it_lacks_and_its_hint_brings_that() {
    let (origin, at_fault) = with_branch();
    let repo = clone(&origin, "--filter=blob:none");
    for options in [&[][..], &["--since", "origin/main"]] {
        assert_partial(&check(&repo, options), "`git fetch --refetch --no-filter`");
    }
    assert_eq!(outdated(&repo, &["--since", "origin/main"]), "src/retry.py");

    repo.git(&["fetch", "--quiet", "--refetch", "--no-filter"]);
    let reply = check(&repo, &["--since", "origin/main"]);
    assert_eq!(each(&reply["findings"], "commit"), [&at_fault; 3]);
    assert_whole(&reply);
}
