//! The path of every write: screen it, check the guards, append it.
//!
//! A command opens a [`Transaction`] and hands it a [`PlannedChange`]. `guard` decides whether that
//! is written now (`change`), filed as a proposal (`propose`) or applied on a permit (`apply`).
//! Each ends in [`Transaction::append`], which screens every record and refuses a guarded one.

mod apply;
mod arriving_erasures;
mod backing;
mod change;
mod guard;
mod propose;
mod redeem;
mod screen;
mod transaction;

pub(crate) use arriving_erasures::Settled;
pub use backing::{Backed, Backing};
pub(crate) use change::{PlannedChange, explanation};
pub use redeem::Redeemed;
pub(crate) use redeem::naming;
pub(crate) use transaction::Transaction;
