//! A real kill, of a real process that is in the middle of a commit.

use std::io;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use holo_checkpoint::Cut;
use holo_codes::ErrorCode;
use holo_disk::{Device, Disk, Op};

use super::runtime::{Leg, Observer};
use crate::context::Outcome;
use crate::failure::Failure;
use crate::output::print;

const REACHED: &str = "at the cut point\n";

/// A disk that works until it is armed, and then stops the next commit at a cut point.
struct Trap {
    turn: usize,
    is_armed: AtomicBool,
    stopping: Disk,
}

/// Starts this program on a new leg in `dir`, and kills it at `cut` in the commit of `turn`.
pub(super) fn at(cut: Cut, dir: &Path, turn: usize) -> Result<(), Failure> {
    let kill = || {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["soak", "--reboot-at", &turn.to_string(), "--victim", cut.name()]).arg(dir);
        let mut victim = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut said = String::new();
        let heard = victim.stdout.take().map(|out| BufReader::new(out).read_line(&mut said));
        victim.kill()?;
        victim.wait()?;
        heard.transpose()?;
        if said == REACHED { Ok(()) } else { Err(io::Error::other("it ended before it got there")) }
    };
    kill().map_err(|error| {
        Failure::environment(ErrorCode::Io, format!("cannot kill a process at {cut}: {error}"))
    })
}

/// The other side of [`at`].
pub(super) fn await_it(cut: &Path, dir: &Path, turn: usize) -> Outcome {
    let cut = Cut::ALL.into_iter().find(|it| cut == it.name());
    let cut =
        cut.ok_or_else(|| Failure::bad_input(ErrorCode::Usage, "there is no such cut point"))?;
    // Its input ends only if the soak itself has died, and then there is no more to wait for.
    let stopping = cut.disk(|| drop(print(REACHED).map(|()| io::stdin().read(&mut [0]))));
    let trap = Arc::new(Trap { turn, is_armed: AtomicBool::new(false), stopping });
    let leg = Leg::at(dir.to_owned()).on(Disk::on(trap.clone())).create()?;
    leg.run(0..turn + 1, &mut &*trap)?;
    Err(Failure::environment(ErrorCode::Io, format!("turn {turn} never came to {cut}")))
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
    fn acknowledged(&mut self, turn: usize, _: &holo_ledger::Ledger) -> Result<(), Failure> {
        self.is_armed.store(turn == self.turn, Ordering::Relaxed);
        Ok(())
    }
}
