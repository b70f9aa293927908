//! Syncing with another store, which may be a copy of this one.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use super::team::{Hub, counts, counts_with, erase, head, warnings};
use crate::support::{Repo, assert_has, assert_lacks, files_under};

#[test]
fn two_stores_exchange_entries_and_erasures() {
    let (ours, theirs) = (Repo::without_git(), Repo::new());
    let id = theirs.remember("Hush", &[]);
    let (store, workspace) = (theirs.store(), theirs.root());
    let (store, workspace) = (&*store.to_string_lossy(), &*workspace.to_string_lossy());
    assert_eq!(counts_with(&ours, &[store]), (0, 1));
    erase(&ours, &id);
    theirs.correct(&id, "Hush again", &[]);
    assert_eq!(counts_with(&ours, &[workspace, "--pull-only"]), (0, 1));
    assert_has(&theirs.log(), "Hush");
    assert_has(&ours.ok(&["sync", workspace]), "hidden but not destroyed");
    assert_eq!(head(&ours), head(&theirs));
    assert_eq!(counts_with(&theirs, &[store, "--accept-erasures"]), (0, 0));
    assert_lacks(&theirs.log(), "Hush");
}

#[test]
fn a_damaged_store_is_named_and_gives_nothing() {
    let (ours, theirs) = (Repo::new(), Repo::new());
    theirs.remember("Alpha", &[]);
    theirs.write(&theirs.segments()[0], theirs.log().replace("Alpha", "Omega!"));
    let store = theirs.store().canonicalize().expect("a store");
    let refusal = ours.refuses(&["sync", &store.to_string_lossy()], 1, "damaged");
    assert_has(&refusal, &format!("in {}", store.display()));
}

#[test]
fn a_copied_store_says_so_and_takes_a_strand_of_its_own() {
    let hub = Hub::new();
    let (original, copy) = (hub.member("Alpha"), hub.join());
    original.copy_store(copy.store());
    assert_has(&warnings(&copy.json(&["sync"])), "is a copy");
    original.remember("Beta", &[]);
    copy.remember("Gamma", &[]);
    for repo in [&original, &copy, &original] {
        assert_eq!(warnings(&repo.json(&["sync"])), "");
    }
    assert_eq!((head(&original), copy.segments().len()), (head(&copy), 2));
}

#[test]
fn a_restored_snapshot_forks_and_both_sides_are_kept() {
    let hub = Hub::new();
    let (restored, other) = (hub.member("Alpha"), hub.join());
    let read = |file| (fs::read(&file).expect("a file"), file);
    let snapshot: Vec<_> = files_under(&restored.store()).into_iter().map(read).collect();
    restored.remember("Before the restore", &[]);
    assert_eq!([&restored, &other].map(counts), [(1, 0), (0, 2)]);
    for (bytes, file) in snapshot {
        restored.write(file, bytes);
    }
    restored.remember("After the restore", &[]);

    for repo in [&restored, &other, &hub.join()] {
        assert_has(&warnings(&repo.json(&["sync"])), "forks at entry 2");
        assert_eq!((repo.listed(&[]).len(), counts(repo)), (3, (0, 0)));
    }
    restored.remember("On a new strand", &[]);
    let strand = |file: &PathBuf| file.file_name().map(|it| it.to_string_lossy()[..16].to_owned());
    assert_eq!(restored.segments().iter().map(strand).collect::<HashSet<_>>().len(), 2);
    assert_eq!(counts_with(&restored, &[&other.store().to_string_lossy()]), (1, 0));
    assert_eq!(head(&restored), head(&other));
}

#[test]
fn a_sync_that_cannot_start_says_why_and_leaves_no_store() {
    let folder = Repo::without_git();
    folder.refuses(&["sync"], 2, "no_remote");
    assert!(!folder.path(".holo").exists());
    Repo::new().refuses(&["sync", ""], 2, "no_remote");
}

#[test]
fn naming_a_branch_of_code_brings_no_advice_to_delete_the_ledger() {
    let repo = Repo::new();
    repo.git(&["clone", "--quiet", "--bare", ".", "../hub.git"]);
    let refusal = repo.run(&["sync", "../hub.git", "--branch=main"]).exits(1).stderr;
    assert_has(&refusal, "name an unused branch");
    assert_lacks(&refusal, "delete");
}

#[test]
fn a_linked_work_tree_stands_for_its_store() {
    let (ours, theirs) = (Repo::new(), Repo::new());
    theirs.git(&["worktree", "add", "--quiet", "../linked"]);
    ours.remember("Alpha", &[]);
    theirs.remember("Beta", &[]);
    assert_eq!(counts_with(&ours, &[&theirs.path("../linked").to_string_lossy()]), (1, 1));
    assert_eq!(head(&ours), head(&theirs));
}
