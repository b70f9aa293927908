//! Finding the workspace, and what git has checked out in it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use holo_evidence::Workspace;

use crate::repo::{Repo, git};

fn head(workspace: &Workspace) -> (Option<String>, Option<String>) {
    (workspace.branch(), workspace.commit())
}

#[test]
fn head_is_read_in_every_state() {
    let repo = Repo::new(&[]);
    let commit = Some(repo.commit.clone());
    assert_eq!(head(&repo.workspace), (Some("main".into()), commit.clone()));
    repo.git("switch -qc topic/main");
    let later = Some(repo.commit_all());
    repo.git("pack-refs --all");
    assert_eq!(head(&repo.workspace), (Some("topic/main".into()), later));
    repo.git("switch -q --detach main");
    assert_eq!(head(&repo.workspace), (None, commit));
    repo.git("switch -q --orphan unborn");
    assert_eq!(head(&repo.workspace), (Some("unborn".into()), None));
}

#[test]
fn a_reftable_and_sha256_are_understood() {
    let dir = tempfile::tempdir().unwrap();
    // An older git ignores the first setting, and the test then covers only the second.
    git(dir.path(), "-c init.defaultRefFormat=reftable init -qb trunk --object-format=sha256");
    let workspace = Workspace::discover(dir.path()).unwrap();
    assert_eq!(head(&workspace), (Some("trunk".into()), None));
    git(dir.path(), "commit -qm first --allow-empty");
    assert_eq!(workspace.commit(), Some(git(dir.path(), "rev-parse HEAD")));
}

#[test]
fn work_trees_share_a_common_directory_and_submodules_do_not() {
    let (repo, library) = (Repo::new(&[("src/a", "")]), Repo::new(&[("b", "")]));
    repo.git("worktree add -q ../linked");
    let linked = Workspace::discover(&repo.root.join("../linked/src")).unwrap();
    assert_eq!(linked.root(), repo.root.with_file_name("linked"));
    assert_eq!(linked.git_common_dir(), Some(&*repo.root.join(".git")));
    assert_eq!(head(&linked), (Some("linked".into()), Some(repo.commit.clone())));

    repo.add_submodule(&library, "sub");
    let submodule = Workspace::discover(&repo.root.join("sub")).unwrap();
    assert_eq!(submodule.git_common_dir(), Some(&*repo.root.join(".git/modules/sub")));
    assert_eq!(submodule.commit(), Some(library.commit));
    assert_eq!(submodule.superproject().unwrap().root(), repo.root);
    assert!(linked.superproject().is_none());
}

#[test]
fn outside_git_the_store_marks_the_root() {
    let dir = tempfile::tempdir().unwrap();
    let root = dir.path().canonicalize().unwrap();
    let deep = root.join("a/b");
    fs::create_dir_all(&deep).unwrap();
    fs::create_dir(root.join(".holo")).unwrap();
    let workspace = Workspace::discover(&deep).unwrap();
    assert_eq!((workspace.root(), workspace.git_common_dir()), (&*root, None));
    assert_eq!((head(&workspace), workspace.changed_files()), ((None, None), vec![]));
    assert_eq!(Workspace::at(&deep).unwrap().root(), deep);
    assert!(Workspace::discover(&root.join("none")).unwrap_err().is_bad_input());
}

#[test]
fn changed_files_leave_the_index_alone() {
    let repo = Repo::new(&[("edited", "1"), ("old", "2"), ("touched", "3"), (".gitignore", "*.o")]);
    repo.git("mv old new");
    for (path, text) in [("edited", "0"), ("touched", "3"), ("dir/né w", ""), ("a.o", "")] {
        repo.write(path, text);
    }
    let index = fs::read(repo.root.join(".git/index")).unwrap();
    let changed: Vec<_> = repo.workspace.changed_files().iter().map(ToString::to_string).collect();
    assert_eq!(changed, ["edited", "new", "old", "dir/né w"]);
    assert_eq!(fs::read(repo.root.join(".git/index")).unwrap(), index);
}

/// The environment is the process's, so this test runs itself again for each one.
#[test]
fn the_environment_of_a_hook_or_a_machine_without_git() {
    const PROBE: &str = "HOLO_TEST_PROBE";
    if let Some(dir) = env::var_os(PROBE) {
        let workspace = Workspace::discover(Path::new(&dir)).unwrap();
        let (changed, user) = (workspace.changed_files().len(), workspace.git_user().0);
        let past = workspace.at_revision("HEAD").map(drop).map_err(|error| error.code().as_str());
        println!("<<{:?} {changed} {user:?} {past:?}>>", workspace.branch());
        return;
    }
    let probe = |dir: &Path, variables: &[(&str, &Path)]| {
        let mut again = Command::new(env::current_exe().unwrap());
        again.args(["the_environment_of_a_hook", "--nocapture"]).env_remove("GIT_AUTHOR_NAME");
        let output = again.env(PROBE, dir).envs(variables.iter().copied()).output().unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        output.split_once("<<").unwrap().1.split_once(">>").unwrap().0.to_owned()
    };
    let (repo, other) = (Repo::new(&[("a", "1"), ("b", "1")]), Repo::new(&[]));
    repo.git("config user.name Ada");
    repo.write("a", "2");
    let normal = r#"Some("main") 1 Some("Ada") Ok(())"#;
    let (dir, index) = (other.root.join(".git"), other.root.join(".git/index"));
    assert_eq!(probe(&repo.root, &[("GIT_DIR", &dir), ("GIT_INDEX_FILE", &index)]), normal);
    assert_eq!(
        probe(&repo.root, &[("PATH", &other.root)]),
        r#"Some("main") 0 None Err("git_failed")"#
    );

    let apart = repo.outer.path().join("apart.git");
    fs::rename(repo.root.join(".git"), &apart).unwrap();
    assert_eq!(probe(&repo.root, &[("GIT_DIR", &apart), ("GIT_WORK_TREE", &repo.root)]), normal);
}
