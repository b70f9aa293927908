//! Flags that several commands share, and parsers for their values.

mod evidence;
mod model;

pub(crate) use evidence::{BackingArgs, CredentialArgs, GroundsArgs, ReviewArgs};
pub(crate) use model::{ModelArgs, ModelOptions, none_named, timeout};
