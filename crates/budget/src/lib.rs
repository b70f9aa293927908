//! Decides how much effort an item gets, and whether to interrupt a person.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]
