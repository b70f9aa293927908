//! Flags that several commands share, and parsers for their values.

mod correction;
mod evidence;
mod model;
mod values;

pub(crate) use correction::CorrectionArgs;
pub(crate) use evidence::{BackingArgs, CredentialArgs, GroundsArgs, ReviewArgs};
pub(crate) use model::{AssistantArgs, ModelArgs, ModelOptions, none_named};
pub(crate) use values::{duration, number_in, one_of, timeout};
