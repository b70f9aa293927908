//! Settling a conflict by choosing the side that stands.

use std::collections::BTreeSet;

use holo_receipts::{Cause, Kind};

use super::grounds::{Binding, Grounds};
use super::revise::Correct;
use crate::Error;
use crate::error::Result;
use crate::read::{contradicted, open_among};
use crate::view::Written;
use crate::write::{Backed, PlannedChange, Transaction};

impl Backed<'_> {
    /// Keeps the version `keep`: its rivals are replaced, and what contradicts it is retracted.
    pub fn arbitrate(&self, keep: &str, reason: &str) -> Result<Written> {
        let mut transaction = self.begin()?;
        let (claim, version) = self.ledger.live_version(&transaction, keep)?;
        let changes = transaction.plan_arbitration(keep, reason)?;
        let (transaction, written) = transaction.submit_all(changes)?;
        let successor = written.into_iter().find(|event| event.roots()[0] == claim.root());
        transaction.finish(&successor.unwrap_or(version), Vec::new())
    }
}

impl Transaction<'_> {
    pub(crate) fn plan_arbitration(
        &mut self,
        keep: &str,
        reason: &str,
    ) -> Result<Vec<PlannedChange>> {
        let (claim, version) = self.ledger.live_version(self, keep)?;
        let kept = claim.side_of(&version).id;
        let rivals = claim.sides().map(|side| side.id).filter(|&side| side != kept);
        let mut also: Vec<_> = rivals.map(|id| id.to_string()).collect();
        let mut open = open_among(self.ledger.with_clearances(self, contradicted(self)?)?);
        open.retain(|contradiction| contradiction.between.contains(&version.id));
        let involved = open.into_iter().flat_map(|contradiction| contradiction.between);
        let opponents: BTreeSet<_> =
            involved.filter(|&id| id != version.id).map(|id| id.to_string()).collect();

        if also.is_empty() && opponents.is_empty() {
            return Err(Error::WrongKind { id: version.id, expected: "one side of a conflict" });
        }
        if also.is_empty() {
            // No new version is written, so whatever depends on the kept one goes on holding.
            let retract = |id: &String| self.plan_retraction(id, reason, &[], Cause::Wrong);
            return opponents.iter().map(retract).collect();
        }
        if version.is(Kind::Retraction) {
            return Ok(vec![self.plan_retraction(keep, reason, &also, Cause::Changed)?]);
        }
        also.extend(opponents);
        let correction = Correct {
            also,
            scope: version.scope().cloned(),
            grounds: Grounds { settles: true, ..Grounds::default() },
            ..Correct::new(version.text().unwrap_or_default(), reason)
        };
        Ok(vec![self.plan_correction(keep, &correction, &mut Binding::default())?])
    }
}
