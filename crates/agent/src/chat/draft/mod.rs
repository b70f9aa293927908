//! A draft: changes proposed on the page or in a chat, tied to the ledger state that their author saw.
//!
//! A draft permits nothing. Applying one makes ordinary writes, with all of the ledger's checks.

mod applied;
mod change;
mod error;
mod plan;
mod target;
#[cfg(test)]
mod tests;

use std::slice;

pub use applied::{Applied, Refusal};
pub use change::Change;
pub use error::DraftError;
use holo_ledger::{EntryId, Error, Ledger};
use plan::{Write, plan};
use serde::{Deserialize, Serialize};
pub use target::Target;

/// Changes that have not been written yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Draft(File);

/// The ledger may have grown since, but it must hold the entries in `head`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "format", deny_unknown_fields)]
enum File {
    #[serde(rename = "holo-draft/1")]
    One { change: Change, head: Vec<EntryId> },
    #[serde(rename = "holo-draft/2")]
    Two { changes: Vec<Change>, head: Vec<EntryId> },
}

impl Draft {
    /// A model drafts only what the first format holds, so older releases can read its conversation.
    pub(super) fn new(change: Change, head: Vec<EntryId>) -> Self {
        Self(File::One { change, head })
    }

    /// Reads a draft file.
    pub fn parse(json: &str) -> Result<Self, DraftError> {
        let file = holo_identity::parse(json.as_bytes());
        match file.map_err(|error| DraftError::Malformed(error.to_string()))? {
            File::One { change, .. } if !change.is_in_first_format() => {
                Err(DraftError::Malformed("this change needs holo-draft/2".into()))
            }
            File::Two { changes, .. } if changes.is_empty() => {
                Err(DraftError::Malformed("it has no changes".into()))
            }
            file => Ok(Self(file)),
        }
    }

    /// What it would write.
    pub fn changes(&self) -> &[Change] {
        match &self.0 {
            File::One { change, .. } => slice::from_ref(change),
            File::Two { changes, .. } => changes,
        }
    }

    /// Writes the changes, provided that this is the ledger and those are the claims that its author
    /// saw. One change that is refused is an error; among several, the others are still written.
    pub fn apply(&self, ledger: &Ledger) -> Result<Applied, DraftError> {
        let writes = self.writes(ledger)?.into_iter();
        let mut outcomes: Vec<_> = writes.map(|write| write?.apply(ledger)).collect();
        if outcomes.len() == 1 { outcomes.remove(0) } else { Ok(Applied::several(outcomes)) }
    }

    /// Tries each change to a claim by itself, and writes nothing. It fails with the first refusal,
    /// or returns the warnings.
    pub fn rehearse(&self, ledger: &Ledger) -> Result<Vec<String>, DraftError> {
        let mut warnings = Vec::new();
        for write in self.writes(ledger)? {
            warnings.extend(write?.rehearse(ledger)?);
        }
        Ok(warnings)
    }

    fn writes(&self, ledger: &Ledger) -> Result<Vec<Result<Write, DraftError>>, DraftError> {
        let (File::One { head, .. } | File::Two { head, .. }) = &self.0;
        for &id in head {
            ledger.show(&id.to_string()).map_err(|error| match error {
                Error::UnknownId(_) => DraftError::UnknownHead(id),
                other => other.into(),
            })?;
        }
        Ok(plan(self.changes().to_vec(), ledger))
    }
}
