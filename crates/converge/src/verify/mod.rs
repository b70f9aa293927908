//! The verifier: the commands that decide whether the work is done, and how they are run.

pub(crate) mod confinement;
mod detection;
mod failure;
mod verifier;

pub use confinement::Confinement;
pub(crate) use detection::{detect, npm_test};
pub use failure::Failure;
pub(crate) use failure::WITHHELD;
pub(crate) use verifier::{Environment, Verifier};
