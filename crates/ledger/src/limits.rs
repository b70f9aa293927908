//! The limits on what a ledger takes.

/// The most text that a claim, a reason, a question or a part of a handoff may have.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// The most erasures that destroy others' text unasked. A person erases a few claims; a mistake, all.
pub const MAX_UNASKED_ERASURES: usize = 20;

/// The most citations, and the most dependencies, that a claim may have.
pub const MAX_CITATIONS: usize = 64;
