//! The commands that measure: they grant nothing, and change no store of the user's.

mod benchmark;
mod budget;
mod experiment;
mod probe;
mod soak;

pub(crate) use benchmark::Benchmark;
pub(crate) use budget::Budget;
pub(crate) use experiment::Experiment;
pub(crate) use probe::Probe;
pub(crate) use soak::Soak;
