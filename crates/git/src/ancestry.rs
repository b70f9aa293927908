//! Whether a commit's changes have reached this checkout.

/// Whether a commit's changes have reached this checkout.
#[derive(Debug)]
pub enum Arrival {}
