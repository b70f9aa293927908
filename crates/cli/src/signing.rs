//! Asking a person for a signature.
