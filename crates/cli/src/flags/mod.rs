//! Flags that several commands share, and parsers for their values.

mod answer;
mod correction;
mod evidence;
mod model;
mod values;

pub(crate) use answer::AnswerCommand;
pub(crate) use correction::CorrectionArgs;
pub(crate) use evidence::{ApprovalArgs, CredentialArgs, EvidenceArgs, ReviewArgs};
pub(crate) use model::{AssistantArgs, ModelArgs, ModelOptions, no_model_named};
pub(crate) use values::{duration, number_in, one_of, timeout};
