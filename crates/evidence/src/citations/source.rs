//! A citation with the commit that it was made on, and where its evidence is read from.

use holo_receipts::{Citation, EnvFact, WorkspacePath};

/// A citation, and where in history it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cited<'a> {
    /// What to examine.
    pub citation: &'a Citation,
    /// The commit that was checked out then. It lets a finding say what a whole file was, and
    /// tell a move from an old copy if the evidence was never committed. It is a full object id.
    pub commit: Option<&'a str>,
}

/// Where a citation's evidence is read from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Path(&'a WorkspacePath),
    Directory(&'a WorkspacePath),
    Environment(EnvFact, &'a str),
    Command(Check<'a>),
}

/// A command, and the globs of the files that its result depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Check<'a> {
    pub(crate) argv: &'a [String],
    pub(crate) watch: &'a [String],
}

impl<'a> Source<'a> {
    pub(crate) fn of(citation: &'a Citation) -> Self {
        match citation {
            Citation::File { path, .. } => Self::Path(path),
            Citation::Lines(passage) | Citation::Quote(passage) => Self::Path(&passage.path),
            Citation::Symbol(part) | Citation::Signature(part) | Citation::Value(part) => {
                Self::Path(&part.path)
            }
            Citation::Exists(subject) | Citation::Absent(subject) => Self::Path(subject.path()),
            Citation::Mention(mention) => Self::Path(&mention.path),
            Citation::Directory { path, .. } => Self::Directory(path),
            Citation::Env { fact, value } => Self::Environment(*fact, value),
            Citation::Check { argv, watch } => Self::Command(Check { argv, watch }),
        }
    }
}

impl<'a> From<&'a Citation> for Cited<'a> {
    fn from(citation: &'a Citation) -> Self {
        Self { citation, commit: None }
    }
}
