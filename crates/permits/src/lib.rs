//! Checks a signed permit against an exact action; it cannot sign.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]
