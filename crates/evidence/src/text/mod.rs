//! Helpers that compare and search plain text. They read no file and know no citation.

pub(crate) mod diff;
pub(crate) mod flat;
pub(crate) mod similarity;
