//! Whether the work that a claim was made on has arrived.

/// The work that a claim was made on.
#[derive(Debug)]
pub struct Work;

/// Who made a claim.
#[derive(Debug)]
pub struct Writer;
