//! What a checkout leaves out is not gone, and what a change has broken is not merely left out.

use holo_evidence::{MAX_FILE_BYTES, Request};
use holo_receipts::{Citation, Finding, Mention};

use crate::repo::{Repo, git, settle};

const F: &str = "def f():\n    return 1\n";

fn is_left_out(repo: &Repo, citation: &Citation) -> bool {
    repo.look(citation);
    matches!(repo.workspace.examine(&[repo.cited(citation)])[..], [Finding::Unavailable { .. }])
}

fn is_broken(repo: &Repo, citation: &Citation) -> bool {
    matches!(repo.workspace.examine(&[repo.cited(citation)])[..], [Finding::Unreadable { .. }])
}

/// One of each kind, about `api/`. The last is of a path that has appeared since.
fn citations(repo: &Repo) -> Vec<Citation> {
    let mut all =
        ["api", "api/a.py", "api/a.py:1", "api/a.py::f"].map(|typed| repo.cite(typed)).to_vec();
    all.push(repo.capture(&Request::Exists("api/a.py".into())));
    let path = repo.workspace.path("api/a.py").unwrap();
    all.push(Citation::Mention(Mention { declared: None, path }));
    all.push(repo.capture(&Request::Absent("api/a.py::g".into())));
    all.push(repo.capture(&Request::Absent("api/new.sql".into())));
    all
}

fn assert_not_citable(repo: &Repo) {
    for typed in ["api/a.py", "api/a.py::f"] {
        for request in [Request::Cite, Request::Exists, Request::Absent] {
            assert_eq!(repo.refusal(&request(typed.into())), "not_checked_out", "{typed}");
        }
    }
}

#[test]
fn a_sparse_checkout_cannot_tell() {
    for set in ["web", "--sparse-index web", "--no-cone /web/"] {
        let repo = Repo::new(&[("api/a.py", F), ("web/b.js", "b\n")]);
        let (citations, kept) = (citations(&repo), repo.cite("web"));
        let never = repo.capture(&Request::Absent("api/never".into()));
        repo.write("api/new.sql", "");
        repo.commit_all();
        repo.git(&format!("sparse-checkout set {set}"));
        settle();
        for citation in &citations {
            assert!(is_left_out(&repo, citation), "{set}: {citation}");
            assert!(repo.afresh(citation).contains("left out"));
        }
        assert_eq!([repo.look(&kept), repo.look(&never)], ["same"; 2]);
        assert_not_citable(&repo);
        repo.git("sparse-checkout disable");
        assert_eq!(repo.look(&citations[3]), "same");
    }
}

#[test]
fn one_skipped_file_or_a_clone_without_a_checkout_is_the_same() {
    let repo = Repo::new(&[("api/a.py", F), ("api/b.py", "")]);
    let (file, directory) = (repo.cite("api/a.py"), repo.cite("api"));
    assert!(is_left_out(&repo.clone_with("--no-checkout"), &file));
    repo.git("update-index --skip-worktree api/a.py");
    assert_eq!([repo.look(&file), repo.look(&directory)], ["same"; 2]);
    repo.remove("api/a.py");
    assert!(is_left_out(&repo, &file) && is_left_out(&repo, &directory));
}

#[test]
fn evidence_may_have_moved_out_of_sight() {
    let repo = Repo::new(&[("web/a.py", F), ("web/b.py", "b = 1\n"), ("api/c.py", "c = 1\n")]);
    let (moved, deleted) = (repo.cite("web/a.py::f"), repo.cite("web/b.py"));
    repo.git("mv web/a.py api");
    repo.commit_all();
    repo.git("sparse-checkout set web");
    repo.remove("web/b.py");
    assert!(repo.look(&moved).ends_with("api/a.py is left out of this sparse checkout"));
    assert_eq!(repo.look(&deleted), "gone: the file no longer exists");
}

#[test]
fn an_absent_submodule_cannot_tell() {
    let (repo, library) = (Repo::new(&[]), Repo::new(&[("a.py", F)]));
    repo.add_submodule(&library, "api");
    repo.commit_all();
    let citations = citations(&repo);
    assert!(citations.iter().all(|citation| repo.look(citation) == "same"));
    let clone = repo.clone_with("-q");
    for citation in &citations {
        assert!(is_left_out(&clone, citation), "{citation}");
    }
    assert_not_citable(&clone);

    git(&repo.root.join("api"), "rm -q a.py");
    assert_eq!(repo.look(&citations[3]), "gone: the file no longer exists");
}

#[test]
fn a_file_that_git_lfs_has_not_fetched_cannot_tell() {
    let repo = Repo::new(&[("data/a.bin", "\0")]);
    let (file, directory) = (repo.cite("data/a.bin"), repo.cite("data"));
    let id = holo_identity::Digest::of(b"\0");
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n");
    repo.write("data/a.bin", pointer);
    assert!(is_left_out(&repo, &file));
    assert_eq!(repo.look(&directory), "same");
}

#[test]
fn what_a_change_has_broken_is_unreadable() {
    let repo = Repo::new(&[("c.json", r#"{"port": 80}"#)]);
    let value = repo.cite("c.json#port");
    for broken in [r#"{"port": 80"#, "\0"] {
        repo.write("c.json", broken);
        assert!(is_broken(&repo, &value), "{broken}");
    }
    let file = std::fs::File::create(repo.root.join("c.json")).unwrap();
    file.set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(is_broken(&repo, &value));
    #[cfg(unix)]
    {
        repo.remove("c.json");
        std::os::unix::fs::symlink("../c.json", repo.root.join("c.json")).unwrap();
        assert!(is_broken(&repo, &value));
    }
}

#[test]
fn a_conflict_breaks_only_what_it_disputes() {
    let repo = Repo::new(&[("a.conf", "host = a\n\nx = 1\nport = 80\ny = 1\n")]);
    let (host, port) = (repo.cite("a.conf:1"), repo.cite("a.conf:4"));
    let conflict =
        "<<<<<<< HEAD\nport = 80\n||||||| base\nport = 70\n=======\nport = 90\n>>>>>>> topic";
    repo.write("a.conf", format!("host = a\n\nx = 1\n{conflict}\ny = 1\n"));
    assert_eq!(repo.look(&host), "same");
    assert!(is_broken(&repo, &port), "{}", repo.look(&port));
}
