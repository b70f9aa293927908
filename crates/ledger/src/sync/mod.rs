//! Sharing the ledger with other copies.

use crate::ErrorClass;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {}

impl SyncError {
    pub(crate) fn classify(&self) -> (&'static str, ErrorClass) {
        match *self {}
    }
}
