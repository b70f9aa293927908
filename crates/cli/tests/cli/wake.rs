//! Wake.
