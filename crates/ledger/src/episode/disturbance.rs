//! Finds the complete episodes whose condition for reopening is met now. It runs no command.

use holo_gates::episode::bind;
use holo_gates::receipt::Receipt;
use holo_receipts::episode::{Reading, Snapshot};
use holo_receipts::receipt::{Completion, Condition};
use holo_receipts::{Citation, Kind};
use holo_store::{Snapshot as StoreSnapshot, Tag};
use jiff::Timestamp;

use super::dismiss::is_dismissed;
use super::snapshot::fact;
use super::stored::{StoredEpisode, successor_of};
use super::view::EpisodeView;
use crate::Ledger;
use crate::error::Result;

impl Ledger {
    /// The episodes that are [`disturbed`](EpisodeView::disturbed), latest first.
    pub fn disturbed_episodes(&self) -> Result<Vec<EpisodeView>> {
        self.disturbed_in(&self.store.read()?)
    }

    /// The index alone rules out an episode that is open, reopened or of another work tree.
    pub(crate) fn disturbed_in(&self, store: &StoreSnapshot) -> Result<Vec<EpisodeView>> {
        if store.count(Some(Kind::Completion)) == 0 {
            return Ok(Vec::new());
        }
        let (guard_check, mut episodes) = (self.guard_check(store)?, Vec::new());
        for id in store.tagged_ids(Tag::EpisodesIn(self.environment()))? {
            if successor_of(store, id)?.is_none()
                && store.has(Tag::Follows(Kind::Completion, id))?
                && !is_dismissed(store, guard_check.as_ref(), id)?
                && let Some(opening) = store.event(id)?
            {
                episodes.extend(self.episode_of(store, &opening)?);
            }
        }
        episodes.retain(|episode| !episode.disturbed.is_empty());
        Ok(episodes)
    }

    /// The changes since `certificate`, if they can be read here and meet its condition.
    pub(super) fn disturbance(
        &self,
        stored: &StoredEpisode,
        certificate: &Receipt<Completion>,
    ) -> Option<Vec<String>> {
        let (last, readings) = (certificate.snapshots.last()?, self.read_triggers(stored).ok()?);
        // It is never kept, so it need only come last. A clock that went back then hides nothing.
        let now = Snapshot { episode: None, readings, time: Timestamp::MAX, ..last.clone() };
        let since = bind(certificate, last, &now).ok()?;
        let citations = &stored.record().ok()?.citations;
        let describe = |signal: &String| {
            let [was, now] = [last, &now].map(|snapshot| &snapshot.readings[signal]);
            format!("{signal} {}", change(&citations[signal], was, now))
        };
        let changes = since.comparison().changed.iter().map(describe);
        (since.condition() == Condition::Satisfied).then(|| changes.collect())
    }
}

fn change(citation: &Citation, was: &Reading, now: &Reading) -> String {
    let shows_a_digest = matches!(citation, Citation::File { .. } | Citation::Directory { .. });
    match (was, now) {
        _ if *now == fact("absent") => "is gone".to_owned(),
        _ if *was == fact("absent") => "now exists".to_owned(),
        // Two long values may be cut short before they differ.
        (Reading::Value { shown: was, .. }, Reading::Value { shown: now, .. })
            if was != now && !shows_a_digest =>
        {
            format!("was {was}, is now {now}")
        }
        _ => "has changed".to_owned(),
    }
}
