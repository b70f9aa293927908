//! Whether a commit's changes have reached this checkout.

/// Whether a commit's changes have reached this checkout.
#[derive(Debug)]
pub enum Ancestry {}

/// The end of a line of work.
#[derive(Debug)]
pub struct Tip;
