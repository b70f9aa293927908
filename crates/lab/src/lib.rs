//! Scorers, predicates and experiments that produce evidence, and never authority.

pub mod soak;
