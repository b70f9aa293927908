//! Errors as the user sees them: a code, a message, a hint and an exit status.

mod agent;
mod error;
mod hints;
mod libraries;
mod model;

pub(crate) use error::Failure;
pub(crate) use hints::READ_ONLY_HINT;
