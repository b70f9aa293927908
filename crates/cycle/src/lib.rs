//! A six-phase cycle engine with leased capabilities.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]
