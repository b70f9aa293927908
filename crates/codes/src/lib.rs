//! How programs tell holo's errors apart.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

/// Whose fault an error is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorClass {
    /// The request made sense, and a check said no.
    Refused,
    /// The request was malformed, or named something that is not there.
    BadInput,
    /// The disk, git or something else outside holo failed.
    Environment,
}
