//! Every clone gives the same finding, or says that it cannot tell.

use crate::repo::Repo;

const PARSE: &str = "def parse(text):\n    return text.split()\n";
const CONFIG: &str = "name = 'api'\nhost = 'a'\nport = 80\nuser = 'web'\nworkers = 4\n";
const NO_FILE: &str = "gone: the file no longer exists";

fn check(files: &[(&str, &str)], typed: &str, change: &str, expected: &str, needs_history: bool) {
    let repo = Repo::new(files);
    let citation = repo.cite(typed);
    repo.git(change);
    repo.commit_all();
    assert_eq!(repo.look(&citation), expected);
    assert_eq!(repo.clone_with("--depth=2").look(&citation), expected);

    let mut rebased = repo.clone_with("-q");
    rebased.commit = "1".repeat(40);
    assert_eq!(rebased.look(&citation), expected);

    for options in ["--depth=1", "--filter=blob:none", "--filter=tree:0"] {
        let found = repo.clone_with(options).look(&citation);
        let is_right = found == expected || needs_history && found.starts_with("unavailable: ");
        assert!(is_right, "{options}: {found}");
    }
}

#[test]
fn an_old_copy_never_holds() {
    for typed in ["a.py", "a.py:1-2", "a.py::parse"] {
        check(&[("a.py", PARSE), ("b.py", PARSE)], typed, "rm -q a.py", NO_FILE, true);
    }
    let edited = format!("x = 1\n{PARSE}");
    check(&[("a.py", &edited), ("b.py", PARSE)], "a.py::parse", "rm -q a.py", NO_FILE, true);
}

#[test]
fn a_move_is_never_stale() {
    check(&[("a.py", PARSE)], "a.py::parse", "mv a.py b.py", "moved to b.py::parse", true);
    check(&[("a.toml", CONFIG)], "a.toml#port", "mv a.toml b.toml", "moved to b.toml#port", true);
}

#[test]
fn a_plain_removal_needs_no_history() {
    check(&[("a.py", PARSE), ("b.py", "b = 1\n")], "a.py::parse", "rm -q a.py", NO_FILE, false);
}

#[test]
fn fetching_the_history_settles_it() {
    let repo = Repo::new(&[("a.py", PARSE)]);
    let citation = repo.cite("a.py::parse");
    repo.git("mv a.py b.py");
    repo.commit_all();
    let clone = repo.clone_with("--depth=1");
    assert!(clone.look(&citation).ends_with("this shallow clone lacks the history"));
    clone.git("fetch -q --unshallow");
    assert_eq!(clone.look(&citation), "moved to b.py::parse");
}

#[test]
fn evidence_that_was_never_committed_needs_the_commit_it_was_cited_on() {
    let mut repo = Repo::new(&[]);
    repo.write("a.py", PARSE);
    let citation = repo.cite("a.py::parse");
    repo.git("add a.py");
    repo.git("mv a.py b.py");
    repo.commit_all();
    assert_eq!(repo.look(&citation), "moved to b.py::parse");
    repo.commit = "1".repeat(40);
    assert!(repo.look(&citation).ends_with("lacks the commit that it was cited on"));
}
