//! Times commands on a large ledger, against a small one and against hashing its bytes.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use serde_json::json;

use crate::measure::{Sample, Target, interleave, print_row};
use crate::repository::Repository;

const SMALL: usize = 1_000;
/// The size that the targets against hashing and against FTS5 are set for.
const TARGET_ENTRIES: usize = 1_000_000;
const ROUNDS: usize = 101;
/// A word in every other claim.
const COMMON: &str = "service";
const VERIFY_MEMORY: u64 = 128 << 20;

pub(crate) fn run(holo: &Path, entries: usize) -> Result<()> {
    let notes = |count| (0..count).map(|n| json!({"text": text(n)}));
    let at_size = |target| if entries >= TARGET_ENTRIES { target } else { Target::None };
    let (small, large) = (Repository::new(holo)?, Repository::new(holo)?);
    small.import(notes(SMALL))?;

    let import = large.import(notes(entries))?;
    let [verify, hash] = interleave(3, |_| large.holo(&["verify"]), |_| large.sha256sum())?;
    let against = "`sha256sum` of the log";
    print_row(
        &format!("`import` of {entries}"),
        against,
        [import, hash],
        at_size(Target::AtMost(12.0)),
    );
    print_row(
        &format!("`verify` of {entries}"),
        against,
        [verify, hash],
        at_size(Target::AtMost(1.25)),
    );
    if verify.peak_bytes > VERIFY_MEMORY {
        println!("| `verify` MISSED its limit of {} MiB | | | | | | |", VERIFY_MEMORY >> 20);
    }

    let compare = |name: &str, run: &dyn Fn(&Repository, usize) -> Result<Sample>| -> Result<()> {
        let samples = interleave(ROUNDS, |round| run(&large, round), |round| run(&small, round))?;
        print_row(
            &format!("{name} at {entries}"),
            &format!("the same at {SMALL}"),
            samples,
            Target::AtMost(1.5),
        );
        Ok(())
    };
    compare("`show`", &|repository, round| {
        let found = repository.json(&["search", &ticket(round)])?;
        repository.holo(&["show", found["hits"][0]["id"].as_str().context("nothing was found")?])
    })?;
    compare("selective `search`", &|repository, round| {
        repository.holo(&["search", &ticket(round)])
    })?;
    compare("`remember`", &|repository, round| {
        repository.holo(&["remember", &text(entries + round)])
    })?;

    ensure!(large.json(&["search", COMMON])?["hits"][0].is_object(), "nothing was found");
    let plain = plain_fts5(&large.path(".git/plain.sqlite"), entries)?;
    let samples = interleave(7, |_| large.holo(&["search", COMMON]), |_| rank_all(&plain))?;
    let name = format!("`search` for a word in half of {entries}");
    print_row(&name, "FTS5 ranking every match", samples, at_size(Target::Faster(20.0)));
    Ok(())
}

/// Twelve words, drawn so that a few are frequent and most are rare, and one that is unique.
pub(crate) fn text(n: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "den", "fi", "gor", "ha", "jun", "ka", "lem", "mo", "nar", "pi", "rus", "so", "tal",
        "vu", "zed",
    ];
    let mut random = fastrand::Rng::with_seed(n as u64);
    let mut word = || {
        let bits = random.u32(1..=14);
        let rank = random.usize(1 << (bits - 1)..1 << bits);
        let digits = std::iter::successors(Some(rank), |rest| (*rest >= 16).then_some(rest / 16));
        digits.map(|digit| SYLLABLES[digit % 16]).chain(["n"]).collect::<String>()
    };
    let words: Vec<_> = (0..11).map(|_| word()).collect();
    format!(
        "{} {} {}",
        if n.is_multiple_of(2) { COMMON } else { "worker" },
        words.join(" "),
        ticket(n)
    )
}

fn ticket(n: usize) -> String {
    format!("ticket{n}")
}

/// The same texts in an ordinary FTS5 table.
fn plain_fts5(path: &Path, entries: usize) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.execute_batch("BEGIN; CREATE VIRTUAL TABLE notes USING fts5(text, tokenize = 'porter')")?;
    for n in 0..entries {
        db.prepare_cached("INSERT INTO notes VALUES (?)")?.execute([text(n)])?;
    }
    db.execute_batch("COMMIT")?;
    Ok(db)
}

fn rank_all(db: &Connection) -> Result<Sample> {
    let start = Instant::now();
    let mut best =
        db.prepare("SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 20")?;
    ensure!(best.query_map([COMMON], |_| Ok(()))?.count() == 20, "the baseline found too little");
    Ok(Sample { time: start.elapsed(), peak_bytes: 0 })
}
