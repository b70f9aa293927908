//! Where the store is, and where it can be used from.

use std::fs;
use std::path::Path;

#[cfg(unix)]
use crate::support::HOLO;
use crate::support::{Repo, Run, assert_has, each, files_under, items, text};

#[test]
fn only_init_creates_a_store() {
    let repo = Repo::without_store();
    for command in [&["remember", "x"][..], &["resume"], &["verify"], &["index"], &["repair"]] {
        repo.refuses(command, 2, "no_store");
    }
    assert_has(&repo.run(&["list"]).exits(2).stderr, "hint: run `holo init`");
    assert!(!repo.store().exists());

    assert!(Path::new(text(&repo.json(&["init"])["store"])).join("log").is_dir());
    let id = repo.remember("It survives another init", &[]);
    assert_eq!(repo.json(&["init"])["created"], false);
    assert_eq!(repo.listed(&[]), [id]);
}

#[test]
fn git_neither_sees_nor_hurts_the_store() {
    let (repo, id) = Repo::with_port_claim();
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    repo.git(&["clean", "-xdff"]);
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn paths_are_typed_from_the_current_directory() {
    let repo = Repo::new();
    repo.write("notes.txt", "outer\n");
    repo.write("api/notes.txt", "inner\n");
    let cited = |cite| repo.json(&["-C", "api", "remember", cite, "--cite", cite]);
    let inner = cited("notes.txt");
    assert_eq!(each(&inner["citations"], "path"), ["api/notes.txt"]);
    assert_eq!(each(&cited("../notes.txt")["citations"], "path"), ["notes.txt"]);
    assert_eq!(repo.listed(&["-C", "api", "--file", "notes.txt"]), [text(&inner["id"])]);
}

#[test]
fn worktrees_share_one_memory_and_check_their_own_files() {
    let (repo, id) = Repo::with_port_claim();
    repo.git(&["worktree", "add", "--quiet", "-b", "other", "../other"]);
    repo.write("../other/config.toml", "port = 9090\n");
    assert_eq!(repo.json(&["-C", "../other", "show", &id])["status"], "stale");
    assert_eq!(repo.status(&id), "holds");
    let there = repo.remember("Written in the other worktree", &["-C", "../other"]);
    assert_eq!(repo.json(&["show", &there])["branch"], "other");
}

#[test]
fn outside_git_the_store_is_found_by_walking_up() {
    let repo = Repo::without_git();
    repo.ok(&["init"]);
    repo.write("deep/down/notes.txt", "kept\n");
    let id = repo.remember("Notes are kept", &["-C", "deep/down", "--cite", "notes.txt"]);
    assert!(repo.path(".holo/log").is_dir());
    repo.git(&["init", "--quiet"]);
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn a_store_can_be_named() {
    let repo = Repo::new();
    repo.ok(&["init", "--store", "../elsewhere"]);
    let id = repo.remember("Kept elsewhere", &["--store", "../elsewhere"]);
    let mut list = repo.command(&["list", "--json"]);
    let listed = Run::of(list.env("HOLO_STORE", "../elsewhere"), b"").json();
    assert_eq!(each(&listed["claims"], "id"), [id]);
    assert!(repo.listed(&[]).is_empty());
}

#[cfg(unix)]
#[test]
fn a_read_only_store_can_be_read() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    for keeps_its_index in [true, false] {
        let (repo, id) = Repo::with_port_claim();
        if !keeps_its_index {
            fs::remove_file(repo.store().join("index.sqlite")).unwrap();
        }
        // Permissions do not bind the superuser, and another user may not reach the build directory.
        let copy = repo.path("../holo");
        Run::of(repo.program("cp").arg(HOLO).arg(&copy), b"").exits(0);
        let holo = |args: &[&str]| {
            let mut command = repo.program(copy.to_str().unwrap());
            if fs::metadata(&copy).unwrap().uid() == 0 {
                command.uid(65534);
            }
            Run::of(command.arg("--json").args(args), b"")
        };
        let chmod = |args: [&str; 2]| Run::of(repo.program("chmod").arg("-R").args(args), b"");
        chmod(["a+rX", ".."]).exits(0);
        chmod(["a-w", ".git/holo"]).exits(0);
        assert_eq!(each(&holo(&["resume"]).exits(0).json()["usable"], "id"), [&id]);
        assert_eq!(each(&holo(&["search", "port"]).exits(0).json()["hits"], "id"), [&id]);
        holo(&["verify"]).exits(0);
        assert_eq!(holo(&["remember", "No room"]).exits(3).json()["error"]["code"], "io");
        chmod(["u+w", ".git/holo"]).exits(0);
    }
}

#[test]
fn every_frozen_store_opens_and_takes_new_entries() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/format-1");
    let stores = fs::read_dir(frozen).unwrap().map(|entry| entry.unwrap().path().join("log"));
    let logs: Vec<_> = stores.filter(|log| log.is_dir()).collect();
    assert!(logs.len() >= 12, "one for each kind of entry: {logs:?}");
    for log in logs {
        let repo = Repo::without_git();
        for segment in files_under(&log) {
            let name = Path::new(".holo/log").join(segment.file_name().unwrap());
            repo.write(name, fs::read(&segment).unwrap());
        }
        let replayed = repo.json(&["replay"]);
        for id in each(&replayed["entries"], "id") {
            repo.ok(&["show", id]);
        }
        repo.ok(&["resume"]);
        repo.remember("Written by a later release", &[]);
        let entries = items(&replayed["entries"]).len() + 1;
        assert_eq!(repo.json(&["verify"])["entries"], entries, "{}", log.display());
    }
}
