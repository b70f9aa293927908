//! Decides whether an environment stayed stable over a time window, and has changed since.
//!
//! The only inputs are a contract and snapshots. Distances, coverage and conditions are computed.

mod certify;
mod compare;
mod contract;
mod reopen;
#[cfg(test)]
pub(crate) mod tests;

pub use certify::certify;
pub use compare::compare;
pub use contract::check_contract;
pub use reopen::{BoundaryError, SinceEpisode, bind, reopen};
