//! The records of a proposal.
