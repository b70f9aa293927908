//! A cap on the bytes copied out of one file.
//!
//! Each definition holds the text of those within it, and its name holds the names of those around
//! it. The cap keeps that work linear however deeply they nest.

use crate::SyntaxError;

const MAX_COPIES: usize = 64;
const EXTRA_BYTES: usize = 1 << 20;

pub(super) struct CopyLimit<'t> {
    source: &'t str,
    left: usize,
}

impl<'t> CopyLimit<'t> {
    pub(super) fn new(source: &'t str) -> Self {
        Self { source, left: source.len().saturating_mul(MAX_COPIES).saturating_add(EXTRA_BYTES) }
    }

    /// Counts `bytes` copied for the definition at `offset`, and fails past the limit.
    pub(super) fn charge(&mut self, bytes: usize, offset: usize) -> Result<(), SyntaxError> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            let reason =
                format!("definitions overlap past the limit of {MAX_COPIES} times the file");
            SyntaxError::at(self.source, offset, reason)
        })?;
        Ok(())
    }
}
