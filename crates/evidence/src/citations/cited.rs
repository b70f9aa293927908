//! A citation together with the commit that it was made on.

use holo_receipts::Citation;

/// A citation, and where in history it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cited<'a> {
    /// What to examine.
    pub citation: &'a Citation,
    /// The commit that was checked out then. It lets a finding say what a whole file was, and
    /// tell a move from an old copy if the evidence was never committed. It is a full object id.
    pub commit: Option<&'a str>,
}

impl<'a> From<&'a Citation> for Cited<'a> {
    fn from(citation: &'a Citation) -> Self {
        Self { citation, commit: None }
    }
}
