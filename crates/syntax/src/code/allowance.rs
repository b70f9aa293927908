//! A cap on the bytes copied out of one file.
//!
//! Each definition holds the text of those within it, and its name holds the names of those around
//! it. The cap keeps that work linear however deeply they nest.

use crate::SyntaxError;

const COPIES: usize = 64;
const SPARE_COPYING: usize = 1 << 20;

pub(super) struct Allowance<'t> {
    source: &'t str,
    left: usize,
}

impl<'t> Allowance<'t> {
    pub(super) fn new(source: &'t str) -> Self {
        Self { source, left: source.len().saturating_mul(COPIES).saturating_add(SPARE_COPYING) }
    }

    /// Pays for a copy made for the definition at `offset`.
    pub(super) fn charge(&mut self, bytes: usize, offset: usize) -> Result<(), SyntaxError> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            let reason = format!("definitions overlap past the limit of {COPIES} times the file");
            SyntaxError::at(self.source, offset, reason)
        })?;
        Ok(())
    }
}
