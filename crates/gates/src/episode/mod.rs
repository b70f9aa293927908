//! Decides whether an environment stayed stable over a time window, and has changed since.
//!
//! The only inputs are a contract and snapshots. Distances, coverage and conditions are computed.

mod certificate;
mod comparison;
mod contract;
mod reopening;
#[cfg(test)]
pub(crate) mod tests;

pub use certificate::certify;
pub use comparison::compare;
pub use contract::check_contract;
pub use reopening::{BoundaryError, SinceEpisode, bind, reopen};
