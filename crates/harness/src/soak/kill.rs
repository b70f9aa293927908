//! Killing a real process in the middle of a commit.

use std::convert::Infallible;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use holo_checkpoint::Cut;
use holo_disk::{Device, Disk, Op};

use super::leg::{Leg, Observer, Signer};
use crate::Error;

const REACHED: &str = "at the cut point\n";

/// A disk that works until it is armed, and then stops the next commit at a cut point.
struct Trap {
    turn: usize,
    is_armed: AtomicBool,
    stopping: Disk,
}

/// Starts `victim`, a process that calls [`await_kill`], and kills it once it has reached `cut`.
pub(super) fn kill_at(cut: Cut, victim: io::Result<Command>) -> Result<(), Error> {
    let kill = || {
        let mut victim = victim?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut said = String::new();
        let heard = victim.stdout.take().map(|out| BufReader::new(out).read_line(&mut said));
        victim.kill()?;
        victim.wait()?;
        heard.transpose()?;
        if said == REACHED { Ok(()) } else { Err(io::Error::other("it ended before it got there")) }
    };
    kill().map_err(|error| Error::Kill(cut, error))
}

/// What the process to be killed does: it runs in `dir` up to `cut` in the commit of `turn`, says so
/// on standard output, and waits. It returns only if that fails.
pub fn await_kill(cut: Cut, dir: &Path, turn: usize, signer: &Signer) -> Result<Infallible, Error> {
    // Its input ends only if the soak itself has died, and then there is no more to wait for.
    let stopping = cut.disk(|| {
        drop(io::stdout().write_all(REACHED.as_bytes()).and_then(|()| io::stdin().read(&mut [0])));
    });
    let trap = Arc::new(Trap { turn, is_armed: AtomicBool::new(false), stopping });
    let leg = Leg::at(dir.to_owned()).on(Disk::on(trap.clone())).create(signer)?;
    leg.run(0..turn + 1, &mut &*trap)?;
    Err(Error::Kill(cut, io::Error::other(format!("turn {turn} never came to it"))))
}

impl Device for Trap {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        if !self.is_armed.load(Ordering::Relaxed) {
            return op.perform();
        }
        self.stopping.apply(op).map_err(|error| error.source)
    }
}

impl Observer for &Trap {
    fn acknowledged(&mut self, turn: usize, _: &holo_ledger::Ledger) -> Result<(), Error> {
        self.is_armed.store(turn == self.turn, Ordering::Relaxed);
        Ok(())
    }
}
