//! The benchmarks: what a memory system recalls after corrections, and what a model makes of a packet.

mod adapter;
mod handoff;
mod holo;
mod last_write_wins;
mod notes;
mod play;
mod system;

pub use handoff::handoff_trials;
pub use play::System;
