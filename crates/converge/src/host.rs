//! What the caller provides to a run: the model, a way to interrupt it, and a listener for
//! progress.

use holo_model::Model;

use crate::{Attempt, Confinement, Failure};

/// The caller's side of a run.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// The model that proposes edits. It is needed only if the verifier fails.
    pub model: Option<&'a dyn Model>,
    /// Polled while the model or the verifier runs.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
    /// Called with each step as it happens.
    pub on_event: &'a dyn Fn(Event),
}

/// A step of a run.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// The copy is staged, and this verifier is about to run on it.
    Staged(&'a str, &'a Confinement),
    /// It fails before any attempt.
    Failing(&'a Failure),
    /// An attempt has been judged.
    Attempted(&'a Attempt),
    /// The verifier is about to run on the user's own files.
    Confirming,
}
