//! Changes that wait for a permit, and the evidence for them.

use crate::ErrorClass;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProposalError {}

impl ProposalError {
    pub(crate) fn classify(&self) -> (&'static str, ErrorClass) {
        match *self {}
    }
}
