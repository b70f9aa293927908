//! A version's status, and the reasons for it.

use std::fmt;

use holo_chain::EntryId;
use holo_claims::Doubt;
use holo_receipts::{Finding, Kind, Status};
use jiff::Timestamp;

/// The status of one version of a claim in one workspace, with the reasons.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The version.
    pub version: EntryId,
    /// Its status.
    pub status: Status,
    /// The reasons for the status. It may be empty.
    pub reasons: Vec<Reason>,
    /// The entry whose evidence decided: the version itself, or a confirmation of it.
    pub binding: EntryId,
    /// What was found for each citation of that entry. Empty if none was looked at.
    pub findings: Vec<Finding>,
    /// Whether that evidence fails here, even if `status` reports something more serious.
    pub outdated: bool,
    /// For a pending correction: the earlier version that still applies here.
    pub offered: Option<Box<Standing>>,
}

/// One reason for a status.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The text was destroyed, for this reason.
    Erased(String),
    /// It was withdrawn, for this reason.
    Retracted(String),
    /// This later version replaced it, for this reason.
    Replaced(EntryId, String),
    /// This entry, of this kind, lacks the approval that a guard demands.
    Unapproved(EntryId, Kind),
    /// This other version of the claim is live too.
    Rival(EntryId),
    /// It is recorded as contradicting this version of another claim, for this reason.
    Contradicts(EntryId, String),
    /// The change behind it has not reached this checkout, where this version applies.
    NotHereYet(EntryId),
    /// It was corrected by this version, for a change that has not reached this checkout.
    StillApplies(EntryId),
    /// It rests on work, done on this branch, that has not reached this checkout.
    Awaited(Option<String>),
    /// Whether the work of this branch has reached this checkout cannot be told.
    Untraced(Option<String>),
    /// It was retracted by this entry, for a change that has not reached this checkout.
    RetractedElsewhere(EntryId),
    /// The evidence of this citation has moved, changed or gone, or could not be checked.
    Citation(String, Finding),
    /// It expired at this time.
    Expired(Timestamp),
    /// A version that it depends on does not hold.
    Dependency {
        /// The version it depends on.
        on: EntryId,
        /// The version where the failure starts: `on`, or one that it depends on in turn.
        root: EntryId,
        /// Why `root` does not hold.
        cause: Box<Reason>,
    },
    /// It is not in this ledger, or is part of a dependency cycle.
    Unresolved,
    /// The ledger's account of it may be incomplete.
    Doubt(Doubt),
}

impl Standing {
    pub(crate) fn unexamined(version: EntryId, status: Status, reasons: Vec<Reason>) -> Self {
        Self {
            version,
            status,
            reasons,
            binding: version,
            findings: Vec::new(),
            outdated: false,
            offered: None,
        }
    }

    /// Puts `reason` before the other reasons.
    pub(crate) fn because(mut self, reason: Reason) -> Self {
        self.reasons.insert(0, reason);
        self
    }

    /// Marks it as a pending correction, with the `earlier` version applying instead.
    pub(crate) fn offering(self, earlier: Self) -> Self {
        let reason = Reason::NotHereYet(earlier.version);
        let offered = Some(earlier.because(Reason::StillApplies(self.version)).into());
        Self { status: Status::Pending, offered, ..self }.because(reason)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Erased(why) => write!(f, "erased: {why}"),
            Self::Retracted(why) => write!(f, "retracted: {why}"),
            Self::Replaced(by, why) => write!(f, "replaced by {by:.8}: {why}"),
            Self::Unapproved(id, kind) => {
                write!(f, "{kind} {id:.8} arrived without the permit that a guard demands")
            }
            Self::Rival(other) => write!(f, "version {other:.8} is live too"),
            Self::Contradicts(other, why) => write!(f, "contradicts {other:.8}: {why}"),
            Self::NotHereYet(offered) => {
                write!(f, "this change has not reached this checkout, where {offered:.8} applies")
            }
            Self::StillApplies(correction) => {
                write!(f, "applies in this checkout; its correction {correction:.8} is pending")
            }
            Self::Awaited(branch) => {
                let on = on_branch(branch.as_deref());
                write!(f, "it rests on work{on} that has not reached this checkout")
            }
            Self::Untraced(branch) => write!(
                f,
                "it rests on work{}, and this clone lacks the history to tell whether that was merged",
                on_branch(branch.as_deref())
            ),
            Self::RetractedElsewhere(retraction) => {
                write!(f, "applies in this checkout; its retraction {retraction:.8} is pending")
            }
            Self::Citation(cite, finding) => match finding {
                Finding::Same => write!(f, "{cite} is as cited"),
                Finding::Moved { to } => write!(f, "{cite} moved to {to}"),
                Finding::Changed { was, now } => write!(f, "{cite} was {was}, is now {now}"),
                Finding::Gone { was, why } if cite.starts_with(was) => write!(f, "{was}: {why}"),
                Finding::Gone { was, why } => write!(f, "{cite} was {was}, but {why}"),
                Finding::Unavailable { why } | Finding::Unreadable { why } => {
                    write!(f, "{cite} could not be checked: {why}")
                }
            },
            Self::Expired(at) => write!(f, "expired at {at:.0}"),
            Self::Dependency { on, root, cause } if on == root => {
                write!(f, "depends on {on:.8}: {cause}")
            }
            Self::Dependency { on, root, cause } => {
                write!(f, "depends through {on:.8} on {root:.8}: {cause}")
            }
            Self::Unresolved => f.write_str("it is missing from this ledger, or part of a cycle"),
            Self::Doubt(Doubt::Newer(id)) => {
                write!(f, "entry {id:.8} was written by a newer holo; upgrade to read it")
            }
            Self::Doubt(Doubt::Lost) => f.write_str("an entry that bore on it was lost to damage"),
        }
    }
}

fn on_branch(branch: Option<&str>) -> String {
    branch.map(|branch| format!(" on the branch {branch}")).unwrap_or_default()
}
