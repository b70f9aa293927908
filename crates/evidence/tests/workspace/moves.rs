//! Evidence that turns up in another file.

use holo_evidence::{MAX_FILE_BYTES, Workspace};

use crate::repo::{Repo, git, quote, settle, spell};

const PARSE: &str = "def parse(text):\n    return [line.strip() for line in text.split()]\n";
const NO_FILE: &str = "gone: the file no longer exists";

#[test]
fn everything_follows_a_renamed_file() {
    let repo = Repo::new(&[("a.py", PARSE), ("a.json", r#"{"k": 1}"#)]);
    let mut citations =
        ["a.py", "a.py:1", "a.py::parse", "a.json#k"].map(|c| repo.cite(c)).to_vec();
    citations.push(repo.capture(&quote("a.py", "strip")));
    repo.git("mv a.py b.py");
    repo.git("mv a.json b.json");
    let places = ["b.py", "b.py:1", "b.py::parse", "b.json#k", "quote in b.py:2"];
    for (citation, place) in citations.iter().zip(places) {
        assert_eq!(repo.look(citation), format!("moved to {place}"));
        assert_eq!(repo.afresh(citation), place);
    }
}

#[test]
fn a_function_moves_only_unchanged() {
    let repo = Repo::new(&[("a.py", &format!("x = 1\n{PARSE}y = 2\n")), ("b.py", "z = 3\n")]);
    let (symbol, lines) = (repo.cite("a.py::parse"), repo.cite("a.py:2-3"));
    repo.write("a.py", "x = 1\nfrom b import parse\ny = 2\n");
    repo.write("b.py", format!("z = 3\n\n{PARSE}"));
    assert_eq!(repo.look(&symbol), "moved to b.py::parse");
    assert_eq!(repo.look(&lines), "moved to b.py:3-4");
    repo.write("b.py", PARSE.replace("strip", "lower"));
    assert!(repo.look(&symbol).starts_with("gone"));
    assert!(repo.look(&lines).ends_with("=> from b import parse"));
}

#[test]
fn what_was_edited_in_place_is_not_looked_for() {
    let repo = Repo::new(&[("a.py", PARSE)]);
    let citations = ["a.py", "a.py:1-2", "a.py:2", "a.py::parse"].map(|typed| repo.cite(typed));
    repo.write("backup.py", PARSE);
    repo.write("a.py", PARSE.replace("strip", "lower"));
    assert!(citations.iter().all(|citation| repo.look(citation).contains("=> return [line.lower")));
}

#[test]
fn a_short_line_needs_its_neighbours() {
    let repo = Repo::new(&[("a.conf", "host = a\nport = 80\ndebug = no\n")]);
    let citation = repo.cite("a.conf:2");
    repo.remove("a.conf");
    repo.write("b.conf", "host = a\nport = 80\nother = 1\n");
    assert_eq!(repo.look(&citation), NO_FILE);
    repo.write("c.conf", "# moved\nhost = a\nport = 80\ndebug = no\n");
    assert_eq!(repo.look(&citation), "moved to c.conf:3");
}

#[test]
fn a_copy_that_was_already_there_does_not_count() {
    let repo = Repo::new(&[("a.py", PARSE), ("twin.py", PARSE)]);
    let citations = ["a.py", "a.py:1-2", "a.py::parse"].map(|typed| repo.cite(typed));
    repo.remove("a.py");
    assert!(citations.iter().all(|citation| repo.look(citation) == NO_FILE));
    assert!(citations.iter().all(|citation| repo.afresh(citation).ends_with("no longer exists")));
    repo.write("z.py", PARSE);
    assert!(citations.iter().all(|citation| repo.look(citation).starts_with("moved to z.py")));
}

#[test]
fn a_value_moves_only_with_its_file() {
    let config = "name = 'api'\nhost = 'a'\nport = 80\nuser = 'web'\nworkers = 4\n";
    let repo = Repo::new(&[("a.toml", config)]);
    let citation = repo.cite("a.toml#port");
    repo.write("b.toml", config);
    repo.write("a.toml", "name = 'api'\n");
    assert_eq!(repo.look(&citation), "gone: the value is no longer in the file");
    repo.remove("a.toml");
    repo.write("b.toml", "port = 80\n");
    assert_eq!(repo.look(&citation), NO_FILE);
    repo.write("b.toml", config.replace('4', "8"));
    assert_eq!(repo.look(&citation), "moved to b.toml#port");
}

#[test]
fn some_places_hold_only_copies() {
    let mut repo = Repo::new(&[("a.py", PARSE), ("empty", ""), (".gitignore", "build/\n")]);
    let (citation, empty) = (repo.cite("a.py::parse"), repo.cite("empty"));
    repo.write(".git/info/exclude", "scratch/\n");
    git(&repo.root, "worktree add -q nested");
    for dir in ["build", "scratch", ".holo", ".git"] {
        repo.write(&format!("{dir}/a.py"), PARSE);
    }
    repo.remove("a.py");
    repo.git("mv empty other");
    assert_eq!([repo.look(&citation), repo.look(&empty)], [NO_FILE; 2]);

    repo.write(".store/a.py", PARSE);
    repo.git("add .store");
    assert_eq!(repo.look(&citation), "moved to .store/a.py::parse");
    repo.workspace = repo.workspace.excluding(&repo.root.join(".store"));
    assert!(repo.afresh(&citation).ends_with("no longer exists"));
}

#[test]
fn nothing_holds_in_a_place_where_it_is_not_in_force() {
    for dead in ["src/a.py.bak", "src/a_old.py", "old/a.py", "tests/a.py", "docs/a.py", "NEWS.md"] {
        let repo = Repo::new(&[("src/a.py", PARSE)]);
        let citations =
            ["src/a.py", "src/a.py:1-2", "src/a.py::parse"].map(|typed| repo.cite(typed));
        repo.remove("src/a.py");
        repo.write(dead, PARSE);
        repo.commit_all();
        assert_eq!(
            citations.each_ref().map(|citation| repo.look(citation)),
            [NO_FILE; 3],
            "{dead}"
        );
        assert!(repo.afresh(&citations[2]).ends_with("no longer exists"));
    }
}

#[test]
fn a_test_moves_among_tests_and_a_document_among_documents() {
    let repo = Repo::new(&[("tests/test_a.py", PARSE), ("README.md", "Run it twice.\n")]);
    let (test, document) = (repo.cite("tests/test_a.py::parse"), repo.cite("README.md"));
    repo.write("docs/index.md", "");
    repo.git("mv tests/test_a.py tests/test_b.py");
    repo.git("mv README.md docs");
    assert_eq!(repo.look(&test), "moved to tests/test_b.py::parse");
    assert_eq!(repo.look(&document), "moved to docs/README.md");
}

#[test]
fn a_copy_made_after_the_claim_and_before_the_removal_does_not_count() {
    let repo = Repo::new(&[("a.py", PARSE)]);
    let citation = repo.cite("a.py::parse");
    repo.write("b.py", PARSE);
    repo.commit_all();
    repo.remove("a.py");
    assert_eq!(repo.look(&citation), NO_FILE);
    repo.commit_all();
    assert_eq!(repo.look(&citation), NO_FILE);
    repo.git("mv b.py c.py");
    repo.commit_all();
    assert!(repo.look(&citation).ends_with("that file was b.py, which had a copy"));
}

#[test]
fn twins_that_move_together_both_hold() {
    let repo = Repo::new(&[("src/a.py", PARSE), ("src/b.py", PARSE)]);
    let citations = ["src/a.py", "src/b.py"].map(|typed| repo.cite(typed));
    repo.git("mv src lib");
    repo.commit_all();
    let found = citations.each_ref().map(|citation| repo.look(citation));
    assert_eq!(found, ["moved to lib/a.py", "moved to lib/b.py"]);
}

#[test]
fn a_move_is_followed_through_a_merge_and_later_edits() {
    let repo = Repo::new(&[("a.py", &format!("x = 1\n\n\n\ny = 1\n{PARSE}"))]);
    let citation = repo.cite("a.py::parse");
    repo.git("switch -qc topic");
    repo.write("a.py", "x = 1\n\n\n\ny = 1\n");
    repo.write("b.py", PARSE);
    repo.commit_all();
    repo.git("switch -q main");
    repo.write("a.py", format!("x = 2\n\n\n\ny = 1\n{PARSE}"));
    repo.commit_all();
    repo.git("merge -q --no-edit topic");
    repo.write("a.py", "x = 3\n");
    repo.commit_all();
    assert_eq!(repo.look(&citation), "moved to b.py::parse");
}

#[test]
fn an_untracked_file_counts_only_as_a_move_in_progress() {
    let repo = Repo::new(&[("a.py", PARSE)]);
    let citation = repo.cite("a.py::parse");
    repo.write("b.py", PARSE);
    settle();
    repo.remove("a.py");
    assert!(repo.look(&citation).ends_with("does not track that file, and it was there before"));
    repo.git("commit -qam remove");
    assert_eq!(repo.look(&citation), NO_FILE);
    repo.git("add b.py");
    assert_eq!(repo.look(&citation), "moved to b.py::parse");
}

#[test]
#[cfg(unix)]
fn outside_git_a_rename_is_a_move_and_an_older_twin_is_not() {
    let dir = tempfile::tempdir().unwrap();
    let workspace = Workspace::at(dir.path()).unwrap();
    let file = |name: &str| dir.path().join(name);
    for name in ["a.py", "twin.py"] {
        std::fs::write(file(name), PARSE).unwrap();
    }
    let citation = workspace.capture(&holo_evidence::Request::Cite("a.py::parse".into())).unwrap();
    let look = || spell(&workspace.examine(&[(&citation).into()])[0]);
    settle();
    std::fs::rename(file("a.py"), file("z.py")).unwrap();
    assert_eq!(look(), "moved to z.py::parse");
    std::fs::remove_file(file("z.py")).unwrap();
    assert!(look().starts_with("unavailable"), "{}", look());
}

/// Two empty files that take up all that one search may read.
fn fill(repo: &Repo, names: [&str; 2]) {
    for name in names {
        std::fs::File::create(repo.root.join(name)).unwrap().set_len(MAX_FILE_BYTES).unwrap();
    }
}

#[test]
fn a_search_that_is_cut_short_is_no_proof_and_spoils_no_other() {
    let repo = Repo::new(&[("a.py", PARSE), ("b.py", "b = 1\n"), ("c.rs", "fn c() {}\n")]);
    let citations = ["a.py", "b.py", "c.rs"].map(|typed| repo.cite(typed));
    repo.write("lib/other.py", "");
    repo.git("mv a.py lib");
    repo.git("rm -q b.py c.rs");
    fill(&repo, ["one.py", "two.py"]);
    let together =
        repo.workspace.examine(&citations.each_ref().map(|citation| repo.cited(citation)));
    let together: Vec<_> = together.iter().map(spell).collect();
    assert_eq!(together, citations.each_ref().map(|citation| repo.look(citation)));
    assert_eq!([&together[0], &together[2]], ["moved to lib/a.py", NO_FILE]);
    assert!(
        together[1].starts_with("unavailable") && together[1].ends_with("too many files to search")
    );
}

#[test]
fn in_a_large_tree_only_the_files_that_changed_are_searched() {
    let repo = Repo::new(&[("a.py", PARSE), ("b.py", "b = 1\n")]);
    let (moved, deleted) = (repo.cite("a.py::parse"), repo.cite("b.py"));
    fill(&repo, ["one.py", "two.py"]);
    repo.commit_all();
    repo.git("mv a.py z.py");
    repo.git("rm -q b.py");
    repo.git("commit -qm move");
    assert_eq!([repo.look(&moved), repo.look(&deleted)], ["moved to z.py::parse", NO_FILE]);
}
