//! Errors as the user sees them: a code, a message, a hint and an exit status.

mod error;
mod hints;

pub(crate) use error::Failure;
