//! Episodes: whether an environment was settled over a window.

use crate::ErrorClass;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EpisodeError {}

impl EpisodeError {
    pub(crate) fn classify(&self) -> (&'static str, ErrorClass) {
        match *self {}
    }
}
