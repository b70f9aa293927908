//! The user's trusted keys and guards. They live in the configuration directory, so nothing that
//! arrives by sync can change them.

mod config;
mod coverage;
mod guards;

pub use config::Config;
pub(crate) use config::Fate;
pub(crate) use coverage::{REVIEWED_UNDER, action_of, guard_on, guarded_as, needs_review};
pub use guards::{Guard, Guards};
