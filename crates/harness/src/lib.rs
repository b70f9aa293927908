//! Runs holo's benchmarks, soak and probes against real systems.
//!
//! `holo-lab` and `holo-probe` define what is measured, and touch no ledger, process or network.
//! This crate connects them to those. The command line only parses the flags and prints the result.

pub mod benchmark;
pub mod budget;
mod error;
pub mod probe;
pub mod score;
pub mod soak;

pub use error::Error;
