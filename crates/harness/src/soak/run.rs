//! Running all the legs of a soak, each in a scratch directory of its own.

use std::path::Path;
use std::process::Command;
use std::{env, io, panic, thread};

use holo_checkpoint::Cut;
use holo_lab::soak::{CommitProbe, Committed, Evidence, Interruption, Probe, RING, Run};

use super::kill::kill_at;
use super::leg::{Leg, Signer};
use super::recorder::Recorder;
use crate::Error;

/// How many turns after the reboot the stored claim is searched for.
const PROBE_DELAY: usize = 2;

/// What a soak is to do.
pub struct Soak {
    /// The length of each run.
    pub turns: usize,
    /// The turn, from 0, before which the reboot comes and in which the kills do.
    pub reboot: usize,
    /// Whether the agent's state is deleted at the reboot, which should fail the soak.
    pub loses_state: bool,
    /// Signs each run's policy.
    pub signer: Signer,
    /// Makes a command that calls [`await_kill`](super::await_kill) with these arguments.
    pub victim: fn(Cut, &Path, usize) -> io::Result<Command>,
}

impl Soak {
    /// Runs it, and returns the records for `holo-lab` to judge.
    pub fn run(&self) -> Result<Evidence, Error> {
        let Self { turns, reboot, .. } = *self;
        let least = (reboot + PROBE_DELAY).max(RING) + 1;
        if reboot == 0 {
            return Err(Error::EarlyReboot);
        } else if turns < least {
            return Err(Error::TooFewTurns { turns, least });
        }
        let scratch = tempfile::tempdir().map_err(Error::file(&env::temp_dir()))?;
        let scratch = scratch.path();
        let leg = |name: &str| Leg::at(scratch.join(name));
        let unbroken = |name| {
            let mut recorder = Recorder::default();
            leg(name).create(&self.signer)?.run(0..turns, &mut recorder).map(|()| recorder)
        };
        let baseline = unbroken("baseline")?;
        thread::scope(|scope| {
            let second = scope.spawn(|| unbroken("second"));
            let rebooted = scope.spawn(|| self.rebooted(leg("rebooted")));
            let baseline = &baseline;
            let cuts =
                Cut::ALL.map(|cut| scope.spawn(move || self.interrupted(scratch, cut, baseline)));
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

    fn rebooted(&self, leg: Leg) -> Result<(Run, Vec<Probe>), Error> {
        let Self { turns, reboot, .. } = *self;
        let (registered, queried) = (usize::from(reboot > 1), reboot + PROBE_DELAY);
        let (leg, mut recorder) =
            (leg.create(&self.signer)?, Recorder::probing(registered, queried));
        leg.run(0..reboot, &mut recorder)?;
        if self.loses_state {
            leg.lose_session()?;
        }
        leg.run(reboot..turns, &mut recorder)?;
        Ok((recorder.run(Some(reboot)), recorder.probes))
    }

    /// Kills three processes at `cut`, in the reboot turn's commit: one to probe, and two to recover.
    fn interrupted(
        &self,
        scratch: &Path,
        cut: Cut,
        baseline: &Recorder,
    ) -> Result<Interruption, Error> {
        let at = self.reboot;
        let killed = |name| {
            let dir = scratch.join(format!("{cut}-{name}"));
            kill_at(cut, (self.victim)(cut, &dir, at)).map(|()| Leg::at(dir))
        };
        let recovery = |name| {
            let (leg, mut recorder) = (killed(name)?, baseline.successor());
            let from = leg.committed()?.map(|committed| committed.turns);
            if let Some(from) = from {
                leg.run(from..baseline.turns.len(), &mut recorder)?;
            }
            Ok::<_, Error>(recorder.run(from.or(Some(at))))
        };
        // The turn's input was acknowledged, and nothing that its wake drafted had left the outbox.
        let expected = Committed {
            head: baseline.turns[at].acknowledged,
            turns: at + usize::from(cut.commits()),
        };
        Ok(Interruption {
            commit: CommitProbe { expected, found: killed("probe")?.committed()? },
            cut: cut.name().into(),
            recoveries: [recovery("first")?, recovery("second")?],
        })
    }
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
