//! Scorers, predicates and experiments that produce evidence, and never authority.

pub mod continuity;
mod draw;
pub mod experiment;
pub mod handoff;
pub mod reach;
pub mod scenario;
pub mod soak;
