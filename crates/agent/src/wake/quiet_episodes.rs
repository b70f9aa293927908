//! When a wake may leave an open episode alone, so that quiet evidence does not fill the ledger.

use holo_ledger::episode::{Contract, EpisodeHistory};
use jiff::{SignedDuration, Timestamp};

/// A change to quiet evidence goes unrecorded for no longer than this.
const LONGEST_REST: SignedDuration = SignedDuration::from_hours(24);

/// Whether the episode needs no snapshot at `now`.
///
/// Once its latest snapshots agree, and are as many and span as long as its terms ask, it rests
/// for as long as they span. Terms that limit the gap between snapshots allow no rest.
pub(super) fn is_resting(history: &EpisodeHistory, now: Timestamp) -> bool {
    let Some(terms @ Contract { max_gap: None, .. }) = &history.episode.contract else {
        return false;
    };
    let mut earlier = history.observations.iter().rev().map(|observation| &observation.snapshot);
    let Some(last) = earlier.next() else { return false };
    let agreeing = earlier.take_while(|snapshot| snapshot.readings == last.readings);
    let Some((stable, first)) = (1_u64..).zip(agreeing).last() else { return false };
    let quiet = last.time.duration_since(first.time);
    let has_enough = stable + 1 >= terms.min_snapshots
        && stable >= terms.min_stable
        && quiet.unsigned_abs().as_secs() >= terms.min_window;
    has_enough && now.duration_since(last.time) < quiet.min(LONGEST_REST)
}
