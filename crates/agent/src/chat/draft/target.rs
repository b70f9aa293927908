//! What the author of a draft saw of a claim, so that the draft applies to nothing else.

use holo_identity::Digest;
use holo_ledger::{EntryId, EntryKind, Error, Kind, Ledger, Lineage, Shown};
use serde::{Deserialize, Serialize};

use super::error::DraftError;

/// A version of a claim, and the state that the claim was in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    state: Digest,
    /// The version. In a conflict it may be any side.
    pub version: EntryId,
}

impl Target {
    /// The latest version of `lineage`, as it is now.
    pub fn of(lineage: &Lineage) -> Self {
        // state = SHA-256(tag, the ids of the entries that bear on what the claim says or rests on)
        let asides = [
            EntryKind::Known(Kind::Pin),
            EntryKind::Unpin,
            EntryKind::Known(Kind::Verdict),
            EntryKind::Known(Kind::Proposal),
            EntryKind::Known(Kind::Verification),
            EntryKind::Known(Kind::Decision),
        ];
        let bearing = lineage.history.iter().filter(|entry| !asides.contains(&entry.kind));
        let ids: String = bearing.map(|entry| entry.id.to_string()).collect();
        Self { version: lineage.claim.id, state: Digest::tagged("holo/draft", ids.as_bytes()) }
    }

    /// Its claim, provided that the claim is in the same state.
    pub(super) fn unchanged_in(&self, ledger: &Ledger) -> Result<Box<Lineage>, DraftError> {
        match ledger.show(&self.id())? {
            Shown::Claim(lineage) if Self::of(&lineage).state == self.state => Ok(lineage),
            Shown::Claim(lineage) => Err(DraftError::TargetChanged(lineage.claim.into())),
            _ => Err(Error::WrongKind { id: self.version, expected: "a claim" }.into()),
        }
    }

    /// The other live versions. The page showed every side, so a draft settles them all.
    pub(super) fn rivals_in(&self, lineage: &Lineage) -> Vec<String> {
        let sides = [&lineage.claim].into_iter().chain(&lineage.rivals);
        sides.filter(|side| side.id != self.version).map(|side| side.id.to_string()).collect()
    }

    pub(super) fn id(&self) -> String {
        self.version.to_string()
    }
}
