//! Examining a past commit.

use holo_evidence::Request;

use crate::repo::{Repo, spell};

#[test]
fn a_revision_shows_its_own_files() {
    let repo = Repo::new(&[("dir/a", "one\n"), ("b", "two\n")]);
    let absent = repo.capture(&Request::Absent("c".into()));
    let citations = [repo.cite("dir/a"), repo.cite("b:1"), repo.cite("dir"), absent];
    repo.write("dir/a", "uno\n");
    repo.git("mv b c");
    repo.commit_all();
    repo.write("dir/a", "uncommitted\n");

    let at = |revision| {
        let batch = citations.each_ref().map(|citation| repo.cited(citation));
        let findings = repo.workspace.at_revision(revision).unwrap().examine(&batch);
        findings.iter().map(spell).collect::<Vec<_>>()
    };
    assert_eq!(at("HEAD~1"), ["same"; 4]);
    assert_eq!(
        at("main"),
        ["one => uno", "moved to c:1", "1 file => 1 file (changed a)", "absent => present"]
    );
    assert_eq!(repo.git("status --porcelain"), "M dir/a");
}

#[test]
fn a_revision_is_never_an_option() {
    let repo = Repo::new(&[("a", "")]);
    for revision in ["nowhere", "--all", "--git-dir", "HEAD:a", "^HEAD", "HEAD..HEAD", "", "a\0"] {
        let error = repo.workspace.at_revision(revision).unwrap_err();
        assert_eq!(error.code(), "unknown_revision", "{revision}");
    }
    assert_eq!(repo.workspace.at_revision(":/work").unwrap().commit(), repo.commit);
}

#[test]
#[cfg(unix)]
fn committed_links_are_followed_only_inside() {
    let repo = Repo::new(&[("a", "one\n"), ("inner", "one\n"), ("outer", "one\n")]);
    let citations = [repo.cite("inner"), repo.cite("outer")];
    for (link, to) in [("inner", "a"), ("outer", "../a")] {
        repo.remove(link);
        std::os::unix::fs::symlink(to, repo.root.join(link)).unwrap();
    }
    repo.commit_all();
    let batch = citations.each_ref().map(Into::into);
    let found = repo.workspace.at_revision("HEAD").unwrap().examine(&batch);
    assert_eq!(spell(&found[0]), "same");
    assert_eq!(spell(&found[1]), "unavailable: outer is outside the workspace");
}
