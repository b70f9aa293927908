#![expect(clippy::unwrap_used, reason = "these are tests")]

use std::process::Command;

use tempfile::TempDir;

use crate::{Age, Git, History, Objects, Version};

/// A repository that `script` has been run in. `save` commits everything.
fn repository(script: &str) -> (TempDir, Git) {
    let dir = tempfile::tempdir().unwrap();
    let prelude = "set -e; git init -q; git config user.name T; git config user.email t@example.com
        save() { git add -A; git commit -qm \"$1\"; }";
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude}\n{script}")]).current_dir(&dir);
    for variable in crate::HOOK_VARIABLES {
        shell.env_remove(variable);
    }
    assert!(shell.env("GIT_CONFIG_GLOBAL", "/dev/null").status().unwrap().success());
    let git = Git::at(&dir.path().canonicalize().unwrap()).unwrap().unwrap();
    (dir, git)
}

#[test]
fn a_history_has_each_version_of_a_file_and_the_commit_that_made_it() {
    let (_dir, git) = repository("echo 1 > a; save first; echo 2 > a; save 'the second'; rm a");
    let (history, objects) = (History::read(&git).unwrap(), Objects::new(Some(&git), 100));
    let [deleted, edited, added] = history.of("a") else { panic!("{history:?}") };
    assert_eq!((deleted.age, deleted.after), (Age::UNCOMMITTED, Version::Deleted));
    assert_eq!(history.commit(edited.age).unwrap().subject, "the second");
    assert_eq!(objects.blob(edited.before.unwrap()).unwrap(), b"1\n");
    assert!(added.before.is_none() && history.is_complete());
}

#[test]
fn reading_stops_at_the_deletion_that_was_asked_for() {
    let (_dir, git) = repository("echo 1 > old; echo 2 > a; save one; rm a; save two");
    let history = History::back_to_deletion_of(&git, &["a"]).unwrap();
    assert!(history.deletion("a").is_some() && history.of("old").is_empty());
    assert!(!history.is_complete());
}

#[test]
fn a_rename_is_followed_to_the_name_of_today() {
    let start = "mkdir d; seq 50 > d/a; seq 60 99 > d/b; save start";
    for (script, path, now) in [
        ("git mv d/a d/c; echo 51 >> d/c; save x; git mv d e; save y", "d/a", Some("e/c")),
        ("git mv d e; save x; git mv e f", "d", Some("f")),
        ("mv d/a moved", "d/a", Some("moved")),
        ("touch d/e; save x; git mv d/e f; save y", "d/e", None),
        ("cp d/a one; mv d/a other", "d/a", None),
        ("git rm -q d/a; echo new > d/c; save x", "d/a", None),
        ("git mv d/a c; save x; git rm -q c; save y", "d/a", None),
        ("mkdir x y; git mv d/a x; git mv d/b y; save x", "d", None),
    ] {
        let (_dir, git) = repository(&format!("{start}; {script}"));
        assert_eq!(History::read(&git).unwrap().renamed(path).as_deref(), now, "{script}");
    }
}

#[test]
fn the_files_are_those_that_a_commit_of_everything_would_have() {
    let (_dir, git) =
        repository("echo out/ > .gitignore; touch a b; save x; rm b; mkdir out; touch c out/d");
    let mut files = git.files().unwrap();
    files.sort();
    assert_eq!(files, [".gitignore", "a", "c"]);
    let mut ignored: Vec<_> = git.ignored([":odd", "a", "x/out", "out/z"]).into_iter().collect();
    ignored.sort();
    assert_eq!(ignored, ["out/z", "x/out"]);
}
