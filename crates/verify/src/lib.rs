//! The embeddable verifier: ledgers, seals, receipts and permits, from bytes.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]
