//! Errors as the user sees them: a code, a message, a hint and an exit status.

mod agent;
mod authority;
mod error;
mod hints;
mod libraries;
mod model;

pub(crate) use agent::failure;
pub(crate) use authority::{advised, key_failure};
pub(crate) use error::Failure;
