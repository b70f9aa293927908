//! Watches the turns of a leg from outside, and keeps a record of each.

use std::fmt::Write;
use std::{fs, io};

use holo_agent::host::{self, Home};
use holo_agent::wake::WakeReport;
use holo_cycle::{DebtState, Debts, MAX_PAGE};
use holo_identity::Digest;
use holo_lab::soak::{Probe, Run, Turn};
use holo_ledger::{Filter, Ledger, Status};

use super::inputs::Input;
use super::leg::{Observer, head};
use crate::Error;

/// How many hits an answer has at most.
const HITS: usize = 10;

/// Keeps a record of each turn.
#[derive(Default)]
pub(super) struct Recorder {
    pub(super) turns: Vec<Turn>,
    pub(super) probes: Vec<Probe>,
    /// The turn whose claim is searched for, and the turn in which it is.
    probing: Option<(usize, usize)>,
    boots: u32,
    acknowledged: Option<Digest>,
    anchor: Option<Beliefs>,
    last: Option<Beliefs>,
}

/// How many claims hold, are stale, conflicted, unchecked and retracted, and how many corrections
/// and waiting questions there are.
type Beliefs = [f64; 7];

impl Recorder {
    pub(super) fn probing(registered: usize, queried: usize) -> Self {
        Self { probing: Some((registered, queried)), ..Self::default() }
    }

    /// For a process that takes over from one that began as this did.
    pub(super) fn successor(&self) -> Self {
        Self { anchor: self.anchor, boots: self.boots, ..Self::default() }
    }

    pub(super) fn run(&self, reboot: Option<usize>) -> Run {
        Run { reboot, turns: self.turns.clone() }
    }

    /// Searches for the claim that was the last one written in turn `registered`.
    fn probe(&mut self, ledger: &Ledger, registered: usize, queried: usize) -> Result<(), Error> {
        let stored = ledger.replay(None, None)?;
        let stored = stored.get(self.turns[registered].entries - 1).map(|entry| entry.claim);
        for after_reindex in [false, true] {
            if after_reindex {
                ledger.upkeep().reindex()?;
            }
            let hits = ledger.search(&Input(registered).question(), None, HITS)?.hits;
            let rank = hits.iter().position(|hit| Some(hit.claim) == stored).map(|at| at + 1);
            self.probes.push(Probe { after_reindex, queried, rank, registered });
        }
        Ok(())
    }
}

impl Observer for Recorder {
    fn booted(&mut self) {
        (self.boots, self.last) = (self.boots + 1, None);
    }

    fn acknowledged(&mut self, _: usize, ledger: &Ledger) -> Result<(), Error> {
        self.acknowledged = Some(head(ledger)?);
        Ok(())
    }

    fn woke(
        &mut self,
        index: usize,
        ledger: &Ledger,
        home: &Home,
        woke: &WakeReport,
    ) -> Result<(), Error> {
        let (input, mut output) = (Input(index), String::new());
        for hit in ledger.search(&input.question(), None, HITS)?.hits {
            let _ =
                writeln!(output, "{:.8} {} {}", hit.id, hit.status, hit.text.unwrap_or_default());
        }
        let (health, verified, head) = (ledger.health()?, ledger.verify()?, head(ledger)?);
        let (events, engine_faults) = audit(home)?;
        let live = health.claims.iter().filter(|(status, _)| status.is_live()).map(|(_, n)| n);
        let totals = [
            health.entries == verified.entries,
            health.head == verified.head,
            live.sum::<u64>() == ledger.list(&Filter::default())?.len() as u64,
        ];
        let miscounts = totals.iter().filter(|&&agrees| !agrees).count();
        let faults = verified.problems.len() + miscounts + engine_faults + woke.failures.len();

        let count = |status| real(health.claims.get(&status).copied().unwrap_or(0));
        let statuses = [
            Status::Holds,
            Status::Stale,
            Status::Conflicted,
            Status::Unchecked,
            Status::Retracted,
        ];
        let [holds, stale, conflicted, unchecked, retracted] = statuses.map(count);
        let beliefs = [
            holds,
            stale,
            conflicted,
            unchecked,
            retracted,
            real(health.corrections),
            real(woke.waiting),
        ];
        let WakeReport { raised, resolved, waiting, .. } = woke;
        let trace = format!("{head} {events} {raised} {resolved} {waiting}\n{output}");
        self.turns.push(Turn {
            acknowledged: self.acknowledged.take().unwrap_or(head),
            boot: self.boots - 1,
            distance: distance(*self.anchor.get_or_insert(beliefs), beliefs),
            entries: usize::try_from(health.entries).unwrap_or(usize::MAX),
            generations: home.checkpoints().generations().map_err(host::Error::from)?.len(),
            index,
            input: input.name().into(),
            movement: self.last.replace(beliefs).map(|last| distance(last, beliefs)),
            output,
            peak_rss: peak_rss().ok().flatten(),
            residual: real(faults),
            trace: Digest::tagged("holo/soak/turn", trace.as_bytes()),
        });
        match self.probing {
            Some((registered, queried)) if queried == index => {
                self.probe(ledger, registered, queried)
            }
            _ => Ok(()),
        }
    }
}

/// The digest of the engine's events as they are on disk, and how many of its invariants fail.
fn audit(home: &Home) -> Result<(Digest, usize), host::Error> {
    let snapshot = home.read()?.ok_or(holo_cycle::Error::NoRoot)?;
    let (view, mut recount) = (snapshot.view(), Debts::default());
    for state in DebtState::ALL {
        for debt in view.open(state, None, MAX_PAGE)? {
            recount = Debts { coh: recount.coh + u64::from(debt.coh), flux: recount.flux + 1 };
        }
    }
    let holds = [snapshot.verify().is_ok(), view.debts()? == recount, recount.total() == 1];
    Ok((view.trace()?, holds.iter().filter(|&&holds| !holds).count()))
}

fn distance(from: Beliefs, to: Beliefs) -> f64 {
    from.iter().zip(to).map(|(from, to)| (from - to).powi(2)).sum::<f64>().sqrt()
}

fn real(count: impl TryInto<u32>) -> f64 {
    count.try_into().map_or(f64::NAN, f64::from)
}

/// Only Linux tells it this way.
fn peak_rss() -> io::Result<Option<u64>> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(kib.and_then(|kib| kib.trim().parse::<u64>().ok()).map(|kib| kib << 10))
}
