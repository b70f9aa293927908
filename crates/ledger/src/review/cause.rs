//! Why the claims of a group are in the queue, and saying so in a line.

use std::fmt;

use holo_chain::EntryId;
use holo_notes::{Change, ChangeKind, Commit};
use serde::Serialize;

/// What the claims of a group have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GroupCause {
    /// One value, name or place changed.
    Change(Change),
    /// One commit made several changes.
    Commit(Commit),
    /// A claim that they depend on was corrected or withdrawn.
    Dependency {
        /// The version that they depend on.
        id: EntryId,
        /// What that said, unless it is erased.
        was: Option<String>,
        /// What stands in its place, if anything does.
        now: Option<String>,
    },
    /// Their time is up.
    Expired,
    /// They cannot all be true.
    Conflict,
    /// They arrived without the permit that a guard demands.
    Unapproved,
    /// Their evidence cannot be checked here.
    Unknown,
    /// Nothing checks them, and nobody has confirmed them for long.
    Unconfirmed,
}

/// A change as a clause, which quotes only a value or a name.
pub(super) fn summary(Change { kind, place, was, now, .. }: &Change) -> String {
    match (kind, now) {
        (ChangeKind::Value, Some(now)) => format!("{place} was {was}, is now {now}"),
        (ChangeKind::Renamed, Some(now)) => format!("{place} was renamed to {now}"),
        (ChangeKind::Removed, _) => format!("{place} is gone"),
        _ => format!("{place} changed"),
    }
}

impl fmt::Display for GroupCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Change(change) => f.write_str(&summary(change)),
            Self::Commit(Commit { id, subject, .. }) => write!(f, "commit {id:.8}: {subject}"),
            Self::Dependency { id, now: Some(_), .. } => write!(f, "claim {id:.8} was corrected"),
            Self::Dependency { id, now: None, .. } => write!(f, "claim {id:.8} no longer stands"),
            Self::Expired => f.write_str("expired"),
            Self::Conflict => f.write_str("in conflict"),
            Self::Unapproved => f.write_str("arrived without a permit"),
            Self::Unknown => f.write_str("could not be checked"),
            Self::Unconfirmed => f.write_str("unchecked, and not confirmed for long"),
        }
    }
}
