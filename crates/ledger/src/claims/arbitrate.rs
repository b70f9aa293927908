//! Settling a conflict by choosing the side that stands.

use std::collections::BTreeSet;

use holo_receipts::{Cause, Kind};

use super::revise::Correct;
use crate::Error;
use crate::error::Result;
use crate::view::Written;
use crate::write::Backed;

impl Backed<'_> {
    /// Keeps the version `keep`: its rivals are replaced, and what contradicts it is retracted.
    pub fn arbitrate(&self, keep: &str, reason: &str) -> Result<Written> {
        let ledger = self.ledger;
        let (claim, version) = ledger.live_version(&ledger.store.read()?, keep)?;
        let kept = claim.side_of(&version).id;
        let rivals = claim.sides().map(|side| side.id).filter(|&side| side != kept);
        let mut also: Vec<_> = rivals.map(|id| id.to_string()).collect();
        let mut open = ledger.contradictions()?;
        open.retain(|contradiction| contradiction.between.contains(&version.id));
        let involved = open.into_iter().flat_map(|contradiction| contradiction.between);
        let opponents: BTreeSet<_> =
            involved.filter(|&id| id != version.id).map(|id| id.to_string()).collect();

        if also.is_empty() {
            if opponents.is_empty() {
                return Err(Error::WrongKind {
                    id: version.id,
                    expected: "one side of a conflict",
                });
            }
            // No new version is written, so whatever depends on the kept one goes on holding.
            let transaction = self.begin()?;
            ledger.live_version(&transaction, keep)?;
            let retract = |id: &String| transaction.plan_retraction(id, reason, &[], Cause::Wrong);
            let changes = opponents.iter().map(retract).collect::<Result<_>>()?;
            return transaction.submit_all(changes)?.0.finish(&version, Vec::new());
        }
        if version.is(Kind::Retraction) {
            return self.retract(keep, reason, &also);
        }
        also.extend(opponents);
        let correction = Correct::new(version.text().unwrap_or_default(), reason);
        self.correct(keep, &Correct { also, scope: version.scope().cloned(), ..correction })
    }
}
