//! A cited directory holds while its contents are the same.

use holo_evidence::{Request, Workspace};
use holo_receipts::Citation;

use crate::repo::{Repo, settle, spell};

const FILES: &[(&str, &str)] = &[
    ("db/1.sql", "one\n"),
    ("db/old/2.sql", "two\n"),
    ("db2/x", ""),
    (".gitignore", "*.log\nout/\n"),
];

#[test]
fn what_was_added_removed_or_changed_is_named() {
    let repo = Repo::new(FILES);
    settle();
    let citation = repo.cite("db/");
    assert_eq!((citation.to_string(), repo.look(&citation)), ("db/".into(), "same".into()));
    repo.write("db/1.sql", "uno\n");
    assert_eq!(repo.look(&citation), "2 files => 2 files (changed 1.sql)");
    repo.git("mv db/old/2.sql db/3.sql");
    repo.write("db/4.sql", "");
    let changes = "2 files => 3 files (added 3.sql, 4.sql; removed old/2.sql; changed 1.sql)";
    assert_eq!(repo.look(&citation), changes);
    repo.commit_all();
    assert_eq!(
        spell(&repo.workspace.at_revision("HEAD").unwrap().examine(&[repo.cited(&citation)])[0]),
        changes
    );
    assert_eq!(
        repo.clone_with("--depth=1").look(&citation),
        "2 files => 3 files (with other names or content)"
    );
    assert_eq!(repo.afresh(&citation), "db/");
    repo.git("mv db sql");
    assert!(repo.look(&citation).starts_with("gone"));
}

#[test]
fn ignored_files_line_endings_and_commits_change_nothing() {
    let repo = Repo::new(FILES);
    repo.write("db/new.sql", "new\n");
    let citation = repo.cite("db");
    for (path, text) in
        [("db/a.log", "pin"), ("db/out/a", ""), ("db/1.sql", "one\r\n"), ("db2/y", "")]
    {
        repo.write(path, text);
    }
    assert_eq!(repo.cite("db"), citation);
    repo.commit_all();
    assert_eq!([repo.look(&citation), repo.clone_with("--depth=1").look(&citation)], ["same"; 2]);
}

#[test]
fn a_state_that_was_never_committed_is_remembered() {
    let repo = Repo::new(FILES);
    repo.write("db/new.sql", "new\n");
    let citation = repo.cite("db");
    repo.write("db/new.sql", "newer\n");
    assert_eq!(
        spell(&repo.workspace.examine(&[repo.cited(&citation)])[0]),
        "3 files => 3 files (changed new.sql)"
    );
}

#[test]
fn what_could_not_be_checked_or_would_give_a_secret_away_is_refused() {
    let repo = Repo::new(FILES);
    repo.write("out/a", "");
    repo.write("db/.env", "PIN=1234\n");
    for typed in ["out", "db"] {
        assert_eq!(repo.refusal(&Request::Cite(typed.into())), "invalid_citation", "{typed}");
        assert_eq!(repo.look(&repo.capture(&Request::Exists(typed.into()))), "same");
    }
}

#[test]
fn an_empty_directory_holds_until_it_has_a_file() {
    let repo = Repo::new(&[]);
    std::fs::create_dir(repo.root.join("db")).unwrap();
    let citation = repo.cite("db");
    assert_eq!([repo.look(&citation), repo.clone_with("-q").look(&citation)], ["same"; 2]);
    repo.write("db/a", "");
    assert_eq!(repo.look(&citation), "0 files => 1 file (added a)");
}

#[test]
#[cfg(unix)]
fn a_link_counts_by_its_target_and_a_cited_one_is_followed() {
    use std::os::unix::fs::symlink;

    let mut repo = Repo::new(FILES);
    symlink("1.sql", repo.root.join("db/latest")).unwrap();
    symlink("db", repo.root.join("alias")).unwrap();
    repo.commit = repo.commit_all();
    let (direct, linked) = (repo.cite("db"), repo.cite("alias"));
    repo.remove("db/latest");
    symlink("old/2.sql", repo.root.join("db/latest")).unwrap();
    assert_eq!(repo.look(&direct), "3 files => 3 files (changed latest)");
    assert!(
        spell(&repo.workspace.examine(&[repo.cited(&linked)])[0]).ends_with("(changed latest)")
    );

    let names = |typed| repo.workspace.names_of(&repo.workspace.path(typed).unwrap());
    let spelled: Vec<_> = names("db/1.sql").iter().map(ToString::to_string).collect();
    assert_eq!(spelled, ["alias/1.sql", "db/1.sql"]);
    assert_eq!(names("alias/1.sql"), names("db/1.sql"));
}

#[test]
fn the_stored_digest_is_the_same_with_git_and_without() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(dir.path().join("db/old")).unwrap();
    for (path, text) in FILES.iter().chain(&[("db/a.log", "")]).filter(|(path, _)| *path != "db2/x")
    {
        std::fs::write(dir.path().join(path), text).unwrap();
    }
    let citation = Workspace::at(dir.path()).unwrap().capture(&Request::Cite("db".into())).unwrap();
    assert_eq!(citation, Repo::new(FILES).cite("db"));
    let Citation::Directory { digest, .. } = citation else { panic!("{citation:?}") };
    assert_eq!(
        digest.to_string(),
        "294d17951ee1e241abc269414a3dac4e2ad176520f1f2d33db23121d30981bf9"
    );
}
