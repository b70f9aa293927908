//! Brings a workspace to pass its verifier, in bounded rounds.
