//! `holo check --staged`, by hand and as a git hook.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{NET, NOTES, check, outdated, project};
use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each};

fn staged(repo: &Repo) -> String {
    outdated(repo, &["--staged"])
}

fn install_hook(repo: &Repo, name: &str, options: &str) {
    let hook = repo.path(".git/hooks").join(name);
    repo.write(&hook, format!("#!/bin/sh\nexec '{HOLO}' {options} check --staged\n"));
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).expect("a hook that can run");
}

fn git(repo: &Repo, args: &str) -> Run {
    Run::of(repo.program("git").args(args.split(' ')), b"")
}

#[test]
fn only_what_is_staged_breaks_a_line_or_mends_it() {
    let repo = project();
    repo.set_port(9090);
    repo.write("src/net.py", "");
    assert_eq!(staged(&repo), "");

    repo.git(&["add", "config.toml"]);
    repo.set_port(8080);
    repo.write("AGENTS.md", format!("\n\n{}", NOTES.replace("8080", "9090")));
    let finding = &check(&repo, &["--staged"])["findings"][0];
    assert_eq!(json!([finding["line"], finding["suggestion"]]), json!([3, "9090"]));
    repo.git(&["add", "AGENTS.md"]);
    assert_eq!(staged(&repo), "");
}

#[test]
fn a_file_that_is_not_in_the_commit_satisfies_no_line() {
    let repo = project();
    repo.git(&["rm", "--quiet", "--cached", "src/retry.py", "src/net.py"]);
    repo.write("src/transport.py", NET);
    repo.git(&["add", "--intent-to-add", "src/transport.py"]);
    assert_eq!(staged(&repo), "src/retry.py send_request");
    repo.git(&["add", "src/transport.py"]);
    assert_eq!(staged(&repo), "src/retry.py");
}

#[test]
fn a_rename_is_followed_as_far_as_it_is_staged() {
    let repo = project();
    repo.git(&["mv", "src/retry.py", "src/backoff.py"]);
    fs::rename(repo.path("src/backoff.py"), repo.path("src/wait.py")).expect("a rename");
    assert_eq!(each(&check(&repo, &["--staged"])["findings"], "suggestion"), ["src/backoff.py"]);
}

#[test]
fn an_edit_that_git_is_told_to_overlook_is_not_staged() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let repo = project();
        repo.set_port(9090);
        repo.git(&["add", "config.toml"]);
        repo.git(&["update-index", flag, "config.toml"]);
        repo.set_port(8080);
        assert_eq!(staged(&repo), "8080", "{flag}");
    }
}

#[test]
fn the_files_checked_are_the_staged_ones_through_links_and_includes() {
    let repo = project();
    repo.write("docs/all.md", "See @ports.md\n");
    repo.write("docs/ports.md", NOTES);
    symlink("docs/all.md", repo.path("CLAUDE.md")).expect("a link");
    repo.git(&["add", "--all"]);
    fs::remove_dir_all(repo.path("docs")).expect("a removal");
    repo.write("GEMINI.md", NOTES);
    let reply = check(&repo, &["--staged"]);
    assert_eq!(reply["files"], json!(["AGENTS.md", "docs/all.md", "docs/ports.md"]));
    assert_eq!(each(&reply["findings"], "file"), ["docs/ports.md"]);
}

#[test]
fn a_hook_judges_the_index_that_git_is_about_to_commit() {
    let repo = project();
    install_hook(&repo, "pre-commit", "-C src");
    repo.set_port(9090);
    assert_has(&git(&repo, "commit --all -m Port").exits(1).stderr, "was 8080, and is now 9090");
    repo.write("AGENTS.md", NOTES.replace("8080", "9090"));
    repo.git(&["add", "AGENTS.md"]);
    assert_has(&git(&repo, "commit -m Port config.toml").exits(1).stderr, "was 8080");
    git(&repo, "commit --all -m Port").exits(0);

    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    repo.write("../linked/config.toml", "port = 7070\n");
    assert_has(&git(&repo, "-C ../linked commit --all -m Port").exits(1).stderr, "was 9090");
    git(&repo, "-C ../linked commit --allow-empty -m Nothing").exits(0);
}

#[test]
fn the_index_of_another_repository_is_not_ours() {
    let (repo, other) = (project(), Repo::without_store());
    repo.git(&["rm", "--quiet", "src/retry.py"]);
    let mut holo = repo.command(&["check", "--staged"]);
    let run = Run::of(holo.env("GIT_INDEX_FILE", other.path(".git/index")), b"").exits(1);
    assert_has(&run.stdout, "`src/retry.py` was removed");
}

#[test]
fn a_first_commit_is_checked_whole() {
    let repo = Repo::without_git();
    repo.git(&["init", "--quiet"]);
    install_hook(&repo, "pre-commit", "");
    repo.write("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    repo.write("AGENTS.md", "Run `npm run deploy`.\n");
    repo.git(&["add", "--all"]);
    assert_has(&git(&repo, "commit -m Start").exits(1).stderr, "has no script `deploy`");
    repo.write("AGENTS.md", "Run `npm run test`.\n");
    git(&repo, "commit --all -m Start").exits(0);
}

#[test]
fn a_merge_is_stopped_only_by_what_neither_side_had() {
    let repo = project();
    install_hook(&repo, "pre-merge-commit", "");
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.set_port(9090);
    repo.git(&["mv", "src/retry.py", "src/backoff.py"]);
    repo.commit();
    let renamer = repo.git(&["rev-parse", "--short=8", "HEAD"]);
    repo.git(&["switch", "--quiet", "--detach", "main"]);
    git(&repo, "merge --no-ff --no-edit feature").exits(0);

    repo.git(&["switch", "--quiet", "main"]);
    repo.write("CLAUDE.md", "Tune `src/retry.py`.\n");
    repo.commit();
    let refusal = git(&repo, "merge --no-edit feature").exits(1).stderr;
    assert_has(&refusal, &format!("changed by {renamer}"));
    assert_lacks(&refusal, "AGENTS.md");
    assert_eq!(each(&check(&repo, &["--staged"])["findings"], "file"), ["CLAUDE.md"]);
}

#[test]
fn claims_are_judged_as_staged_too() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("It builds", &["--check", "true"]);
    repo.set_port(9090);
    let unstaged = check(&repo, &["--staged"]);
    assert_eq!(json!([unstaged["claims"], unstaged["unknown"]]), json!([[], []]));
    repo.git(&["add", "config.toml"]);
    repo.set_port(8080);
    assert_eq!(each(&check(&repo, &["--staged"])["claims"], "id"), [id]);
    repo.git(&["commit", "--quiet", "--message=Port"]);
    repo.ok(&["check", "--staged"]);
}

#[test]
fn a_sparse_clone_without_content_is_judged_by_what_it_has() {
    let origin = project();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let (repo, url) = (Repo::without_git(), origin.root().display().to_string());
    repo.git(&["clone", "--quiet", "--no-local", "--sparse", "--filter=blob:none", &url, "."]);
    repo.ok(&["init"]);
    let id = repo.remember("The port is 8080", &[]);
    repo.set_port(9090);
    repo.git(&["add", "config.toml"]);
    let reply = check(&repo, &["--staged"]);
    assert_eq!(each(&reply["findings"], "term"), ["8080"]);
    assert_eq!(each(&reply["claims"], "id"), [id]);
}

#[test]
fn it_says_why_there_is_nothing_to_judge() {
    assert_has(&Repo::without_git().run(&["check", "--staged"]).exits(2).stderr, "not a git");
    let repo = project();
    repo.run(&["check", "--staged", "--fix"]).exits(2);
    for (branch, port) in [("one", 1), ("other", 2)] {
        repo.git(&["switch", "--quiet", "--create", branch, "main"]);
        repo.set_port(port);
        repo.commit();
    }
    git(&repo, "merge one").exits(1);
    assert_has(&repo.refuses(&["check", "--staged"], 2, "unreadable_input"), "conflicts");
}
