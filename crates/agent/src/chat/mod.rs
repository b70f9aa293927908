//! A conversation with a model over the ledger.
