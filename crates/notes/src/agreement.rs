//! Whether a text and its evidence agree.

/// How a text and its evidence differ.
#[derive(Debug)]
pub struct Disagreement;

/// How a text and its evidence differ, if they do.
pub fn disagreement() {}
