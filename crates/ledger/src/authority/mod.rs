//! Keys, permits and seals: the only things that allow an effect.

use crate::ErrorClass;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuthorityError {}

impl AuthorityError {
    pub(crate) fn classify(&self) -> (&'static str, ErrorClass) {
        match *self {}
    }
}
