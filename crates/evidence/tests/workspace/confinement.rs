//! Citations stay inside the workspace, and nothing in it can make a read block.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use holo_evidence::{Request, Workspace};
use holo_receipts::{Citation, Subject};

use crate::repo::{Repo, quote, settle};

#[test]
fn nothing_outside_can_be_cited() {
    let repo = Repo::new(&[("inside", "a\n")]);
    let outside = repo.outer.path().join("outside");
    fs::write(&outside, "a\n").unwrap();
    symlink(&outside, repo.root.join("absolute")).unwrap();
    symlink("..", repo.root.join("up")).unwrap();
    symlink("inside", repo.root.join("alias")).unwrap();
    for typed in ["../outside", outside.to_str().unwrap(), "absolute", "up/outside:1", "up/none"] {
        for request in [Request::Cite, Request::Exists, Request::Absent] {
            assert_eq!(repo.refusal(&request(typed.into())), "outside_workspace", "{typed}");
        }
    }
    assert_eq!(repo.refusal(&quote("absolute", "a")), "outside_workspace");
    assert!(
        repo.workspace.read("../outside").is_err() && repo.workspace.read("up/outside").is_err()
    );

    let alias = repo.cite("alias:1");
    repo.write("inside", "b\n");
    assert_eq!(repo.look(&alias), "a => b");
}

#[test]
fn a_directory_swapped_for_a_link_is_not_followed() {
    let repo = Repo::new(&[("dir/f", "a\n")]);
    let citation = repo.cite("dir/f");
    settle();
    assert_eq!(repo.look(&citation), "same");
    fs::rename(repo.root.join("dir"), repo.outer.path().join("dir")).unwrap();
    symlink("../dir", repo.root.join("dir")).unwrap();
    assert_eq!(repo.look(&citation), "unavailable: dir/f is outside the workspace");
}

#[test]
fn the_root_may_be_reached_through_a_link() {
    let repo = Repo::new(&[("f", "a\n")]);
    let link = repo.outer.path().join("link");
    symlink(&repo.root, &link).unwrap();
    let workspace = Workspace::discover(&link).unwrap();
    assert_eq!(workspace.path(link.join("f").to_str().unwrap()).unwrap().as_str(), "f");
}

#[test]
fn the_files_of_git_and_holo_cannot_be_cited() {
    let repo = Repo::new(&[(".gitignore", ".holo\n"), (".holo/log", "a\n")]);
    symlink(".git", repo.root.join("meta")).unwrap();
    for typed in [".git/config", ".GIT/config", ".holo/log:1", "meta/config", "a/../.git"] {
        assert_eq!(repo.refusal(&Request::Cite(typed.into())), "reserved_path", "{typed}");
    }
    for path in [".git/config", "meta/config"] {
        let forged = Citation::Exists(Subject::Path(path.to_owned().try_into().unwrap()));
        assert!(repo.look(&forged).starts_with("unavailable"), "{path}");
    }
    assert_eq!(repo.look(&repo.cite(".gitignore")), "same");
}

#[test]
fn a_pipe_is_never_opened_for_long() {
    let repo = Repo::new(&[("f", "a\n"), ("g", "b\n")]);
    let (piped, lost) = (repo.cite("f"), repo.cite("g"));
    repo.remove("f");
    repo.remove("g");
    assert!(Command::new("mkfifo").arg(repo.root.join("f")).status().unwrap().success());
    assert_eq!(repo.refusal(&Request::Cite("f".into())), "not_a_file");
    assert_eq!(repo.look(&piped), "unavailable: f is not a regular file");
    assert_eq!(repo.look(&lost), "gone: the file no longer exists");
}
