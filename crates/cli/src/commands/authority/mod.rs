//! Commands for keys, permits, guards and whatever else is signed.

mod adapter;
mod attest;
mod guard;
mod key;
mod permit;
mod proposal;
mod run;
mod seal;
mod trust;

pub(crate) use adapter::Adapter;
pub(crate) use attest::Attest;
pub(crate) use guard::Guard;
pub(crate) use key::Key;
pub(crate) use permit::Permit;
pub(crate) use proposal::{Proposal, approve};
pub(crate) use run::Run;
pub(crate) use seal::Seal;
pub(crate) use trust::Trust;
