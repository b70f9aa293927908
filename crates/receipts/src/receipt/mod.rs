//! Receipts: self-hashed records of what was observed, which stand outside the ledger.
