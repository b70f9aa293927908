//! Observing for a caller that may, after a crash, ask again.

use holo_chain::{EntryId, Refs};
use holo_identity::Digest;
use holo_receipts::Record;
use holo_receipts::episode::Observation;
use holo_store::Tag;

use super::stored::StoredEpisode;
use crate::Ledger;
use crate::error::Result;
use crate::read::under;

impl Ledger {
    /// Adds a snapshot to an episode, unless one was added under `key`, and returns its entry.
    /// An episode that has been completed meanwhile gets none.
    pub fn observe_once(&self, key: Digest, episode: EntryId) -> Result<Option<EntryId>> {
        let held = StoredEpisode::find(&self.store.read()?, &episode.to_string())?;
        let readings = self.look(&held)?;
        let mut transaction = self.begin()?;
        let held = StoredEpisode::of(&transaction, &held.opening)?;
        let earlier = transaction.tagged(Tag::Origin(key))?;
        let earlier = earlier.iter().find(|it| it.refs.origin == Some(key)).map(|it| it.id);
        if earlier.is_some() || held.completion().is_some() || held.is_erased() {
            return Ok(earlier);
        }
        let snapshot = self.stamp(readings, Some(held.id()), held.latest())?;
        let refs = Refs { origin: Some(key), ..under(held.id()) };
        let added = transaction.append(Record::Observation(Observation { snapshot }), refs)?;
        transaction.commit()?;
        Ok(Some(added.id))
    }
}
