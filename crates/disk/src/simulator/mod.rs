//! A device that fails on request, and can leave a directory as a power cut would.
//!
//! Operations really happen, so reads need not be intercepted. Only syncs are not passed on: they
//! are noted in a model of what is durable. Changes made without the [`Disk`], such as SQLite's,
//! are noticed at the next operation, and are as uncertain as any other until they are synced.
//!
//! ```
//! use holo_disk::simulator::Simulator;
//!
//! let dir = tempfile::tempdir()?;
//! let (simulator, file) = (Simulator::new(dir.path(), 7)?, dir.path().join("file"));
//! let disk = simulator.disk();
//! disk.append(&file, b"certain")?;
//! disk.sync(&file)?;
//! disk.sync_parent(&file)?;
//! disk.append(&file, b", and perhaps more")?;
//! simulator.cut_power()?;
//! assert!(std::fs::read(&file)?.starts_with(b"certain"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dice;
mod fault;
mod file;
#[cfg(test)]
mod tests;
mod tree;

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use dice::Dice;
pub use fault::{Effect, Fault};
use tree::Tree;

use crate::{Device, Disk, Op};

/// A simulated disk under one directory. The same seed and operations give the same damage.
#[derive(Clone)]
pub struct Simulator(Arc<Mutex<State>>);

struct State {
    tree: Tree,
    dice: Dice,
    fault: Option<Fault>,
    /// The operations since the fault was set.
    count: usize,
    failed_op: Option<String>,
    is_dropped: fn(Op<'_>) -> bool,
}

impl Simulator {
    /// Takes charge of `root`, where everything so far counts as durable.
    pub fn new(root: &Path, seed: u64) -> io::Result<Self> {
        let (tree, dice) = (Tree::new(root)?, Dice::new(seed));
        let state =
            State { tree, dice, fault: None, count: 0, failed_op: None, is_dropped: |_| false };
        Ok(Self(Arc::new(Mutex::new(state))))
    }

    /// The disk to hand to the code under test.
    pub fn disk(&self) -> Disk {
        Disk::on(Arc::new(self.clone()))
    }

    /// Sets a fault, counting operations from now.
    pub fn inject(&self, fault: Fault) {
        let mut state = self.state();
        (state.fault, state.count, state.failed_op) = (Some(fault), 0, None);
    }

    /// How many operations have been asked for since the start, or since a fault was last set.
    pub fn operations(&self) -> usize {
        self.state().count
    }

    /// Clears the fault. Returns the operation that it failed, if it was reached.
    pub fn heal(&self) -> Option<String> {
        let mut state = self.state();
        state.fault = None;
        state.failed_op.take()
    }

    /// Reports success for these operations without doing them. A crash test that still passes
    /// does not show that they are needed.
    pub fn drop_silently(&self, is_dropped: fn(Op<'_>) -> bool) {
        self.state().is_dropped = is_dropped;
    }

    /// Rewrites the directory as a power cut might leave it. Close its files first.
    ///
    /// Each unsynced sector, length and time of modification is any that the file has had since it
    /// was synced. Each unsynced creation, removal and rename is kept or lost on its own.
    pub fn cut_power(&self) -> io::Result<()> {
        let State { tree, dice, .. } = &mut *self.state();
        tree.cut_power(dice)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Device for Simulator {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        let state = &mut *self.state();
        let effect = state.fault.and_then(|fault| fault.effect_on(state.count));
        state.count += 1;
        let is_dropped = (state.is_dropped)(op);
        match effect {
            None if is_dropped => return Ok(()),
            None => return state.tree.apply(op),
            Some(Effect::Whole) if !is_dropped => drop(state.tree.apply(op)),
            Some(Effect::Partial) => {
                drop(fault::partly(op, &mut state.dice, |part| state.tree.apply(part)));
            }
            Some(Effect::Whole | Effect::Nothing) => {}
        }
        let (action, path) = op.describe();
        state.failed_op.get_or_insert_with(|| format!("{action} {}", path.display()));
        Err(io::Error::other("injected fault"))
    }
}
