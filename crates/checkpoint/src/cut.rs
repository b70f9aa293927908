//! Stops a real commit at a chosen point, to test recovery from a crash.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use holo_disk::{Device, Disk, Op};

use crate::commit::is_temporary_pointer;
use crate::error::{Error, Result};
use crate::layout::{CURRENT, MANIFEST};
use crate::{Checkpoint, Checkpoints};

/// A point at which a commit can be stopped, as if the process had crashed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cut {
    /// The new directory has the data files, and no manifest.
    PartialGeneration,
    /// The new directory is complete, and `current` untouched.
    FullGenerationBeforeSwap,
    /// A temporary file names the new directory, and has not yet replaced `current`.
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

    /// A disk that runs the next commit up to this point and then calls `reached`, where a test can
    /// kill the process. If `reached` returns, the commit and every later operation fail.
    pub fn disk(self, reached: impl Fn() + Send + Sync + 'static) -> Disk {
        let has_stopped = AtomicBool::new(false);
        Disk::on(Arc::new(StoppingDevice { cut: self, reached, has_stopped }))
    }

    fn is_at(self, op: Op<'_>) -> bool {
        let name = op.path().file_name().unwrap_or_default().to_string_lossy();
        match self {
            Self::PartialGeneration => name.starts_with(&format!(".{MANIFEST}.")),
            Self::FullGenerationBeforeSwap => is_temporary_pointer(&name),
            Self::TornPointer | Self::AfterSwap => name == CURRENT,
        }
    }
}

impl Checkpoints {
    /// Commits `checkpoint` as far as `cut`, leaving on disk exactly what a crash there would. For
    /// [`Cut::AfterSwap`] that is a complete commit.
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

struct StoppingDevice<F> {
    cut: Cut,
    reached: F,
    has_stopped: AtomicBool,
}

impl<F: Fn() + Send + Sync> Device for StoppingDevice<F> {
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
