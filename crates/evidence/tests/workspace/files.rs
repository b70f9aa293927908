//! Whole files, paths that exist or not, and facts about the environment.

use holo_evidence::{Cited, MAX_FILE_BYTES, Request, Workspace};
use holo_receipts::{Citation, CitationKind, EnvFact};

use crate::repo::{Repo, spell};

#[test]
fn a_file_holds_however_it_is_saved() {
    let repo = Repo::new(&[("a.txt", "one\ntwo\n")]);
    let citation = repo.cite("a.txt");
    let utf16 = "\u{feff}one\r\ntwo\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [b"one\r\ntwo\r\n".to_vec(), b"\xef\xbb\xbfone\ntwo".to_vec(), utf16] {
        repo.write("a.txt", saved);
        assert_eq!(repo.look(&citation), "same");
    }
    repo.write("a.txt", "one\nthree\n");
    assert_eq!(repo.look(&citation), "two => three");
    assert_eq!(repo.afresh(&citation), "a.txt");
    repo.remove("a.txt");
    assert_eq!(repo.look(&citation), "gone: the file no longer exists");
    assert_eq!(repo.afresh(&citation), "a.txt cannot be cited afresh: the file no longer exists");
}

#[test]
fn the_stored_digest_is_that_of_the_clean_file() {
    let Citation::File { file, .. } = Repo::new(&[("a", "abc\r\n")]).cite("a") else { panic!() };
    assert_eq!(file, holo_identity::Digest::of(b"abc\n"));
}

#[test]
fn without_a_matching_commit_a_change_shows_digests() {
    let repo = Repo::new(&[("a.txt", "committed\n")]);
    let committed = repo.cite("a.txt");
    repo.write("a.txt", "uncommitted\n");
    let uncommitted = repo.cite("a.txt");
    repo.write("a.txt", "later\n");
    assert!(repo.look(&uncommitted).starts_with("digest "));
    for commit in ["HEAD", "--output=x", "a\nb", &"0".repeat(40)] {
        let found = repo.workspace.examine(&[Cited { citation: &committed, commit: Some(commit) }]);
        assert!(spell(&found[0]).starts_with("digest "), "{commit}");
    }
}

#[test]
fn a_binary_file_is_compared_by_bytes() {
    let repo = Repo::new(&[("a.bin", "\0\r\n")]);
    let citation = repo.cite("a.bin");
    assert_eq!(repo.look(&citation), "same");
    assert_eq!(repo.refusal(&Request::Cite("a.bin:1".into())), "binary_file");
    repo.write("a.bin", "\0\n");
    assert!(repo.look(&citation).starts_with("digest "));
}

#[test]
fn a_file_past_the_limit_can_only_exist() {
    let repo = Repo::new(&[("big", "small\n")]);
    let (content, exists) = (repo.cite("big"), repo.capture(&Request::Exists("big".into())));
    std::fs::File::create(repo.root.join("big")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(repo.refusal(&Request::Cite("big".into())), "file_too_large");
    let found = repo.workspace.examine(&[repo.cited(&content), repo.cited(&exists)]);
    assert!(spell(&found[0]).starts_with("unavailable: big is larger than the limit of 64 MiB"));
    assert_eq!(spell(&found[1]), "same");
}

#[test]
#[cfg(unix)]
fn a_real_name_wins_over_a_selector() {
    let repo = Repo::new(&[("a", "x\n"), ("a:1", "y\n"), ("c#.json", r#"{"k": 1}"#)]);
    assert_eq!(repo.cite("a:1").kind(), CitationKind::File);
    assert_eq!(repo.cite("a:1:1").to_string(), "a:1:1");
    assert_eq!(repo.cite("c#.json#k").kind(), CitationKind::Value);
}

#[test]
fn a_slip_is_refused_with_near_matches() {
    let repo = Repo::new(&[("src/server.rs", "fn serve() {}\n")]);
    for typed in ["src/sever.rs", "server.rs:1", "lib/server.rs::serve"] {
        assert_eq!(repo.refusal(&Request::Cite(typed.into())), "citation_not_found src/server.rs");
    }
    for typed in ["", ".", "a\0b"] {
        assert_eq!(repo.refusal(&Request::Cite(typed.into())), "invalid_citation");
    }
    assert_eq!(repo.refusal(&Request::Cite("x".repeat(9000))), "citation_not_found");
}

#[test]
fn typed_paths_start_from_the_current_directory() {
    let repo = Repo::new(&[("src/a.rs", ""), ("b.rs", "")]);
    let workspace = Workspace::discover(&repo.root.join("src")).unwrap();
    let path = |typed: &str| workspace.path(typed).unwrap().to_string();
    assert_eq!([path("a.rs"), path("../b.rs"), path("./x//y/")], ["src/a.rs", "b.rs", "src/x/y"]);
    assert_eq!(path(repo.root.join("b.rs").to_str().unwrap()), "b.rs");
}

#[test]
fn existence_and_absence() {
    let repo = Repo::new(&[("docs/a.md", "a\n")]);
    let (directory, absent) = (
        repo.capture(&Request::Exists("docs/".into())),
        repo.capture(&Request::Absent("b.md".into())),
    );
    assert_eq!(directory.to_string(), "docs exists");
    assert_eq!(repo.refusal(&Request::Absent("docs".into())), "not_absent");
    assert_eq!([repo.look(&directory), repo.look(&absent)], ["same", "same"]);
    assert_eq!(repo.afresh(&absent), "b.md is absent");

    std::fs::remove_dir_all(repo.root.join("docs")).unwrap();
    repo.write("b.md", "a\n");
    assert_eq!(repo.look(&directory), "gone: the path no longer exists");
    assert_eq!(repo.look(&absent), "absent => present");
    assert!(repo.afresh(&absent).contains("cannot be cited afresh"));
}

#[test]
fn facts_follow_the_environment() {
    let repo = Repo::new(&[]);
    for fact in [EnvFact::Os, EnvFact::Arch, EnvFact::Host, EnvFact::Branch] {
        assert_eq!(repo.look(&repo.capture(&Request::Env(fact))), "same");
        assert!(repo.look(&Citation::Env { fact, value: "?".into() }).starts_with("? => "));
    }
    let branch = repo.capture(&Request::Env(EnvFact::Branch));
    repo.git("switch -qc topic");
    assert_eq!(repo.look(&branch), "main => topic");
    assert_eq!(repo.afresh(&branch), "env branch");
    repo.git("switch -q --detach");
    assert_eq!(repo.look(&branch), "unavailable: no git branch is checked out");
}
