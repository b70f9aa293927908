//! Commands that take measurements. None of them changes the user's store.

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
