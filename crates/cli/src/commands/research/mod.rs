//! The commands that measure: they grant nothing, and change no store of the user's.

mod benchmark;
mod budget;
mod experiment;
mod probe;
mod soak;

pub(super) use benchmark::Benchmark;
pub(super) use budget::Budget;
pub(super) use experiment::Experiment;
pub(super) use probe::Probe;
pub(super) use soak::Soak;
