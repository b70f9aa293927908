//! A run from start to end, on the engine that makes it resumable and keeps a second run out.

mod audit;
mod budget;
mod checkpoint;
mod recording;
mod round;
mod state;
mod steps;

use holo_agent::host::{Engine, Home};
use holo_cycle::Root;
use holo_identity::Digest;
use holo_ledger::Ledger;

use self::state::{ActiveRun, undo_unfinished};
use crate::error::{Error, Result};
use crate::files::RunDir;
use crate::{Host, Report, Status, Task};

const MAX_REQUEST_BYTES: usize = 16 << 10;

/// Works on `task` until the verifier passes or a limit is reached.
///
/// One run at a time may work on a directory. It first [recovers](recover) from a killed one.
pub fn converge(ledger: &Ledger, task: &Task, host: &Host) -> Result<Report> {
    if task.request.trim().is_empty() || task.request.len() > MAX_REQUEST_BYTES {
        return Err(Error::BadRequest);
    }
    with_engine(ledger, |engine, home| {
        let mut active = ActiveRun::start(ledger, task, host, engine, home)?;
        let status = match active.converge(engine) {
            Err(Error::Interrupted) => Status::Interrupted,
            ended => ended?,
        };
        active.finish(status, engine)
    })
}

/// Undoes the change of a run that was killed before it had verified it in place, and says what
/// became of each file.
pub fn recover(ledger: &Ledger) -> Result<Vec<String>> {
    with_engine(ledger, |_, home| undo_unfinished(ledger, &RunDir::of(home)))
}

/// Each directory has an engine of its own, whose lock keeps a second run out.
fn with_engine<T>(
    ledger: &Ledger,
    work: impl FnOnce(&mut Engine, &Home) -> Result<T>,
) -> Result<T> {
    let dir = Digest::of(ledger.workspace().dir().as_os_str().as_encoded_bytes());
    let home = Home::new(ledger.dir(), &format!("converge-{dir:.8}"))?;
    let mut engine = home.open()?;
    // Whatever an earlier run left halted is resumed or dropped by this one.
    engine.run(&mut Root::new().settling())?;
    let done = work(&mut engine, &home);
    let stopped = engine.stop();
    done.and_then(|done| Ok(stopped.map(|_| done)?))
}
