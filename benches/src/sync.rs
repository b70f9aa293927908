//! Times syncing ten new entries on a large ledger, against the same on a small one.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::measure::{Sample, Target, interleave, print_row};
use crate::repository::Repository;

const SMALL: usize = 1_000;
const NEW: usize = 10;
const ROUNDS: usize = 21;
const TARGET: Target = Target::AtMost(3.0);

/// Two clones that share one bare remote, and one ledger.
struct Team {
    author: Repository,
    reader: Repository,
    /// The first push, and the first pull.
    first: [Sample; 2],
}

pub(crate) fn run(holo: &Path, entries: usize) -> Result<()> {
    let (small, large) = (Team::new(holo, SMALL)?, Team::new(holo, entries)?);
    let hash = large.author.sha256sum()?;
    for (name, sample) in ["push", "pull"].into_iter().zip(large.first) {
        let name = format!("`sync`: first {name} of {entries}");
        print_row(&name, "`sha256sum` of the log", [sample, hash], Target::None);
    }

    let compare = |name: &str, run: &dyn Fn(&Team, &str) -> Result<Sample>| -> Result<()> {
        let batch = |round| format!("{name} {round}");
        let samples = interleave(
            ROUNDS,
            |round| run(&large, &batch(round)),
            |round| run(&small, &batch(round)),
        )?;
        let name = format!("`sync`: {name} {NEW} at {entries}");
        print_row(&name, &format!("the same at {SMALL}"), samples, TARGET);
        large.ensure_in_sync().and(small.ensure_in_sync())
    };
    compare("pushing", &|team, batch| Ok(team.through_git(batch)?[0]))?;
    compare("pulling", &|team, batch| Ok(team.through_git(batch)?[1]))?;
    compare("sending a store", &|team, batch| {
        team.author.import(notes(batch, NEW))?;
        team.author.holo(&["sync", &team.reader.path(".git/holo").to_string_lossy()])
    })?;
    compare("taking from a store", &|team, batch| {
        team.author.import(notes(batch, NEW))?;
        team.reader.holo(&["sync", &team.author.path(".git/holo").to_string_lossy()])
    })
}

impl Team {
    fn new(holo: &Path, entries: usize) -> Result<Self> {
        let (author, reader) = (Repository::new(holo)?, Repository::new(holo)?);
        author.git("init -q --bare .git/remote")?;
        author.git("-C .git/remote config gc.auto 0")?;
        for clone in [&author, &reader] {
            clone.git(&format!("remote add origin {}", author.path(".git/remote").display()))?;
        }
        author.import(notes("at first", entries))?;
        let first = [author.holo(&["sync"])?, reader.holo(&["sync"])?];
        Ok(Self { author, reader, first })
    }

    /// Times the push of new entries, and the pull of them.
    fn through_git(&self, batch: &str) -> Result<[Sample; 2]> {
        self.author.import(notes(batch, NEW))?;
        Ok([self.author.holo(&["sync"])?, self.reader.holo(&["sync"])?])
    }

    fn ensure_in_sync(&self) -> Result<()> {
        let store = self.author.path(".git/holo");
        let left = self.reader.json(&["sync", "--pull-only", &store.to_string_lossy()])?;
        ensure!(left["received"] == 0 && left["unsent"] == 0, "the timed syncs left work: {left}");
        Ok(())
    }
}

fn notes(batch: &str, count: usize) -> impl Iterator<Item = serde_json::Value> {
    (0..count).map(move |n| json!({"text": format!("Service {n} was noted {batch} by the team")}))
}
