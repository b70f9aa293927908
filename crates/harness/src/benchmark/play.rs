//! Playing a scenario against one memory system.

use std::ffi::OsString;
use std::time::Duration;

use holo_lab::scenario::{Event, FRESH_HANDOFF, Observed, STALE_HANDOFF, Scenario};

use super::adapter::Adapter;
use super::holo::Holo;
use super::last_write_wins::LastWriteWins;
use super::notes::Notes;
use super::system::{MemorySystem, Scratch, write};
use crate::Error;

/// A memory system that the benchmark can run.
#[derive(Debug, Clone, Copy)]
pub enum System<'a> {
    /// holo itself.
    Holo,
    /// A key-value store, in which a write replaces the one before.
    LastWriteWins,
    /// An append-only file of notes.
    Notes,
    /// A program with its arguments, which must not be empty, and its time limit for one request.
    Command(&'a [OsString], Duration),
}

impl System<'_> {
    /// Tells the system each step of `scenario`, restarts it, and asks what it recalls.
    pub fn play(self, scenario: &Scenario) -> Result<Observed, Error> {
        let scratch = Scratch::new()?;
        let mut system = self.start(&scratch)?;
        for event in scenario.events() {
            match event {
                Event::Tell(step) => system.tell(step)?,
                Event::Write { path, content } => write(&scratch.workspace().join(path), content)?,
            }
        }
        // Only what was stored may be recalled.
        drop(system);
        let mut system = self.start(&scratch)?;
        Ok(Observed {
            recall: system.recall()?,
            stale: system.resume(STALE_HANDOFF)?,
            fresh: system.resume(FRESH_HANDOFF)?,
        })
    }

    fn start(self, scratch: &Scratch) -> Result<Box<dyn MemorySystem>, Error> {
        Ok(match self {
            Self::Holo => Box::new(Holo::open(scratch)?),
            Self::LastWriteWins => Box::new(LastWriteWins::open(scratch)?),
            Self::Notes => Box::new(Notes::open(scratch)?),
            Self::Command(words, timeout) => Box::new(Adapter::open(words, timeout, scratch)?),
        })
    }
}
