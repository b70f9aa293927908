//! The error for a file that cannot be parsed.

/// A file that does not parse, or that would take unreasonable work to read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason} at line {line}")]
pub struct SyntaxError {
    line: u32,
    reason: String,
}

impl SyntaxError {
    /// Where reading stopped, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    pub(crate) fn new(line: usize, reason: impl Into<String>) -> Self {
        Self { line: u32::try_from(line).unwrap_or(u32::MAX), reason: reason.into() }
    }

    /// An error at a byte offset of `source`.
    pub(crate) fn at(source: &str, offset: usize, reason: impl Into<String>) -> Self {
        Self::new(source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1, reason)
    }
}
