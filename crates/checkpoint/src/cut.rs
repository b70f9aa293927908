//! Stopping a real commit at the points that matter, for crash drills.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use holo_disk::{Device, Disk, Op};

use crate::checkpoints::CURRENT;
use crate::commit::is_next_pointer;
use crate::error::{Error, Result};
use crate::manifest::MANIFEST;
use crate::{Checkpoint, Checkpoints};

/// A point at which a commit may die.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cut {
    /// The new directory has the data files, and no manifest.
    PartialGeneration,
    /// The new directory is complete, and `current` untouched.
    FullGenerationBeforeSwap,
    /// A temporary names the new directory, and has not replaced `current`.
    TornPointer,
    /// `current` has been replaced. Only here does the new checkpoint load.
    AfterSwap,
}

impl Cut {
    /// In the order that a commit passes them.
    pub const ALL: [Self; 4] = [
        Self::PartialGeneration,
        Self::FullGenerationBeforeSwap,
        Self::TornPointer,
        Self::AfterSwap,
    ];

    /// A name for reports and command lines.
    pub fn name(self) -> &'static str {
        match self {
            Self::PartialGeneration => "partial_gen",
            Self::FullGenerationBeforeSwap => "full_gen_before_swap",
            Self::TornPointer => "torn_pointer",
            Self::AfterSwap => "after_swap",
        }
    }

    /// Whether a checkpoint that got this far is the one that loads.
    pub fn commits(self) -> bool {
        self == Self::AfterSwap
    }

    /// A disk on which the next commit runs as far as this point, and calls `reached`: the place to
    /// be killed. If that returns, the commit fails, as does every later operation.
    pub fn disk(self, reached: impl Fn() + Send + Sync + 'static) -> Disk {
        Disk::on(Arc::new(Stopping { cut: self, reached, has_stopped: AtomicBool::new(false) }))
    }

    fn is_at(self, op: Op<'_>) -> bool {
        let name = op.path().file_name().unwrap_or_default().to_string_lossy();
        match self {
            Self::PartialGeneration => name.starts_with(&format!(".{MANIFEST}.")),
            Self::FullGenerationBeforeSwap => is_next_pointer(&name),
            Self::TornPointer | Self::AfterSwap => name == CURRENT,
        }
    }
}

impl Checkpoints {
    /// Leaves on disk exactly what a commit of `checkpoint` leaves when it dies at `cut`.
    /// For [`Cut::AfterSwap`], the control, that is a clean commit.
    pub fn plant(&self, cut: Cut, checkpoint: &Checkpoint) -> Result<()> {
        let disk = if cut.commits() { self.disk.clone() } else { cut.disk(|| ()) };
        match Self::on(disk, &self.dir).commit(checkpoint) {
            Err(Error::Io(error)) if error.source.kind() == io::ErrorKind::Interrupted => Ok(()),
            other => other.map(drop),
        }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

struct Stopping<F> {
    cut: Cut,
    reached: F,
    has_stopped: AtomicBool,
}

impl<F: Fn() + Send + Sync> Device for Stopping<F> {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        if !self.has_stopped.load(Ordering::Relaxed) {
            if !self.cut.is_at(op) {
                return op.perform();
            }
            if self.cut.commits() {
                op.perform()?;
            }
            self.has_stopped.store(true, Ordering::Relaxed);
            (self.reached)();
        }
        Err(io::Error::new(io::ErrorKind::Interrupted, format!("stopped at {}", self.cut)))
    }
}
