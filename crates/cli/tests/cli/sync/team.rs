//! A bare repository, and clones of it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Repo, Run, each, files_under, items, text};

pub(super) const LEDGER: &str = "refs/holo/ledger";

pub(super) struct Hub(Repo);

impl Hub {
    pub(super) fn new() -> Self {
        Self::hashing("sha1")
    }

    /// A remote with two commits on `main`, whose objects are named by `hash`.
    pub(super) fn hashing(hash: &str) -> Self {
        let repo = Repo::without_git();
        repo.git(&["init", "--quiet", "--initial-branch=main", "--object-format", hash]);
        repo.commit();
        repo.commit();
        repo.git(&["clone", "--quiet", "--bare", ".", "../hub.git"]);
        Self(repo)
    }

    pub(super) fn dir(&self) -> PathBuf {
        self.0.root().with_file_name("hub.git")
    }

    pub(super) fn url(&self) -> String {
        format!("file://{}", self.dir().display())
    }

    pub(super) fn git(&self, args: &[&str]) -> String {
        self.0.git(&[&["-C", "../hub.git"], args].concat())
    }

    pub(super) fn tip(&self) -> String {
        self.git(&["rev-parse", LEDGER])
    }

    /// A fresh clone, with no store.
    pub(super) fn join(&self) -> Repo {
        self.join_with(&[])
    }

    pub(super) fn join_with(&self, options: &[&str]) -> Repo {
        let repo = Repo::without_git();
        repo.git(&[&["clone", "--quiet"], options, &[&self.url(), "."]].concat());
        repo
    }

    /// A clone that has remembered `claim`, and synced.
    pub(super) fn member(&self, claim: &str) -> Repo {
        let repo = self.join();
        repo.ok(&["init"]);
        repo.remember(claim, &[]);
        repo.ok(&["sync"]);
        repo
    }

    /// Every change to every file that a ref can reach.
    pub(super) fn texts(&self) -> String {
        self.git(&["log", "--all", "--patch"])
    }

    /// Every object, within reach or not.
    pub(super) fn objects(&self) -> String {
        objects(&self.0, "../hub.git")
    }

    /// Checks the ledger's tree out, and commits and pushes what `change` makes of it.
    pub(super) fn edit(&self, change: impl FnOnce(&Repo)) {
        let tree = self.join();
        tree.git(&["fetch", "--quiet", "origin", LEDGER]);
        tree.git(&["checkout", "--quiet", "FETCH_HEAD"]);
        change(&tree);
        tree.commit();
        tree.git(&["push", "--quiet", "origin", &format!("HEAD:{LEDGER}")]);
    }
}

pub(super) fn objects(repo: &Repo, dir: &str) -> String {
    let mut git = repo.program("git");
    let all = git.args(["-C", dir, "cat-file", "--batch", "--batch-all-objects"]).output();
    String::from_utf8_lossy(&all.expect("git").stdout).into_owned()
}

/// The chunk of a checked-out ledger that holds `text`.
pub(super) fn chunk(tree: &Repo, text: &str) -> PathBuf {
    let mut files = files_under(&tree.path("log")).into_iter();
    files.find(|file| tree.read(file).contains(text)).expect("a chunk with that text")
}

/// Syncs with `origin`, and returns how many entries were sent and received.
#[track_caller]
pub(super) fn counts(repo: &Repo) -> (u64, u64) {
    counts_with(repo, &[])
}

#[track_caller]
pub(super) fn counts_with(repo: &Repo, args: &[&str]) -> (u64, u64) {
    let reply = repo.json(&[&["sync"], args].concat());
    reply["sent"].as_u64().zip(reply["received"].as_u64()).expect("two counts")
}

pub(super) fn warnings(reply: &Value) -> String {
    items(&reply["warnings"]).iter().map(text).collect()
}

/// Syncs, and returns the places that are said to have erased text still, one on each line.
#[track_caller]
pub(super) fn remains(repo: &Repo, args: &[&str]) -> String {
    each(&repo.json(&[&["sync"], args].concat())["remains"], "place").join("\n")
}

/// The head of a store, which must verify.
#[track_caller]
pub(super) fn head(repo: &Repo) -> Value {
    repo.json(&["verify"])["head"].clone()
}

pub(super) fn erase(repo: &Repo, id: &str) {
    repo.ok(&["erase", id, "--reason", "it must go", "--yes"]);
}

/// Installs a git hook that says no whenever the shell command `when` succeeds.
pub(super) fn refusing_hook(path: &Path, when: &str) {
    std::fs::create_dir_all(path.parent().expect("a directory")).expect("a place for hooks");
    let script = format!("#!/bin/sh\nif {when}; then echo not allowed here >&2; exit 1; fi\n");
    std::fs::write(path, script).expect("a hook");
    Run::of(std::process::Command::new("chmod").arg("+x").arg(path), b"").exits(0);
}
