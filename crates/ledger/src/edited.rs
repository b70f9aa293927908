//! Finds the note that a new one is an edit of. Notes have no ids, so this goes by likeness.
//!
//! A wrong guess is cheap: it can only supersede a note that is gone from its document anyway.

use std::collections::HashSet;

use holo_claims::{Claim, Event, normalize};
use holo_identity::Digest;
use holo_receipts::Scope;
use holo_store::Snapshot;

use crate::assess;
use crate::error::Result;

/// How many versions are weighed.
const CANDIDATES: usize = 16;
/// An edit leaves at least this percentage of the two texts' words in common.
const LEAST_LIKENESS: usize = 60;

/// The claim most like `text` among those imported from `document` into `scope` whose notes are no
/// longer `present` there.
pub(crate) fn predecessor(
    snapshot: &Snapshot,
    document: &str,
    present: &HashSet<Digest>,
    scope: Option<&Scope>,
    text: &str,
) -> Result<Option<Claim>> {
    let has_left = |version: &Event| {
        let place = version.record().and_then(|record| record.origin()?.id.as_deref());
        place.and_then(|place| place.rsplit_once(':')).is_some_and(|(name, _)| name == document)
            && version.scope() == scope
            && version.refs.origin.is_some_and(|origin| !present.contains(&origin))
    };
    let found = snapshot.match_any(text, scope, CANDIDATES)?.versions;
    let mut alike: Vec<_> = (found.iter().map(|found| &found.event))
        .filter(|version| has_left(version))
        .map(|version| (likeness(text, version.text().unwrap_or_default()), version))
        .filter(|&(likeness, _)| likeness >= LEAST_LIKENESS)
        .collect();
    alike.sort_by_key(|&(likeness, version)| (likeness, version.order()));
    while let Some((_, version)) = alike.pop() {
        let claim = assess::claim(snapshot, version)?;
        // If an import replaced it, the note has not left: it was edited before.
        if claim.successor(version.id).is_none_or(|next| next.refs.origin.is_none()) {
            return Ok(Some(claim));
        }
    }
    Ok(None)
}

/// The percentage of their words that two texts share.
fn likeness(left: &str, right: &str) -> usize {
    let texts = [left, right].map(normalize);
    let [left, right] = texts.each_ref().map(|text| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<HashSet<_>>()
    });
    200 * left.intersection(&right).count() / (left.len() + right.len()).max(1)
}
