//! The report that verifying a log produces: its head, its problems and notices.

use std::collections::BTreeSet;
use std::fmt;

use holo_codes::ErrorCode;
use serde::{Deserialize, Serialize};

use crate::{EntryError, EntryId, Strand};

/// A record, kept outside the log, that an entry was in it. Only this reveals a truncated log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    /// The segment it was in.
    pub file: String,
    /// The entry.
    pub id: EntryId,
    /// Its line there, counted from 1.
    pub line: u64,
}

/// The outcome of verifying a whole log.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How many lines are entries.
    pub entries: u64,
    /// The shared entries that no shared entry links to, in ascending order.
    pub head: Vec<EntryId>,
    /// What is wrong, by file and line.
    pub problems: Vec<Problem>,
    /// Things that break no rule but are worth reporting.
    pub notices: Vec<Notice>,
    /// The entries and bodies that are missing with nothing to explain it.
    pub missing: BTreeSet<EntryId>,
    /// The entries and bodies that loss entries record as lost.
    pub lost: BTreeSet<EntryId>,
}

/// A fault, and where it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// The segment's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub fault: Fault,
}

/// A way in which a log can be broken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The line is not an entry.
    #[error(transparent)]
    Invalid(#[from] EntryError),
    /// The entry appears in the log twice.
    #[error("entry {0:.8} is repeated")]
    Repeated(EntryId),
    /// The entry does not follow the one on the line above.
    #[error("entry {found} of its strand does not follow entry {after} on the line above")]
    BrokenLink {
        /// The `seq` of the line above.
        after: u64,
        /// The `seq` of this line.
        found: u64,
    },
    /// The entry links to one that is not in the log.
    #[error("links to entry {0:.8}, which is missing")]
    MissingLink(EntryId),
    /// An anchored entry is not in the log.
    #[error("entry {0:.8} was acknowledged here and is gone")]
    Cut(EntryId),
    /// The body is gone, and no erasure or loss entry says why.
    #[error("the body of entry {0:.8} was removed without an erasure")]
    MissingBody(EntryId),
}

/// Something that breaks no rule, but should be reported to the user.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A segment ends in a partial line. It was never acknowledged, and readers skip it.
    Torn {
        /// The segment.
        file: String,
        /// The unfinished line.
        line: u64,
    },
    /// A strand continues in two ways, as after restoring a snapshot. Both sides are kept.
    Fork {
        /// The strand.
        strand: Strand,
        /// The first `seq` that two entries share.
        seq: u64,
    },
    /// Loss entries record this many entries, or their bodies, as lost.
    Lost(usize),
    /// This many erased claims still have their text in the log.
    Unerased(usize),
}

impl Report {
    /// Whether the log has no problems.
    pub fn is_ok(&self) -> bool {
        self.problems.is_empty()
    }
}

impl Fault {
    /// A stable name for the broken rule.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Invalid(error) => error.code(),
            Self::Repeated(_) => ErrorCode::Repeated,
            Self::BrokenLink { .. } => ErrorCode::BrokenLink,
            Self::MissingLink(_) => ErrorCode::MissingLink,
            Self::Cut(_) => ErrorCode::Cut,
            Self::MissingBody(_) => ErrorCode::MissingBody,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.fault)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Torn { file, line } => {
                write!(f, "{file}:{line}: an unfinished line; the next write moves it aside")
            }
            Self::Fork { strand, seq } => {
                write!(f, "strand {strand} forks at entry {seq}; both sides are kept")
            }
            Self::Lost(count) => write!(f, "entries recorded as lost: {count}"),
            Self::Unerased(count) => {
                write!(f, "erasures not yet carried out, being interrupted or held: {count}")
            }
        }
    }
}
