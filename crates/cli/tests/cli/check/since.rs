//! `holo check --since`: what a change is blamed for, and which commit is named.

use super::{NET, NOTES, check, commit_at, outdated, project};
use crate::support::{Run, assert_has};

#[test]
fn the_commit_at_fault_is_named_when_two_branches_edit_its_file() {
    // The other branch's edit comes before, between and after this one's two.
    for second in [5, 15, 25] {
        let repo = project();
        repo.git(&["switch", "--quiet", "--create", "feature"]);
        repo.write("src/net.py", NET.replace("send_request", "send"));
        let at_fault = commit_at(&repo, 10);
        repo.write("src/net.py", NET.replace("send_request()", "send(url)"));
        commit_at(&repo, 20);
        repo.git(&["switch", "--quiet", "main"]);
        repo.write("src/net.py", NET.replace("return 2", "return 3"));
        commit_at(&repo, second);
        repo.git(&["merge", "--quiet", "--no-edit", "feature"]);

        assert_eq!(outdated(&repo, &["--since", "HEAD^"]), "send_request");
        assert_eq!(check(&repo, &["--since", "HEAD^"])["findings"][0]["commit"], at_fault);
    }
}

#[test]
fn a_line_may_be_younger_than_the_commit_that_outdates_it() {
    let repo = project();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.write("src/net.py", NET.replace("send_request", "send"));
    let at_fault = commit_at(&repo, 0);
    repo.git(&["switch", "--quiet", "main"]);
    // A name that is not marked as code counts only if it existed while the file had it.
    repo.write("CLAUDE.md", "All calls go through send_request\n");
    commit_at(&repo, 1);
    repo.git(&["merge", "--quiet", "--no-commit", "feature"]);
    assert_eq!(check(&repo, &["--staged", "CLAUDE.md"])["findings"][0]["commit"], at_fault);
    repo.commit();
    let reply = check(&repo, &["--since", "HEAD^", "CLAUDE.md"]);
    assert_eq!(reply["findings"][0]["commit"], at_fault);
}

#[test]
fn what_a_merge_itself_deleted_is_reported() {
    let repo = project();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.commit();
    repo.git(&["switch", "--quiet", "main"]);
    repo.git(&["merge", "--quiet", "--no-ff", "--no-commit", "feature"]);
    repo.git(&["rm", "--quiet", "src/retry.py"]);
    repo.commit();
    assert_eq!(outdated(&repo, &["--since", "HEAD^"]), "src/retry.py");
    assert_eq!(outdated(&repo, &["--since", "HEAD"]), "");
}

#[test]
fn an_outdated_line_may_be_reworded_or_moved_but_not_repeated() {
    let repo = project();
    let since = ["--since", "HEAD"];
    repo.write("AGENTS.md", NOTES.replace("The launcher is", "Start it with"));
    assert_eq!(outdated(&repo, &since), "");
    repo.write("AGENTS.md", format!("{NOTES}- Run `src/launch.py` first.\n"));
    assert_eq!(outdated(&repo, &since), "src/launch.py");
    assert_eq!(check(&repo, &since)["findings"][0]["line"], 7);
    repo.write("AGENTS.md", NOTES);
    repo.git(&["mv", "AGENTS.md", "CLAUDE.md"]);
    assert_eq!(outdated(&repo, &since), "");
    repo.set_port(9090);
    assert_eq!(outdated(&repo, &since), "8080");
}

#[test]
fn a_value_that_was_already_wrong_may_change_again() {
    let repo = project();
    repo.set_port(9090);
    repo.commit();
    repo.set_port(7070);
    assert_eq!(outdated(&repo, &["--since", "HEAD"]), "");
    assert_eq!(outdated(&repo, &["--since", "HEAD^"]), "8080");
}

#[test]
fn a_file_that_is_named_without_its_folder_lasts_until_it_is_deleted() {
    let repo = project();
    repo.write("AGENTS.md", "Retries are in `retry.py`.\n");
    repo.git(&["mv", "src/retry.py", "."]);
    repo.commit();
    repo.git(&["mv", "retry.py", "src"]);
    assert_eq!(outdated(&repo, &["--since", "HEAD"]), "");
    repo.commit();
    repo.git(&["rm", "--quiet", "src/retry.py"]);
    let at_fault = commit_at(&repo, 0);
    assert_eq!(check(&repo, &["--since", "HEAD^"])["findings"][0]["commit"], at_fault);
}

#[test]
fn an_ignored_file_is_not_taken_for_new() {
    let repo = project();
    repo.write(".git/info/exclude", "CLAUDE.local.md\n");
    repo.write("CLAUDE.local.md", NOTES);
    assert_eq!(outdated(&repo, &["--since", "HEAD"]), "");
    repo.set_port(9090);
    assert_eq!(outdated(&repo, &["--since", "HEAD"]), "8080 8080");
}

#[test]
fn a_branch_is_not_blamed_for_what_any_base_has_or_has_since_mended() {
    let repo = project();
    repo.git(&["branch", "feature"]);
    repo.set_port(9090);
    repo.commit();
    repo.git(&["switch", "--quiet", "feature"]);
    repo.git(&["rm", "--quiet", "src/retry.py"]);
    let pushed = commit_at(&repo, 0);
    repo.git(&["merge", "--quiet", "--no-edit", "main"]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.write("AGENTS.md", "# Notes\n");
    repo.commit();
    repo.git(&["switch", "--quiet", "feature"]);

    assert_eq!(outdated(&repo, &["--since", "main"]), "src/retry.py");
    assert_eq!(outdated(&repo, &["--since", &pushed]), "8080");
    assert_eq!(outdated(&repo, &["--since", &pushed, "--since", "main"]), "");
}

#[test]
fn annotations_of_a_pull_request_go_on_its_own_lines() {
    let repo = project();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.set_port(9090);
    repo.commit();
    repo.git(&["switch", "--quiet", "main"]);
    repo.write("AGENTS.md", format!("Clients use port 8080.\n\n{NOTES}"));
    repo.commit();
    repo.git(&["merge", "--quiet", "--no-edit", "feature"]);
    let annotations = |reference| {
        let mut holo = repo.command(&["check", "--since", "HEAD^", "--format", "github"]);
        holo.env("GITHUB_REF", reference).env("GITHUB_SHA", repo.git(&["rev-parse", "HEAD"]));
        Run::of(&mut holo, b"").exits(1).stdout
    };
    let of_request = annotations("refs/pull/7/merge");
    assert_has(&of_request, "file=AGENTS.md,line=3,col=22,");
    assert_has(&of_request, "file=AGENTS.md,title=Outdated value::AGENTS.md:1 after the merge: ");
    assert_has(&annotations("refs/heads/main"), "file=AGENTS.md,line=5,col=22,");
}
