//! Finds out whether a text is already remembered, or was corrected or retracted before.

use holo_claims::{Claim, Event, State, normalize};
use holo_receipts::Scope;
use holo_store::{Snapshot, Tag};

use super::lookup::fold_claims;
use crate::error::Result;

/// What the ledger already makes of some text.
pub(crate) enum Precedent {
    None,
    /// This live version says it.
    Live(Event),
    /// This correction or retraction put an end to it.
    Disowned(Event),
}

/// Looks for `text` in `scope`, ignoring spacing and the case of ordinary words.
pub(crate) fn precedent_for(
    snapshot: &Snapshot,
    text: &str,
    scope: Option<&Scope>,
) -> Result<Precedent> {
    let mut same = snapshot.tagged(Tag::Text(scope, text))?;
    same.retain(|version| {
        version.is_version() && version.text().map(normalize) == Some(normalize(text))
    });
    if same.is_empty() {
        return Ok(Precedent::None);
    }
    let claims = fold_claims(snapshot.histories(same.iter().map(|version| version.roots()[0]))?);
    let standing = |claim: &&Claim| !matches!(claim.state(), State::Erased(_));
    let mut precedent = Precedent::None;
    // Where a private note was later shared, the shared claim is the one to find.
    same.sort_by_key(|version| !version.private);
    for version in same.into_iter().rev() {
        let owner = claims.iter().filter(standing).find(|claim| claim.root() == version.roots()[0]);
        match owner.map(|claim| claim.successor(version.id)) {
            Some(None) => return Ok(Precedent::Live(version)),
            Some(Some(successor)) => precedent = Precedent::Disowned(successor.clone()),
            None => {}
        }
    }
    Ok(precedent)
}
