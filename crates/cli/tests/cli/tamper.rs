//! Any change to the log fails `verify` with file and line, and `repair` hides nothing.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use crate::support::{Repo, assert_has, assert_lacks, each, items, text};

#[derive(Debug, Clone, Copy)]
enum Tamper {
    ChangeByte(Index, u8),
    RemoveLine(Index),
    RepeatLine(Index),
    SwapLines(Index),
    CutTail(Index),
}

impl Tamper {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            4 => (any::<Index>(), 1..=u8::MAX).prop_map(|(at, bits)| Self::ChangeByte(at, bits)),
            1 => any::<Index>().prop_map(Self::RemoveLine),
            1 => any::<Index>().prop_map(Self::RepeatLine),
            1 => any::<Index>().prop_map(Self::SwapLines),
            1 => any::<Index>().prop_map(Self::CutTail),
        ]
    }

    /// The log after this, and the first line that differs, counted from 1.
    fn apply(self, log: &[u8]) -> (Vec<u8>, usize) {
        let mut lines: Vec<_> = log.split_inclusive(|&byte| byte == b'\n').collect();
        let (mut bytes, count) = (log.to_vec(), lines.len());
        match self {
            Self::ChangeByte(at, bits) => *at.get_mut(&mut bytes) ^= bits,
            // Losing only the last newline is no damage.
            Self::CutTail(at) => bytes.truncate(at.index(log.len() - 1)),
            Self::RemoveLine(at) => {
                lines.remove(at.index(count));
                bytes = lines.concat();
            }
            Self::RepeatLine(at) => {
                lines.insert(at.index(count), lines[at.index(count)]);
                bytes = lines.concat();
            }
            Self::SwapLines(at) => {
                lines.swap(at.index(count - 1), at.index(count - 1) + 1);
                bytes = lines.concat();
            }
        }
        let same = log.iter().zip(&bytes).take_while(|(was, now)| was == now);
        let line = 1 + same.filter(|&(&byte, _)| byte == b'\n').count();
        (bytes, line)
    }
}

/// A store in which a claim was corrected, with other entries before and after.
fn corrected() -> (Repo, String) {
    let repo = Repo::new();
    let id = repo.remember("Builds use make", &[]);
    repo.remember("Tests use pytest", &[]);
    repo.correct(&id, "Builds use just", &[]);
    (repo, id)
}

fn keep_lines(repo: &Repo, keep: impl Fn(&str) -> bool) {
    let log = repo.log();
    let kept: String = log.split_inclusive('\n').filter(|line| keep(line)).collect();
    repo.write(&repo.segments()[0], kept);
}

fn usable(repo: &Repo) -> String {
    each(&repo.json(&["resume"])["usable"], "text").join(", ")
}

#[test]
fn any_tampering_is_found_and_a_backup_undoes_it() {
    let (sound, _) = corrected();
    sound.remember("Naïve 日本語 \"text\"\n", &[]);
    sound.ok(&["handoff", "--objective", "Ship it"]);
    let (log, entries) = (sound.log(), sound.ids("replay", &[], "entries"));
    let segment = format!("log/{}", sound.segments()[0].file_name().unwrap().display());

    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    let dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let outcome = TestRunner::new_with_rng(config, dice).run(&Tamper::any(), |tamper| {
        let repo = Repo::without_git();
        sound.copy_store(repo.path(".holo"));
        let (bytes, line) = tamper.apply(log.as_bytes());
        repo.write(format!(".holo/{segment}"), bytes);

        let problem = &repo.json_exiting(1, &["verify"])["problems"][0];
        prop_assert_eq!(text(&problem["file"]), &segment);
        let blamed = usize::try_from(problem["line"].as_u64().unwrap()).unwrap();
        // A cut is blamed on the line where the last acknowledged entry stood.
        let furthest = if problem["code"] == "cut" { entries.len() } else { line + 1 };
        prop_assert!((line.saturating_sub(1)..=furthest).contains(&blamed), "{line}: {problem}");
        prop_assert_eq!(&repo.json_exiting(1, &["resume"])["error"]["code"], "damaged");

        let repaired = repo.json(&["repair", "--from", sound.store().to_str().unwrap()]);
        prop_assert_eq!(&repaired["lost"], &json!([]));
        prop_assert_eq!(&repo.ids("replay", &[], "entries"), &entries);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_deleted_segment_or_log_is_damage_and_not_an_empty_store() {
    let (repo, _) = corrected();
    let (log, segment) = (repo.log(), &repo.segments()[0]);
    repo.copy_store("../backup");
    fs::remove_file(segment).unwrap();
    assert_has(&repo.run(&["verify"]).exits(1).stdout, ".jsonl:3: entry");
    fs::remove_dir(repo.store().join("log")).unwrap();
    repo.refuses(&["remember", "A fresh start"], 1, "damaged");
    repo.ok(&["init"]);
    assert_eq!(repo.json_exiting(1, &["verify"])["status"], "broken");

    assert_eq!(repo.json(&["repair", "--from", "../backup"])["refilled"], 3);
    assert_eq!(repo.log(), log);
}

#[test]
fn repair_keeps_the_damage_and_records_the_loss() {
    let (repo, _) = corrected();
    let damaged = repo.log().replace("pytest", "nosetests");
    repo.write(&repo.segments()[0], &damaged);
    repo.refuses(&["remember", "Built on damage"], 1, "damaged");
    assert_eq!(repo.json_exiting(1, &["doctor"])["status"], "broken");

    let repaired = repo.json(&["repair"]);
    assert_eq!(repo.read(text(&repaired["set_aside"][0])), damaged);
    assert_eq!(items(&repaired["lost"]).len(), 1);
    assert_has(&repo.ok(&["verify"]), "recorded as lost: 1");
    assert_lacks(&repo.ok(&["resume"]), "nosetests");
    assert_eq!(usable(&repo), "Builds use just");

    let log = repo.log();
    assert_has(&repo.ok(&["repair"]), "the ledger is intact");
    assert_eq!(repo.log(), log);
}

#[test]
fn a_lost_correction_does_not_bring_the_old_text_back() {
    let damages: [fn(&Repo); 3] = [
        |repo| repo.write(&repo.segments()[0], repo.log().replace("just", "jest")),
        |repo| repo.write(&repo.segments()[0], repo.log().replace("just\"", "just")),
        |repo| keep_lines(repo, |line| !line.contains("just")),
    ];
    for (damage, is_last) in damages.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let (repo, id) = corrected();
        if !is_last {
            repo.ok(&["ask", "What comes after?"]);
        }
        damage(&repo);
        repo.refuses(&["resume"], 1, "damaged");
        repo.ok(&["repair"]);
        repo.ok(&["index"]);
        assert_eq!(usable(&repo), "Tests use pytest");
        assert_eq!(each(&repo.json(&["review"])["claims"], "claim"), [&id]);

        repo.correct(&repo.id(&["show", &id]), "Builds use just, again", &[]);
        assert_eq!(repo.status(&id), "unchecked");
    }
}

#[test]
fn nor_does_it_when_the_index_went_with_it() {
    let (repo, _) = corrected();
    keep_lines(&repo, |line| !line.contains("just"));
    fs::remove_file(repo.store().join("index.sqlite")).unwrap();
    repo.ok(&["repair"]);
    assert_lacks(&usable(&repo), "Builds use make");
}

#[test]
fn a_backup_found_later_still_refills_what_was_lost() {
    let (repo, _) = corrected();
    repo.copy_store("../backup");
    keep_lines(&repo, |line| !line.contains("just"));
    repo.ok(&["repair"]);
    assert_eq!(repo.json(&["repair", "--from", "../backup"])["refilled"], 1);
    assert_eq!(usable(&repo), "Builds use just, Tests use pytest");
    assert_eq!(repo.json(&["verify"])["warnings"], json!([]));
}
