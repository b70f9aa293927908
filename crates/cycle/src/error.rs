//! Errors of the engine itself. A cycle that fails is reported as an outcome instead.

use std::sync::Arc;

/// Why a [`Store`](crate::Store) could not commit.
pub type StoreError = Arc<dyn std::error::Error + Send + Sync>;

/// A failure of the engine or its state.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A commit failed, and may or may not have been saved. The engine refuses all further work.
    #[error("the engine's state could not be saved: {0}")]
    Store(StoreError),
    /// A stored value is not of the type asked for.
    #[error("the engine's state at {key:?} cannot be read: {reason}")]
    Unreadable {
        /// Where it is.
        key: String,
        /// What is wrong with it.
        reason: String,
    },
    /// There is no continuity record to take an identity from.
    #[error("the engine's state has no continuity record")]
    NoRoot,
    /// There is more than one continuity record.
    #[error("the engine's state has more than one continuity record")]
    AmbiguousRoot,
    /// A fresh boot would overwrite something.
    #[error("a fresh boot needs an empty store")]
    NotEmpty,
    /// Resuming needs a stop marker.
    #[error("the engine did not stop cleanly, and must recover")]
    NotStopped,
}
