//! The records of a change that waits for a decision, and of the evidence for it.
//!
//! Each lies under the root whose text it holds, so erasing that root erases it too. None of them
//! is a version, and no status is computed from one.

use std::collections::BTreeMap;
use std::fmt;

use holo_chain::{EntryId, Refs};
use holo_identity::{Digest, Hex};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Claim, Confirmation, Correction, Explanation, Handoff, Record, Retraction, Scope};

/// A change, exactly as it would be written. `refs.about` has the entries it was drawn up against.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// The contradicting versions of other claims that are retracted with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<EntryId>,
    /// What would be written.
    pub change: Change,
    /// The versions that it would depend on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<EntryId>,
    /// The other claims that must hold both before and after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<EntryId>,
    /// The imported item that it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Digest>,
    /// The versions it replaces or confirms, the handoff it reopens, or the entries it accepts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<EntryId>,
    /// Whether it can be applied only as a verified correction, guard or no guard.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub verified: bool,
}

/// What a proposal would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// Approve entries that arrived without the permit a guard demands.
    Accept,
    /// Bind a version to new evidence.
    Confirm(Confirmation),
    /// Replace a version.
    Correct(Correction),
    /// Destroy the text under a root. The proposal holds none of that text.
    Erase(Explanation),
    /// Record a new claim.
    Remember(Claim),
    /// Write the successor of a handoff.
    Reopen(Handoff),
    /// Withdraw a version.
    Retract(Retraction),
}

/// What one copy of the ledger found of the proposal in `refs.about`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Verification {
    /// The conditions with the change made.
    pub after: Run,
    /// The conditions as things stand.
    pub before: Run,
}

/// One pass over a set of conditions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// The digest of the claims that it was made against.
    pub claims: Digest,
    /// Random bits that tell it from every other run.
    pub nonce: Hex<16>,
    /// What was found of each condition.
    pub outcomes: BTreeMap<EntryId, Outcome>,
    /// When it was made.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
}

/// What was found of one condition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It was checked, and is met.
    Met,
    /// It was checked, and is not met.
    Unmet,
    /// It could not be checked, which is neither.
    Unavailable,
}

/// What became of the first entry in `refs.about`, on the verifications that follow it there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Decision {
    /// It was carried out.
    Applied {
        /// The entry that it wrote, if it wrote one.
        #[serde(skip_serializing_if = "Option::is_none")]
        written: Option<EntryId>,
    },
    /// It was turned down.
    Rejected {
        /// Why.
        reason: String,
    },
    /// Its rejection was taken back.
    Restored,
}

/// Who is said to have looked at an entry. It is attribution, and grants nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// Where the approval is said to be recorded, such as a ticket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_reference: Option<String>,
    /// Who is said to have given it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
}

/// The kinds of [`Change`], as replies name them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is the variant of that name")]
pub enum ChangeKind {
    Accept,
    Confirm,
    Correct,
    Erase,
    Remember,
    Reopen,
    Retract,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Proposal {
    /// A proposal of `change` to `targets`, with nothing else to it.
    pub fn new(change: Change, targets: Vec<EntryId>) -> Self {
        let (also, depends, keep) = Default::default();
        Self { also, change, depends, keep, origin: None, targets, verified: false }
    }

    /// The entry that applying it writes under `root`. Accepting writes none.
    pub fn entry(&self, root: Option<EntryId>) -> Option<(Record, Refs)> {
        let record = self.change.record()?;
        let (depends, roots) = (self.depends.clone(), root.into_iter().collect());
        let mut refs = Refs { depends, origin: self.origin, roots, ..Refs::default() };
        match self.change {
            Change::Correct(_) | Change::Retract(_) => refs.replaces.clone_from(&self.targets),
            Change::Confirm(_) => refs.about.clone_from(&self.targets),
            // A successor is a root of its own.
            Change::Reopen(_) => refs = Refs { about: self.targets.clone(), ..Refs::default() },
            Change::Accept | Change::Erase(_) | Change::Remember(_) => {}
        }
        Some((record, refs))
    }
}

impl Change {
    /// Which kind of change it is.
    pub fn kind(&self) -> ChangeKind {
        match self {
            Self::Accept => ChangeKind::Accept,
            Self::Confirm(_) => ChangeKind::Confirm,
            Self::Correct(_) => ChangeKind::Correct,
            Self::Erase(_) => ChangeKind::Erase,
            Self::Remember(_) => ChangeKind::Remember,
            Self::Reopen(_) => ChangeKind::Reopen,
            Self::Retract(_) => ChangeKind::Retract,
        }
    }

    pub(crate) fn scope(&self) -> Option<&Scope> {
        match self {
            Self::Remember(Claim { scope, .. }) | Self::Correct(Correction { scope, .. }) => {
                scope.as_ref()
            }
            Self::Accept
            | Self::Confirm(_)
            | Self::Erase(_)
            | Self::Reopen(_)
            | Self::Retract(_) => None,
        }
    }

    /// The record that it would write.
    pub fn record(&self) -> Option<Record> {
        Some(match self.clone() {
            Self::Accept => return None,
            Self::Confirm(record) => Record::Confirmation(record),
            Self::Correct(record) => Record::Correction(record),
            Self::Erase(record) => Record::Erasure(record),
            Self::Remember(record) => Record::Claim(record),
            Self::Reopen(record) => Record::Handoff(record),
            Self::Retract(record) => Record::Retraction(record),
        })
    }

    /// What it would assert or aim at.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Correct(Correction { text, .. })
            | Self::Remember(Claim { text, .. })
            | Self::Reopen(Handoff { objective: text, .. }) => Some(text),
            Self::Accept | Self::Confirm(_) | Self::Erase(_) | Self::Retract(_) => None,
        }
    }

    /// Why it would be made.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Correct(Correction { reason, .. })
            | Self::Erase(Explanation { reason, .. })
            | Self::Retract(Retraction { reason, .. }) => Some(reason),
            Self::Accept | Self::Confirm(_) | Self::Remember(_) | Self::Reopen(_) => None,
        }
    }
}
