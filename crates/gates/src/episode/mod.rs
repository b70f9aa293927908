//! Whether an environment was settled over a window, and whether it has been disturbed since.
//!
//! The inputs are a contract and snapshots. Every distance, coverage and condition is derived.

mod certify;
mod compare;
mod contract;
mod reopen;
#[cfg(test)]
pub(crate) mod tests;

pub use certify::certify;
pub use compare::compare;
pub use contract::check_contract;
pub use reopen::{Bound, Mismatch, bind, reopen};
