//! One interrupted act, whatever befalls the store next, and what must be true afterwards.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

use holo_chain::{EntryId, Strand};
use holo_claims::Event;
use holo_disk::Op;
use holo_disk::simulator::{Dice, Fault, Simulator};
use holo_receipts::Kind;
use tempfile::TempDir;

use super::scenarios::{Again, DAMAGE, SECRET, Scenario, long_claim, secret_id, write};
use crate::error::Result;
use crate::tests::holds_bytes;
use crate::{Query, Store, Tag};

type Verdict<T = ()> = Result<T, Box<dyn Error>>;

/// Starts the text of what is written after the act.
const LATER: &str = "later";
/// About as many operations as recovering and writing take.
const RECOVERY_OPERATIONS: usize = 24;

/// What an undisturbed run does.
pub(super) struct Oracle {
    pub(super) operations: usize,
    /// Absent if the store cannot be read before the act.
    before: Option<Contents>,
    after: Contents,
    destroys_secret: bool,
}

/// What a store holds, apart from later writes and which strand admitted a loss.
#[derive(Debug, Default, PartialEq)]
struct Contents {
    entries: BTreeSet<EntryId>,
    lost: BTreeSet<EntryId>,
    held: BTreeSet<EntryId>,
}

/// One from each part of the index.
#[derive(PartialEq)]
struct Answers {
    events: Vec<Event>,
    claims: Vec<Event>,
    head: Vec<EntryId>,
    matches: usize,
}

pub(super) struct Trial<'a> {
    scenario: &'a Scenario,
    simulator: Simulator,
    dice: Dice,
    strands: u8,
    is_acknowledged: bool,
    later: Vec<EntryId>,
    story: Vec<String>,
    root: TempDir,
}

impl Oracle {
    pub(super) fn of(scenario: &Scenario) -> Self {
        let before = Contents::of(&Trial::new(scenario, 0).open().unwrap()).ok();
        let mut trial = Trial::new(scenario, 0);
        let (had_secret, start) = (trial.holds(SECRET), trial.simulator.operations());
        trial.act().unwrap();
        Self {
            operations: trial.simulator.operations() - start,
            before,
            after: Contents::of(&trial.open().unwrap()).unwrap(),
            destroys_secret: had_secret && !trial.holds(SECRET),
        }
    }
}

impl Contents {
    fn of(store: &Store) -> Result<Self> {
        let view = store.read()?;
        let mut contents = Self { held: view.held()?, ..Self::default() };
        for event in view.tagged(Tag::Any)? {
            if event.is(Kind::Loss) {
                contents.lost.extend(&event.refs.lost);
            } else if !event.text().is_some_and(|text| text.starts_with(LATER)) {
                contents.entries.insert(event.id);
            }
        }
        Ok(contents)
    }
}

impl Answers {
    fn of(store: &Store) -> Result<Self> {
        let view = store.read()?;
        Ok(Self {
            events: view.tagged(Tag::Any)?,
            claims: view.tagged(Tag::Kind(Kind::Claim))?,
            head: view.head(),
            matches: view
                .search(Query { text: "kept bulk theirs later", ..Query::default() })?
                .count(),
        })
    }
}

impl<'a> Trial<'a> {
    pub(super) fn new(scenario: &'a Scenario, seed: u64) -> Self {
        let (root, mut dice) = (TempDir::new().unwrap(), Dice::new(seed));
        let trial = Self {
            scenario,
            simulator: Simulator::new(root.path(), dice.roll()).unwrap(),
            dice,
            strands: 0x10,
            is_acknowledged: false,
            later: Vec::new(),
            story: Vec::new(),
            root,
        };
        if let Some(prepare) = scenario.prepare {
            prepare(&trial.open().unwrap()).unwrap();
        }
        trial
    }

    pub(super) fn dropping(self, is_dropped: fn(Op<'_>) -> bool) -> Self {
        self.simulator.drop_silently(is_dropped);
        self
    }

    /// If anything is wrong at the end, tells how that came about.
    pub(super) fn run(mut self, fault: Fault, oracle: &Oracle) -> Result<(), String> {
        let verdict = self.suffer(fault).and_then(|()| self.check(oracle));
        verdict.map_err(|wrong| format!("{wrong}, after:\n  {}", self.story.join("\n  ")))
    }

    fn suffer(&mut self, fault: Fault) -> Verdict {
        self.step("act", Some(fault), Self::act)?;
        for _ in 0..self.dice.below(3) {
            let faults = Fault::each(self.dice.below(RECOVERY_OPERATIONS));
            let fault = self.dice.flip().then(|| *self.dice.pick(&faults));
            match (self.dice.below(4), &self.scenario.again) {
                (0, _) => self.cut_power()?,
                (_, Again::Needed) | (1, Again::Harmless) => self.step("act", fault, Self::act)?,
                (2, _) => {
                    self.step("read", fault, |trial| Contents::of(&trial.open()?).map(drop))?;
                }
                _ => self.step("write", fault, Self::write)?,
            }
        }
        if self.dice.below(8) > 0 { self.cut_power() } else { Ok(()) }
    }

    /// Runs one process. It may fail only if a fault strikes it.
    fn step(
        &mut self,
        name: &str,
        fault: Option<Fault>,
        work: fn(&mut Self) -> Result<()>,
    ) -> Verdict {
        fault.inspect(|&fault| self.simulator.inject(fault));
        let outcome = work(self);
        let struck = self.simulator.heal();
        self.story.push(format!("{name}: {fault:?} struck {struck:?}; done: {}", outcome.is_ok()));
        Ok(if struck.is_some() { Ok(()) } else { outcome }?)
    }

    fn cut_power(&mut self) -> Verdict {
        self.story.push("power cut".into());
        Ok(self.simulator.cut_power()?)
    }

    fn check(&mut self, oracle: &Oracle) -> Verdict {
        if self.is_acknowledged {
            Store::open(&self.dir())?;
            require(!(oracle.destroys_secret && self.holds(SECRET)), "erased text is on disk")?;
        } else if self.scenario.again == Again::Needed {
            self.act()?;
        }
        let store = self.open()?;
        let found = Contents::of(&store)?;
        let is_undone = !self.is_acknowledged && Some(&found) == oracle.before.as_ref();
        require(found == oracle.after || is_undone, "entries are missing")?;
        for &id in &self.later {
            require(store.read()?.contains(id)?, "a later write is missing")?;
        }
        require(self.scenario.again != Again::Needed || self.holds(DAMAGE), "damage was deleted")?;
        let indexed = Answers::of(&store)?;
        store.reindex()?;
        require(Answers::of(&store)? == indexed, "a new index answers differently")?;

        self.write()?;
        let report = store.verify()?.report;
        require(
            report.is_ok() && report.entries == indexed.events.len() as u64 + 1,
            "a write did harm",
        )?;
        if self.scenario.prepare.is_some() {
            let has_body =
                store.read()?.entry(secret_id())?.is_some_and(|entry| entry.body().is_some());
            let is_due = oracle.destroys_secret && found == oracle.after;
            require(has_body != is_due, "the text was destroyed early, or never")?;
            require(has_body || !self.holds(SECRET), "erased text outlived the next write")?;
        }
        Ok(())
    }

    fn act(&mut self) -> Result<()> {
        (self.scenario.act)(&self.open()?, self.fresh())?;
        self.is_acknowledged = true;
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let event = write(&self.open()?, self.fresh(), |writer| writer.append(long_claim(LATER)))?;
        self.later.push(event.id);
        Ok(())
    }

    fn open(&self) -> Result<Store> {
        Store::create_on(self.simulator.disk(), &self.dir())
    }

    fn dir(&self) -> PathBuf {
        self.root.path().join("store")
    }

    fn holds(&self, text: &str) -> bool {
        holds_bytes(self.root.path(), text)
    }

    fn fresh(&mut self) -> Strand {
        self.strands += 1;
        Strand::from_bytes([self.strands; 8])
    }
}

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
