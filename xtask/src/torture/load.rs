//! Concurrent writers, half of whose processes are killed, and the record of what they were told.

use std::fmt::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use fastrand::Rng;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::holo::{Holo, Outcome};

const WORKERS: u64 = 4;
/// The claims in one import.
pub(super) const BATCH: usize = 20;
/// Time for the writers to get going again between two disturbances.
const CALM: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(super) struct Load<'a> {
    pub(super) seed: u64,
    pub(super) duration: Duration,
    /// Called every few seconds to upset the first store's server, which is up when it returns.
    /// With it, a command may also fail for its environment.
    pub(super) disturb: Option<&'a (dyn Fn() -> Result<()> + Sync)>,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) claims: Vec<Claim>,
    pub(super) imports: Vec<Import>,
    syncs: usize,
    interrupted: usize,
}

/// A claim that was acknowledged.
pub(super) struct Claim {
    pub(super) store: usize,
    pub(super) id: String,
    pub(super) text: String,
    pub(super) erasure: Erasure,
}

#[derive(PartialEq)]
pub(super) enum Erasure {
    NotTried,
    Interrupted,
    Acknowledged,
}

pub(super) struct Import {
    pub(super) store: usize,
    /// The first word of each of its claims.
    pub(super) label: String,
    pub(super) is_acknowledged: bool,
}

#[derive(Deserialize)]
pub(super) struct Identified {
    pub(super) id: String,
}

/// A reply that says it succeeded by having this field.
#[derive(Deserialize)]
struct Counted {
    #[serde(rename = "imported", alias = "sent")]
    _count: IgnoredAny,
}

impl Load<'_> {
    pub(super) fn run(self, stores: &[Holo; 2]) -> Result<Record> {
        stores.iter().try_for_each(|store| store.ask::<IgnoredAny>(&["init"]).map(drop))?;
        let end = Instant::now() + self.duration;
        thread::scope(|scope| {
            let start = |number| scope.spawn(move || Worker::new(self, stores, number).run(end));
            let workers: Vec<_> = (0..WORKERS).map(start).collect();
            while let Some(disturb) = self.disturb.filter(|_| Instant::now() + CALM < end) {
                thread::sleep(CALM);
                disturb()?;
            }
            let mut all = Record::default();
            for worker in workers {
                let record = worker.join().expect("a worker does not panic")?;
                all.claims.extend(record.claims);
                all.imports.extend(record.imports);
                all.syncs += record.syncs;
                all.interrupted += record.interrupted;
            }
            Ok(all)
        })
    }
}

struct Worker<'a> {
    load: Load<'a>,
    stores: &'a [Holo; 2],
    number: u64,
    dice: Rng,
    /// How long the last whole run took, which the moments of killing are spread over.
    pace: Duration,
    record: Record,
}

impl<'a> Worker<'a> {
    fn new(load: Load<'a>, stores: &'a [Holo; 2], number: u64) -> Self {
        let dice = Rng::with_seed(load.seed * WORKERS + number);
        Self { load, stores, number, dice, pace: Duration::ZERO, record: Record::default() }
    }

    fn run(mut self, end: Instant) -> Result<Record> {
        for turn in (0_u64..).take_while(|_| Instant::now() < end) {
            // No label is a part of another.
            let (store, label) = (self.dice.usize(..2), format!("w{}t{turn}x", self.number));
            match self.dice.u8(..10) {
                0 => self.import(store, label)?,
                1 => self.erase()?,
                2 | 3 => self.sync(store)?,
                _ => self.remember(store, label)?,
            }
        }
        Ok(self.record)
    }

    fn remember(&mut self, store: usize, text: String) -> Result<()> {
        if let Some(Identified { id }) = self.attempt(store, &["remember", &text])? {
            self.record.claims.push(Claim { store, id, text, erasure: Erasure::NotTried });
        }
        Ok(())
    }

    fn import(&mut self, store: usize, label: String) -> Result<()> {
        let (file, mut lines) = (format!("import-{}.jsonl", self.number), String::new());
        (0..BATCH).try_for_each(|n| writeln!(lines, r#"{{"text": "{label} {n}"}}"#))?;
        fs_err::write(self.stores[store].dir.join(&file), lines)?;
        let is_acknowledged = self.attempt::<Counted>(store, &["import", &file])?.is_some();
        self.record.imports.push(Import { store, label, is_acknowledged });
        Ok(())
    }

    fn erase(&mut self) -> Result<()> {
        let Some(mut claim) = self.record.claims.pop_if(|claim| claim.erasure == Erasure::NotTried)
        else {
            return Ok(());
        };
        let args = ["erase", &claim.id, "--reason=torture", "--yes"];
        let reply = self.attempt::<Identified>(claim.store, &args)?;
        claim.erasure = reply.map_or(Erasure::Interrupted, |_| Erasure::Acknowledged);
        self.record.claims.push(claim);
        Ok(())
    }

    fn sync(&mut self, store: usize) -> Result<()> {
        let stores = self.stores;
        let reply = self.attempt::<Counted>(store, &["sync", &stores[1 - store].store])?;
        self.record.syncs += usize::from(reply.is_some());
        Ok(())
    }

    fn attempt<T: DeserializeOwned>(&mut self, store: usize, args: &[&str]) -> Result<Option<T>> {
        let moment = self.pace.mul_f64(self.dice.f64() * 1.2);
        let (kill_after, started) = (self.dice.bool().then_some(moment), Instant::now());
        let outcome = self.stores[store].attempt(args, kill_after)?;
        if kill_after.is_none() {
            self.pace = started.elapsed();
        }
        match outcome {
            Outcome::Acknowledged(reply) => return Ok(Some(reply)),
            Outcome::Unavailable(why) if self.load.disturb.is_none() => bail!(why),
            Outcome::Unavailable(_) | Outcome::Killed => self.record.interrupted += 1,
        }
        Ok(None)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { claims, imports, syncs, interrupted } = self;
        write!(
            f,
            "{interrupted} commands interrupted; {} claims, {} imports, {} erasures and {syncs} syncs \
             acknowledged",
            claims.len(),
            imports.iter().filter(|import| import.is_acknowledged).count(),
            claims.iter().filter(|claim| claim.erasure == Erasure::Acknowledged).count(),
        )
    }
}
