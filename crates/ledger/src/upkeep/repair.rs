//! Rebuilding the index, and repairing a damaged log from other copies.

use std::path::PathBuf;

use holo_chain::{EntryError, EntryId, Refs};
use holo_receipts::{Body, Record};
use holo_store::{Loss, Store};
use serde::Serialize;

use super::handle::Upkeep;
use super::verify::ProblemView;
use crate::Error;
use crate::error::Result;
use crate::write::explanation;

/// The reply to [`Upkeep::repair`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Repaired {
    /// What was wrong.
    pub problems: Vec<ProblemView>,
    /// Where the damaged segments are kept.
    pub set_aside: Vec<String>,
    /// How many entries came from other copies.
    pub refilled: usize,
    /// The entries, or bodies, now recorded as lost.
    pub lost: Vec<EntryId>,
    /// What else was cleared up.
    pub warnings: Vec<String>,
}

impl Upkeep<'_> {
    /// Throws away everything derived from the log, and derives it again. Returns the entry count.
    pub fn reindex(&self) -> Result<u64> {
        Ok(self.ledger.store.reindex()?)
    }

    /// Makes a damaged log verify again: sets the damage aside, refills from the store `from` and
    /// from each remote that was synced with, and records the rest as lost. Claims that this may
    /// have touched become `unknown`.
    ///
    /// If a remote that may have what is missing is out of reach, the log is left as it is.
    pub fn repair(&self, from: Option<&Store>) -> Result<Repaired> {
        self.repair_from_remotes(from, false)
    }

    /// The same, recording the loss also while a remote is out of reach. A later sync refills it.
    pub fn repair_accepting_loss(&self, from: Option<&Store>) -> Result<Repaired> {
        self.repair_from_remotes(from, true)
    }

    #[cfg(feature = "sync")]
    fn repair_from_remotes(&self, from: Option<&Store>, accepts_loss: bool) -> Result<Repaired> {
        use holo_chain::{Notice, Problem};
        use holo_sync::{Donors, SyncError};

        let report = self.ledger.store.verify()?.report;
        let is_shared =
            |problem: &Problem| !holo_store::place_of(&problem.file).starts_with("private/");
        let lacks_shared = report.problems.iter().any(is_shared)
            || report.notices.iter().any(|notice| matches!(notice, Notice::Lost(_)));
        if !lacks_shared {
            return self.refill(from.as_slice(), None);
        }
        let mut donors = Donors::known(&self.ledger.replica(), from)?;
        let out_of_reach = donors.out_of_reach.take().filter(|_| !accepts_loss);
        let objection = out_of_reach.map(|why| SyncError::DonorOutOfReach(why.into()).into());
        self.refill(&donors.stores(), objection)
    }

    #[cfg(not(feature = "sync"))]
    fn repair_from_remotes(&self, from: Option<&Store>, _accepts_loss: bool) -> Result<Repaired> {
        self.refill(from.as_slice(), None)
    }

    /// Repairs the store from `donors`. What they lack is recorded as lost, unless there is an
    /// `objection`, which is then returned.
    fn refill(&self, donors: &[&Store], objection: Option<Error>) -> Result<Repaired> {
        let (by, mut is_refused) = (self.ledger.provenance(), false);
        let admit = |Loss { lost, roots, .. }| {
            if objection.is_some() {
                is_refused = true;
                return Err(holo_store::Error::Damaged(Vec::new()));
            }
            let record = Record::Loss(explanation("damaged, with no copy to refill from"));
            let body = Body::new(by.clone(), record, self.ledger.sources.random());
            let draft =
                body.draft(Refs { lost, roots, ..Refs::default() }, self.ledger.sources.now());
            Ok(draft.map_err(EntryError::from)?)
        };
        let repair = self.ledger.store.repair_from(donors, self.ledger.fresh_strand(), admit);
        if let Some(objection) = objection.filter(|_| is_refused) {
            return Err(objection);
        }
        let repair = repair?;
        let show = |path: &PathBuf| path.display().to_string();
        Ok(Repaired {
            problems: repair.problems.iter().map(ProblemView::new).collect(),
            set_aside: repair.set_aside.iter().map(show).collect(),
            refilled: repair.refilled,
            warnings: repair.mended.iter().map(ToString::to_string).collect(),
            lost: repair.lost,
        })
    }
}
