//! The holo ledger on PostgreSQL.
