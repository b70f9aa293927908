//! `holo soak`: drives the real wake through reboots and kills, and has the records judged.

mod kill;
mod record;
mod ring;
mod runtime;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, panic, thread};

use clap::Args;
use holo_checkpoint::Cut;
use holo_codes::ErrorCode;
use holo_lab::soak::{
    CommitProbe, Committed, Evidence, Interruption, PredicateResult, Probe, RING, Report, Run,
};
use record::Recorder;
use runtime::Leg;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::render::{DIM, GREEN, RED};

/// How many turns after the reboot the stored claim is searched for.
const PROBE_DELAY: usize = 2;

/// Show that a reboot or a kill changes nothing that holo's agent goes on to do
///
/// It runs real wakes over scratch ledgers, kills a process at each point of a commit, and judges
/// the records. It needs no store, and touches none. Exit 1 means that a predicate failed.
#[derive(Args)]
pub(crate) struct Soak {
    /// The length of each run
    #[arg(long, value_name = "N", default_value_t = 12)]
    turns: u16,
    /// The turn, from 0, before which the reboot comes and in which the kills do
    #[arg(long, value_name = "N", default_value_t = 3)]
    reboot_at: u16,
    /// Lose the agent's state at the reboot, to see the soak fail
    #[arg(long)]
    no_session: bool,
    /// Also write the record of every turn to this file, as JSON
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Be the process that is killed: run in DIR up to this cut point, and wait
    #[arg(long, hide = true, num_args = 2, value_names = ["CUT", "DIR"])]
    victim: Vec<PathBuf>,
}

impl Soak {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (turns, reboot) = (usize::from(self.turns), usize::from(self.reboot_at));
        if let [cut, dir] = &self.victim[..] {
            return kill::await_it(cut, dir, reboot);
        }
        let least = (reboot + PROBE_DELAY).max(RING) + 1;
        if reboot == 0 {
            return Err(Failure::bad_input(
                ErrorCode::Usage,
                "a reboot before turn 0 is none, and shows nothing",
            )
            .with_hint("give --reboot-at 1 or more"));
        }
        if turns < least {
            let message = format!(
                "{turns} turns are too few: a run must outlast one lap of {RING}, and the reboot by 3"
            );
            return Err(Failure::bad_input(ErrorCode::Usage, message)
                .with_hint(format!("give --turns {least} or more")));
        }
        let scratch = tempfile::tempdir()
            .map_err(|error| Failure::unwritable(&std::env::temp_dir(), &error))?;
        let evidence = self.gather(scratch.path(), turns, reboot)?;
        if let Some(path) = &self.evidence {
            let write = || fs::write(path, serde_json::to_string(&evidence)? + "\n");
            write().map_err(|error| Failure::unwritable(path, &error))?;
        }
        let report = Report::judge(&evidence)
            .map_err(|error| Failure::bad_input(ErrorCode::Usage, error.to_string()))?;
        context.verdict(report.all_gates_pass, &report, text)
    }

    /// Runs every leg, each in a directory of its own.
    fn gather(&self, scratch: &Path, turns: usize, reboot: usize) -> Result<Evidence, Failure> {
        let leg = |name: &str| Leg::at(scratch.join(name));
        let unbroken = |name| {
            let mut recorder = Recorder::default();
            leg(name).create()?.run(0..turns, &mut recorder).map(|()| recorder)
        };
        let baseline = unbroken("baseline")?;
        thread::scope(|scope| {
            let second = scope.spawn(|| unbroken("second"));
            let rebooted = scope.spawn(|| self.rebooted(leg("rebooted"), turns, reboot));
            let baseline = &baseline;
            let cuts = Cut::ALL
                .map(|cut| scope.spawn(move || interrupted(scratch, cut, baseline, reboot)));
            let (rebooted, probes) = joined(rebooted)?;
            Ok(Evidence {
                baselines: [baseline.run(None), joined(second)?.run(None)],
                interruptions: cuts.into_iter().map(joined).collect::<Result<_, _>>()?,
                // A leg that cannot be run is an error, never a gap in the report.
                not_covered: Vec::new(),
                probes,
                rebooted,
            })
        })
    }

    fn rebooted(
        &self,
        leg: Leg,
        turns: usize,
        reboot: usize,
    ) -> Result<(Run, Vec<Probe>), Failure> {
        let (registered, queried) = (usize::from(reboot > 1), reboot + PROBE_DELAY);
        let (leg, mut recorder) = (leg.create()?, Recorder::probing(registered, queried));
        leg.run(0..reboot, &mut recorder)?;
        if self.no_session {
            leg.lose_session()?;
        }
        leg.run(reboot..turns, &mut recorder)?;
        Ok((recorder.run(Some(reboot)), recorder.probes))
    }
}

/// Kills three processes at `cut`, in the commit of turn `at`: one to probe, and two to recover.
fn interrupted(
    scratch: &Path,
    cut: Cut,
    baseline: &Recorder,
    at: usize,
) -> Result<Interruption, Failure> {
    let killed = |name| {
        let dir = scratch.join(format!("{cut}-{name}"));
        kill::at(cut, &dir, at).map(|()| Leg::at(dir))
    };
    let recovery = |name| {
        let (leg, mut recorder) = (killed(name)?, baseline.successor());
        let from = leg.committed()?.map(|committed| committed.turns);
        if let Some(from) = from {
            leg.run(from..baseline.turns.len(), &mut recorder)?;
        }
        Ok::<_, Failure>(recorder.run(from.or(Some(at))))
    };
    // The turn's input was acknowledged, and nothing that its wake drafted had left the outbox.
    let expected =
        Committed { head: baseline.turns[at].acknowledged, turns: at + usize::from(cut.commits()) };
    Ok(Interruption {
        commit: CommitProbe { expected, found: killed("probe")?.committed()? },
        cut: cut.name().into(),
        recoveries: [recovery("first")?, recovery("second")?],
    })
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    for PredicateResult { name, passed, detail, .. } in &report.predicates {
        let (style, verdict) = if *passed { (GREEN, "ok") } else { (RED, "FAILED") };
        let _ = writeln!(text, "{style}{verdict:<6}{style:#} {name:<25} {detail}");
    }
    text + &format!("{DIM}digest{DIM:#} {}\n", report.deterministic_digest)
}
