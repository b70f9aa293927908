//! Nothing acknowledged is lost, whatever happens to the processes and the disk.

mod sharing;

use std::collections::HashSet;
use std::process::Stdio;
use std::sync::Barrier;
use std::time::Instant;
use std::{fs, thread};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[cfg(unix)]
use crate::support::{HOLO, Run};
use crate::support::{Repo, assert_has, files_under, text};

/// The log verifies, holds all that was `acknowledged`, and takes another write.
#[track_caller]
fn assert_intact(repo: &Repo, acknowledged: &[String]) {
    assert_eq!(repo.json(&["verify"])["status"], "ok");
    let held: HashSet<_> = repo.ids("replay", &[], "entries").into_iter().collect();
    let lost: Vec<_> = acknowledged.iter().filter(|&id| !held.contains(id)).collect();
    assert!(lost.is_empty(), "lost: {lost:?}");
    let next = repo.remember(&format!("Written after {} entries", held.len()), &[]);
    let verified = repo.json(&["verify"]);
    assert_eq!(verified["entries"], held.len() + 1);
    assert_eq!(verified["head"], serde_json::json!([next]));
}

fn seeded(repo: &Repo) -> Vec<String> {
    ["first", "second", "third"].map(|text| repo.remember(text, &[])).to_vec()
}

#[test]
fn of_racing_writers_all_are_kept_and_one_correction_wins() {
    const WRITERS: usize = 8;
    const RACES: usize = 10;
    const WRITES_PER_RACE: usize = 20;
    // Outside git a write starts no second process, which halves the time that this takes.
    let repo = Repo::without_git();
    repo.ok(&["init"]);
    let mut acknowledged = Vec::new();
    for race in 0..RACES {
        let contested = repo.remember(&format!("Race {race} is open"), &[]);
        let start = Barrier::new(WRITERS);
        let write = |writer: usize| {
            let claim = |n| format!("w{writer}r{race}n{n}");
            start.wait();
            let correction =
                repo.run(&["--json", "correct", &contested, &claim(0), "--reason=won"]);
            let ids = (1..=WRITES_PER_RACE).map(|n| repo.remember(&claim(n), &[]));
            (correction, ids.collect::<Vec<_>>())
        };
        let (corrections, ids): (Vec<_>, Vec<_>) = thread::scope(|scope| {
            let writers: Vec<_> = (0..WRITERS).map(|n| scope.spawn(move || write(n))).collect();
            writers.into_iter().map(|writer| writer.join().unwrap()).unzip()
        });
        let (won, lost): (Vec<_>, Vec<_>) =
            corrections.into_iter().partition(|it| it.exit == Some(0));
        assert_eq!(won.len(), 1, "{won:#?}");
        let winner = text(&won[0].json()["id"]).to_owned();
        for loser in lost {
            assert_eq!(loser.exits(1).json()["error"]["current"]["id"], winner);
        }
        acknowledged.extend(ids.into_iter().flatten().chain([contested, winner]));
    }
    assert_eq!(repo.json(&["verify"])["entries"], acknowledged.len());
    assert_intact(&repo, &acknowledged);
}

#[test]
fn a_writer_may_be_killed_at_any_moment() {
    let repo = Repo::new();
    let mut dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut acknowledged = seeded(&repo);
    for round in 0..60 {
        // The moments are spread over however long a write takes on this machine.
        let started = Instant::now();
        let last = repo.remember(&format!("Survivor {round}"), &[]);
        let moment = started.elapsed() * dice.random_range(0..120_u32) / 100;

        let claim = format!("Victim {round} {}", "padding ".repeat(2000));
        let mut victim = repo.command(&match round % 4 {
            0 => vec!["--json", "erase", &last, "--reason=test", "--yes"],
            1 => vec!["--json", "correct", &last, &claim, "--reason=test"],
            _ => vec!["--json", "remember", &claim],
        });
        let mut victim = victim.stdout(Stdio::piped()).spawn().unwrap();
        thread::sleep(moment);
        victim.kill().unwrap();
        let reply = serde_json::from_slice(&victim.wait_with_output().unwrap().stdout);
        acknowledged.extend(reply.map(|it: serde_json::Value| text(&it["id"]).to_owned()));
        acknowledged.push(last);
    }
    assert_intact(&repo, &acknowledged);
}

#[test]
fn a_torn_last_line_is_passed_over_and_then_set_aside() {
    let repo = Repo::new();
    let (ids, log) = (seeded(&repo), repo.log());
    repo.write(&repo.segments()[0], format!("{log}{}", &log[..100]));
    assert_eq!(repo.listed(&[]).len(), 3);
    assert_has(&repo.ok(&["verify"]), ":4: an unfinished line");

    assert_has(&repo.ok(&["remember", "fourth"]), "moved aside");
    assert_eq!(repo.read(&files_under(&repo.store().join("set-aside"))[0]), &log[..100]);
    assert_intact(&repo, &ids);
}

#[test]
fn a_last_line_without_its_newline_is_completed() {
    let repo = Repo::new();
    let (ids, log) = (seeded(&repo), repo.log());
    repo.write(&repo.segments()[0], log.trim_end());
    assert_intact(&repo, &ids);
    assert!(repo.log().starts_with(&log));
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_the_write_and_nothing_else() {
    let repo = Repo::new();
    let (mut acknowledged, mut failures, mut unindexed) = (seeded(&repo), 0, 0);
    // With the signal ignored, a write past the limit fails part-way, as on a full disk.
    let limited = r#"trap '' XFSZ; ulimit -f "$1"; shift; exec "$@""#;
    for blocks in ["0", "1", "4", "8", "16", "32", "64", "128", "256", "4096"] {
        let claim = format!("Limit {blocks} {}", "padding ".repeat(1000));
        let run = |args: &[&str]| {
            let mut shell = repo.program("sh");
            Run::of(shell.args(["-c", limited, "sh", blocks, HOLO, "--json"]).args(args), b"")
        };
        let write = run(&["remember", &claim]);
        if write.exit == Some(0) {
            acknowledged.push(text(&write.json()["id"]).to_owned());
            unindexed += write.stdout.matches("similar claims were not looked for").count();
        } else {
            assert_eq!(write.exits(3).json()["error"]["code"], "io");
            failures += 1;
        }
        assert_has(&run(&["search", "second"]).exits(0).stdout, &acknowledged[1]);
        assert_intact(&repo, &acknowledged);
    }
    assert!((1..10).contains(&failures), "{failures} of the limits bit");
    assert!(unindexed > 0, "no limit left room for the log and none for the index");
}

#[test]
fn the_index_can_be_deleted_or_ruined_without_changing_an_answer() {
    let (repo, first) = Repo::with_port_claim();
    let index = repo.store().join("index.sqlite");
    let outdated = fs::read(&index).unwrap();
    let mut ids = seeded(&repo);
    ids.push(repo.correct(&first, "The port is still 8080", &[]));
    let answers = || [&["resume"][..], &["search", "port"], &["list"]].map(|it| repo.json(it));

    let ruins: [&dyn Fn(Vec<u8>) -> Vec<u8>; 5] = [
        &|_| Vec::new(),
        &|_| outdated.clone(),
        &|_| b"not a database".repeat(500),
        &|bytes| bytes[..bytes.len() / 2].to_vec(),
        &|bytes| [&bytes[..4096], &vec![0xff; bytes.len() - 4096]].concat(),
    ];
    for ruin in ruins {
        let before = answers();
        repo.write(&index, ruin(fs::read(&index).unwrap()));
        assert_eq!(answers(), before);
        assert_intact(&repo, &ids);
    }
    let before = answers();
    fs::remove_file(&index).unwrap();
    assert_eq!(answers(), before);
    assert_intact(&repo, &ids);
}

#[test]
fn no_single_ruined_page_of_the_index_changes_an_answer() {
    let (repo, first) = Repo::with_port_claim();
    repo.correct(&first, "The port is still 8080", &[]);
    let answers = || [&["search", "port"][..], &["show", &first]].map(|it| repo.json(it));
    let (index, before) = (repo.store().join("index.sqlite"), answers());
    let sound = fs::read(&index).unwrap();
    for page in 0..sound.len() / 4096 {
        let mut ruined = sound.clone();
        ruined[page * 4096..][..4096].fill(0);
        repo.write(&index, ruined);
        assert_eq!(answers(), before, "page {page}");
    }
}
