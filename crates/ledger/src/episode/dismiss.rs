//! Dismissing a complete episode, so that it is no longer watched.

use holo_chain::{EntryId, Refs};
use holo_claims::Clearance;
use holo_receipts::{Closing, Kind, Record};
use holo_store::{Snapshot, Tag};

use super::stored::StoredEpisode;
use super::view::EpisodeView;
use crate::Ledger;
use crate::error::{EpisodeError, Result};
use crate::read::{GuardCheck, under};

impl Ledger {
    /// Stops watching a complete episode, which is then never [`disturbed`](EpisodeView::disturbed).
    /// Its certificate stands, and it can still be compared and reopened.
    pub fn dismiss_episode(&self, id: &str) -> Result<EpisodeView> {
        let mut transaction = self.begin()?;
        let stored = StoredEpisode::find(&transaction, id)?;
        let id = stored.id();
        stored.record()?;
        stored.completion().ok_or(EpisodeError::NotComplete(id))?;
        let earlier = transaction.tagged_ids(Tag::Follows(Kind::Closing, id))?.pop();
        if earlier.is_none() {
            let refs = Refs { about: vec![id], ..under(id) };
            transaction.append(Record::Closing(Closing {}), refs)?;
        }
        let view = self.view_episode(&transaction, &stored)?;
        if let Some(closing) = earlier.filter(|_| !view.dismissed) {
            transaction.warn_of_approval(closing);
        }
        Ok(EpisodeView { warnings: transaction.commit()?, ..view })
    }
}

/// Whether `episode` has a closing that the guards do not hold back.
pub(super) fn is_dismissed(
    store: &Snapshot,
    guard_check: Option<&GuardCheck<'_>>,
    episode: EntryId,
) -> Result<bool> {
    let closings = Tag::Follows(Kind::Closing, episode);
    let Some(guard_check) = guard_check else { return Ok(!store.tagged_ids(closings)?.is_empty()) };
    for closing in store.tagged(closings)? {
        if guard_check.final_clearance(&closing)? != Clearance::Unreviewed {
            return Ok(true);
        }
    }
    Ok(false)
}
