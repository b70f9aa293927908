//! Whatever is written where, and whoever syncs with whom, all copies end the same.

use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use holo_codes::ErrorClass;
use holo_evidence::Workspace;
use holo_sync::{Options, Synced};
use jiff::Timestamp;
use tempfile::TempDir;

use super::Remote;
use crate::claims::{Correct, Filter, Remember};
use crate::write::explanation;
use crate::{Ledger, Sources};

/// Seeded dice, and a clock that jumps back and forth by years.
struct Skewed(Mutex<fastrand::Rng>);

impl Sources for Skewed {
    fn now(&self) -> Timestamp {
        Timestamp::from_second(self.0.lock().unwrap().i64(0..4_000_000_000)).unwrap()
    }

    fn random(&self) -> [u8; 16] {
        self.0.lock().unwrap().u128(..).to_le_bytes()
    }
}

/// Copies that sync with each other, or all through one bare repository.
struct Fleet {
    dir: TempDir,
    copies: Vec<Ledger>,
    through_git: bool,
    dice: fastrand::Rng,
    /// The first version of each claim, and the text of each version with its claim's number.
    roots: Vec<String>,
    texts: Vec<(usize, String)>,
    erased: Vec<usize>,
}

impl Fleet {
    fn new(seed: u64, size: usize, through_git: bool) -> Self {
        let (dir, mut dice) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let init = |args: &[&str]| {
            let mut git = Command::new("git");
            git.args(["init", "--quiet"]).args(args).current_dir(&dir).env_remove("GIT_DIR");
            assert!(!through_git || git.status().unwrap().success());
        };
        init(&["--bare", "hub"]);
        let copy = |number: usize| {
            let root = dir.path().join(number.to_string());
            fs::create_dir(&root).unwrap();
            init(&[&number.to_string()]);
            let ledger = Ledger::create(Workspace::at(&root).unwrap(), None).unwrap();
            ledger.with_sources(Arc::new(Skewed(dice.fork().into())))
        };
        let copies = (0..size).map(copy).collect();
        Self { dir, copies, through_git, dice, roots: vec![], texts: vec![], erased: vec![] }
    }

    fn sync(&self, copy: usize, other: usize, pull_only: bool) -> Synced {
        let mut how = Options::default();
        how.pull_only = pull_only;
        self.sync_with(copy, other, &how)
    }

    fn sync_with(&self, copy: usize, other: usize, how: &Options) -> Synced {
        let remote = if self.through_git {
            Remote::git(self.dir.path().join("hub").to_str().unwrap(), None)
        } else {
            Remote::store(other.to_string(), self.copies[other].store().clone())
        };
        self.copies[copy].sync(&remote, how, |_| true).unwrap()
    }

    fn step(&mut self) {
        let [at, other] = [(); 2].map(|()| self.dice.usize(..self.copies.len()));
        let (ledger, text) = (&self.copies[at], format!("note <{}>", self.dice.u64(..)));
        let claim = self.dice.usize(..self.roots.len().max(1));
        let known = self.roots.get(claim).and_then(|root| ledger.claim(root).ok());
        let current = known.map(|claim| claim.id.to_string());
        let done = match (self.dice.u8(..16), current) {
            (0..6, _) => return drop(self.sync(at, other, other == 0)),
            (6..10, Some(id)) => {
                ledger.correct(&id, &Correct::new(&text, "it changed")).map(|_| {
                    self.texts.push((claim, text));
                })
            }
            (10, Some(id)) => ledger.retract(&id, "it is gone", &[]).map(drop),
            (11, Some(id)) => ledger.erase(&id, "it is secret").map(|_| self.erased.push(claim)),
            _ => ledger.remember(&Remember::new(&text)).map(|written| {
                self.texts.push((self.roots.len(), text));
                self.roots.push(written.claim.id.to_string());
            }),
        };
        // A claim that is conflicted or withdrawn here turns some of these down.
        assert!(
            done.as_ref().err().is_none_or(|error| error.class() == ErrorClass::Refused),
            "{done:?}"
        );
    }

    /// Twice round, in any order, is enough for everything to reach everyone.
    fn settle(&mut self) {
        let mut order: Vec<_> = (0..self.copies.len()).collect();
        let hub = self.dice.usize(..order.len());
        for _ in 0..2 {
            self.dice.shuffle(&mut order);
            for &copy in &order {
                self.sync(copy, hub, false);
            }
        }
        let mut accepting = Options::default();
        accepting.accept_erasures = true;
        (0..order.len()).for_each(|copy| drop(self.sync_with(copy, hub, &accepting)));
    }

    fn assert_converged(&self) {
        let state = |ledger: &Ledger| {
            let (verified, mut export) = (ledger.verify().unwrap(), Vec::new());
            assert!(verified.is_ok(), "{verified:?}");
            ledger.upkeep().export(&mut export).unwrap();
            let claims = ledger.list(&Filter::default()).unwrap();
            let claims = serde_json::to_string(&claims).unwrap();
            (verified.head, claims, String::from_utf8(export).unwrap())
        };
        let first = state(&self.copies[0]);
        for (number, ledger) in self.copies.iter().enumerate() {
            assert!(state(ledger) == first, "copy {number} differs");
            let log = read_all(&ledger.dir().join("log"));
            for (claim, text) in &self.texts {
                assert_eq!(log.contains(text), !self.erased.contains(claim), "{text}");
            }
            let again = self.sync(number, 0, false);
            assert_eq!((again.sent, again.received, again.unsent), (0, 0, 0));
        }
    }
}

fn read_all(dir: &Path) -> String {
    let files = fs::read_dir(dir).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

fn converge(seed: u64, steps: usize, through_git: bool) {
    println!("seed {seed}");
    let mut fleet = Fleet::new(seed, 3 + usize::from(seed.is_multiple_of(2)), through_git);
    (0..steps).for_each(|_| fleet.step());
    fleet.settle();
    fleet.assert_converged();
}

#[test]
fn stores_converge_in_any_order() {
    (0..8).for_each(|seed| converge(seed, 50, false));
}

#[test]
fn clones_converge_in_any_order() {
    (100..102).for_each(|seed| converge(seed, 40, true));
}

#[test]
fn racing_syncs_lose_nothing_and_never_deadlock() {
    for through_git in [false, true] {
        let mut fleet = Fleet::new(7, 4, through_git);
        let text = |copy, round| format!("note <{round}> of <{copy}>");
        thread::scope(|scope| {
            for (copy, ledger) in fleet.copies.iter().enumerate() {
                let fleet = &fleet;
                scope.spawn(move || {
                    for round in 0..3 {
                        ledger.remember(&Remember::new(text(copy, round))).unwrap();
                        assert_eq!(fleet.sync(copy, copy ^ 1, false).unsent, 0);
                    }
                });
            }
        });
        fleet.texts = (0..12).map(|number| (0, text(number / 3, number % 3))).collect();
        fleet.settle();
        fleet.assert_converged();
    }
}

#[test]
fn a_first_push_that_is_declined_sends_nothing() {
    let fleet = Fleet::new(1, 2, false);
    fleet.copies[0].remember(&Remember::new("Not yet")).unwrap();
    let remote = Remote::store("other", fleet.copies[1].store().clone());
    let sync = |agree| fleet.copies[0].sync(&remote, &Options::default(), |_| agree).unwrap();
    let declined = sync(false);
    assert_eq!((declined.sent, declined.unsent, declined.first_push), (0, 1, None));
    assert_eq!(sync(true).first_push.map(|publication| publication.claims), Some(1));
}

#[test]
fn only_the_difference_is_read_however_many_segments_there_are() {
    let fleet = Fleet::new(2, 2, false);
    let (ours, theirs) = (&fleet.copies[0], &fleet.copies[1]);
    let write = |numbers: std::ops::Range<usize>| {
        let mut writer = ours.begin().unwrap();
        for number in numbers {
            let reason = explanation(&format!("{number} {}", "long ".repeat(12_000)));
            writer
                .append(holo_receipts::Record::Loss(reason), holo_chain::Refs::default())
                .unwrap();
        }
        writer.commit().unwrap();
    };
    write(0..130);
    assert_eq!(fleet.sync(0, 1, false).sent, 130);
    write(130..150);
    assert!(fs::read_dir(ours.dir().join("log")).unwrap().count() > 1);

    let holdings = theirs.store().read().unwrap().holdings().unwrap();
    let mut visited = Vec::new();
    let visit = |entry: holo_chain::Entry| {
        visited.push(entry.header().seq);
        Ok::<_, holo_store::Error>(())
    };
    ours.store().read().unwrap().beyond(&holdings, visit).unwrap();
    assert_eq!(visited, (131..=150).collect::<Vec<_>>());
    assert_eq!(ours.store().read().unwrap().holdings().unwrap().into_iter().count(), 1);
}

#[test]
fn what_exists_only_here_is_counted_without_asking_the_remote() {
    let fleet = Fleet::new(3, 1, true);
    let ledger = &fleet.copies[0];
    let unsent =
        || ledger.upkeep().unsent().unwrap().map(|unsent| (unsent.entries, unsent.never_synced));
    ledger.remember(&Remember::new("The first")).unwrap();
    assert_eq!(unsent(), None);
    let mut git = Command::new("git");
    git.args(["remote", "add", "origin", "../hub"]).env_remove("GIT_DIR");
    assert!(git.current_dir(ledger.workspace().root()).status().unwrap().success());
    assert_eq!(unsent(), Some((1, true)));
    fleet.sync(0, 0, false);
    fs::remove_dir_all(fleet.dir.path().join("hub")).unwrap();
    assert_eq!(unsent(), Some((0, false)));
    ledger.remember(&Remember::new("The second")).unwrap();
    assert_eq!(unsent(), Some((1, false)));
}
