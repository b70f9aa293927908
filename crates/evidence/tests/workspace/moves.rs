//! Evidence that turns up in another file.

use holo_evidence::MAX_FILE_BYTES;

use crate::repo::{Repo, git, quote};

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
    assert_eq!(repo.look(&citation), "moved to .store/a.py::parse");
    repo.workspace = repo.workspace.excluding(&repo.root.join(".store"));
    assert!(repo.afresh(&citation).ends_with("no longer exists"));
}

#[test]
fn a_search_past_its_limit_says_so_and_starts_with_the_same_name() {
    let repo = Repo::new(&[("a.py", PARSE), ("b.py", "b = 1\n")]);
    let (moved, deleted) = (repo.cite("a.py"), repo.cite("b.py"));
    repo.remove("b.py");
    repo.write("lib/a.py", PARSE);
    repo.remove("a.py");
    for name in ["one.bin", "two.bin"] {
        let file = std::fs::File::create(repo.root.join(name)).unwrap();
        file.set_len(MAX_FILE_BYTES).unwrap();
    }
    let found = repo.workspace.examine(&[repo.cited(&moved), repo.cited(&deleted)]);
    let found: Vec<_> = found.iter().map(crate::repo::spell).collect();
    assert_eq!(found[0], "moved to lib/a.py");
    assert_eq!(found[1], format!("{NO_FILE}, and the search for it in other files was cut short"));
}
