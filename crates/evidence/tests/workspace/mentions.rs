//! Paths written in prose.

use holo_evidence::Workspace;

use crate::repo::Repo;

fn repo() -> Repo {
    Repo::new(&[
        ("src/main.rs", "fn main() {}\n"),
        ("docs/my notes.md", "a\n"),
        ("docs/a.md", "a\n"),
        ("c.json", r#"{"a": [1]}"#),
        ("app/(shop)/[id].tsx", ""),
        ("Makefile", "all:\n"),
        ("test", ""),
    ])
}

fn mentioned(workspace: &Workspace, text: &str) -> String {
    workspace.mentioned(text).iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn what_resolves_is_cited() {
    let repo = repo();
    for (text, cited) in [
        ("It starts in src/main.rs. Yes, `src/main.rs`!", "src/main.rs exists"),
        ("(src/main.rs:1), or src/main.rs:1:4", "src/main.rs:1"),
        ("see `src/main.rs::main()` and c.json#a[0].", "src/main.rs::main, c.json#a[0]"),
        ("src/main.rs::removed", "src/main.rs exists"),
        ("[a](docs/a.md#top), `docs/my notes.md`", "docs/a.md exists, docs/my notes.md exists"),
        ("the Makefile's rule runs `test` in docs/", "Makefile exists, test exists, docs exists"),
        ("in app/(shop)/[id].tsx.", "app/(shop)/[id].tsx exists"),
        ("配置在c.json中。", "c.json exists"),
        ("We test the docs and `src`, i.e. and/or v1.2.", ""),
        ("https://example.com/?f=src/main.rs and /src/main.rs", ""),
    ] {
        assert_eq!(mentioned(&repo.workspace, text), cited, "{text}");
    }
}

#[test]
fn the_current_directory_comes_before_the_root() {
    let repo = repo();
    repo.write("src/c.json", "{}");
    let workspace = Workspace::discover(&repo.root.join("src")).unwrap();
    assert_eq!(mentioned(&workspace, "c.json docs/a.md"), "src/c.json exists, docs/a.md exists");
}

#[test]
fn only_clear_paths_dangle() {
    let repo = repo();
    let dangling = |text| repo.workspace.dangling(text).iter().map(ToString::to_string).collect();
    let found: Vec<_> = dangling("See src/old.rs:3, `docs/api`, src/old.rs and lib/gone.py.");
    assert_eq!(found, ["src/old.rs", "docs/api", "lib/gone.py"]);
    let none = "src/main.rs:99 and/or docs/tests src/*.rs src/<name>.rs HTML/Node.js \
                example.com/a.html https://a/b.rs /etc/a.conf ~/a/b.rs ../a/b.rs `old.rs` 1/2.5";
    assert_eq!(dangling(none), [""; 0]);
}

#[test]
fn a_name_is_unresolved_only_if_its_file_lacks_the_word() {
    let repo = repo();
    repo.write("src/lib.rs", "struct Port { number: u16 }\nfn parse_all() {}\n");
    let text = "`src/lib.rs::parse`, src/lib.rs::parse_all, src/lib.rs::Port.number, \
                c.json#a, c.json#b and docs/a.md#top";
    let found: Vec<_> = repo.workspace.unresolved(text).iter().map(ToString::to_string).collect();
    assert_eq!(found, ["src/lib.rs::parse", "c.json#b"]);
}
