//! A seal: a signature over a ledger's head. Each entry's id covers all the entries before it, so
//! a seal vouches for the whole history.

use std::collections::BTreeSet;

use holo_chain::{Entry, EntryId, LOSS};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Envelope, PublicKey, Refusal, TrustedKeys, dsse};

/// The payload of a seal, signed in RFC 8785 form. It allows nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// The head of the ledger, in ascending order.
    pub head: Vec<EntryId>,
    /// When the signer says it was sealed.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
}

impl Seal {
    /// The payload type of a seal's envelope.
    pub const TYPE: &str = "application/vnd.holo.seal.v1+json";

    /// The seal in `envelope` and the trusted key that signed it.
    pub fn open(envelope: &Envelope, trusted: &TrustedKeys) -> Result<(Self, PublicKey), Refusal> {
        let opened = dsse::open(envelope, Self::TYPE, trusted)?;
        Ok((dsse::parse_canonical(&opened.payload)?, opened.signer))
    }

    /// The sealed entries that a log lacks, given that it verifies and admits `lost` to be gone.
    ///
    /// Anyone can write a loss entry, so only one that was itself sealed excuses a gap.
    /// `find` is asked for the head alone, unless something is lost.
    pub fn missing<E>(
        &self,
        lost: &BTreeSet<EntryId>,
        mut find: impl FnMut(EntryId) -> Result<Option<Entry>, E>,
    ) -> Result<Vec<EntryId>, E> {
        let (mut gone, mut excused) = (BTreeSet::new(), BTreeSet::new());
        let (mut pending, mut visited) = (self.head.clone(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if !visited.insert(id) {
                continue;
            }
            let entry = find(id)?;
            if entry.as_ref().is_none_or(|entry| entry.body().is_none() && lost.contains(&id)) {
                gone.insert(id);
            }
            if let Some(header) = entry.as_ref().map(Entry::header).filter(|_| !lost.is_empty()) {
                pending.extend(header.links());
                excused.extend(header.refs.lost.iter().copied().filter(|_| header.kind == LOSS));
            }
        }
        Ok(gone.difference(&excused).copied().collect())
    }
}
