//! The errors that stop a probe, with whatever it had measured by then.

use crate::{OutputError, Report};

/// Why a probe did not finish. `E` is the model's own error.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error<E> {
    /// No inputs were given.
    #[error("there are no inputs")]
    NoInputs,
    /// The number of repeats is zero.
    #[error("there must be at least one repeat")]
    NoRepeats,
    /// The threshold is not from 0 to 1.
    #[error("the threshold must be from 0 to 1, not {0}")]
    Threshold(f64),
    /// Two transforms have this name, which must be unique.
    #[error("two transforms are named {0:?}")]
    RepeatedTransform(String),
    /// The model gave something that cannot be compared.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The model failed.
    #[error("{0}")]
    Model(E),
}

/// A probe that did not finish.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Failed<E> {
    /// The cause.
    pub error: Error<E>,
    /// What had been measured, with [`Report::stopped`] set. `None` if the model was never called.
    pub partial: Option<Box<Report>>,
}
