//! The cache changes speed and nothing else. `Repo::look` also checks each finding without it.

use std::fs;

use holo_evidence::Workspace;
use holo_receipts::Finding;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::repo::{Repo, settle};

#[test]
fn an_edit_of_the_same_size_in_the_same_tick_is_seen() {
    let repo = Repo::new(&[("f", "0\n")]);
    for round in 0..200 {
        let citation = repo.cite("f:1");
        assert_eq!(repo.workspace.examine(&[(&citation).into()]), [Finding::Same]);
        repo.write("f", format!("{}\n", (round + 1) % 10));
        assert_ne!(repo.workspace.examine(&[(&citation).into()]), [Finding::Same], "{round}");
    }
}

#[test]
fn an_edit_that_restores_the_modification_time_is_seen() {
    let repo = Repo::new(&[("f", "port = 80\n")]);
    settle();
    let citation = repo.cite("f");
    assert_eq!(repo.look(&citation), "same");
    let modified = repo.root.join("f").metadata().unwrap().modified().unwrap();
    repo.write("f", "port = 90\n");
    let file = fs::File::options().write(true).open(repo.root.join("f")).unwrap();
    file.set_modified(modified).unwrap();
    settle();
    assert_eq!(repo.look(&citation), "port = 80 => port = 90");
    assert_ne!(repo.cite("f"), citation);
}

#[test]
#[cfg(unix)]
fn a_warm_cache_answers_without_git_and_is_not_rewritten() {
    let repo = Repo::new(&[("a", "one\n"), ("b", "two\n")]);
    let citations = [repo.cite("a"), repo.cite("b")];
    let batch = citations.each_ref().map(|citation| repo.cited(citation));
    repo.write("a", "uno\n");
    repo.git("mv b c");
    settle();
    let tables = || {
        let files = fs::read_dir(repo.outer.path().join("cache")).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().modified().unwrap()).max()
    };
    let (first, written) = (repo.workspace.examine(&batch), tables());
    assert_eq!(first[0], Finding::Changed { was: "one".into(), now: "uno".into() });
    fs::remove_dir_all(repo.root.join(".git/objects")).unwrap();
    settle();
    assert_eq!((repo.workspace.examine(&batch), tables()), (first, written));
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let repo = Repo::new(&[("f", "one\n")]);
    let citation = repo.cite("f");
    fs::write(repo.outer.path().join("cache"), "not a directory").unwrap();
    assert_eq!(repo.look(&citation), "same");
    repo.git("mv f g");
    assert_eq!(repo.look(&citation), "moved to g");
}

#[test]
fn threads_share_a_workspace_and_its_cache() {
    let repo = Repo::new(&[("f", "one\n"), ("g", "two\n")]);
    let (kept, lost) = (repo.cite("f"), repo.cite("g"));
    repo.git("mv g h");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..5 {
                    assert_eq!([repo.look(&kept), repo.look(&lost)], ["same", "moved to h"]);
                }
            });
        }
    });
}

#[test]
fn any_history_gives_the_answers_of_no_cache() {
    const NAMES: [&str; 4] = ["a", "b", "c", "d"];
    const TEXTS: [&str; 4] = ["x\none\ny\n", "x\ntwo\ny\n", "x\none\ny\nz\n", "other\n"];
    let repo = Repo::new(&[("a", TEXTS[0]), ("b", TEXTS[1])]);
    let citations = ["a", "a:2", "b", "b:2"].map(|typed| repo.cite(typed));
    let uncached = Workspace::at(&repo.root).unwrap();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 80, ..<_>::default() };
    // The steps share one repository, so each starts from what the earlier ones cached.
    let step = |(name, text, wait, asked): (usize, usize, bool, Vec<usize>)| {
        match TEXTS.get(text) {
            Some(text) => repo.write(NAMES[name], text),
            None => drop(fs::remove_file(repo.root.join(NAMES[name]))),
        }
        if wait {
            settle();
        }
        let batch: Vec<_> = asked.into_iter().map(|at| (&citations[at]).into()).collect();
        prop_assert_eq!(repo.workspace.examine(&batch), uncached.examine(&batch));
        Ok(())
    };
    let asked = prop::collection::vec(0..4_usize, 1..4);
    let steps = (0..4_usize, 0..7_usize, prop::bool::weighted(0.3), asked);
    TestRunner::new(config).run(&steps, step).unwrap();
}
