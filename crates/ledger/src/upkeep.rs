//! The state of the store itself: verifying, summing up, reindexing and repairing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use holo_chain::{EntryError, EntryId, Problem, Refs};
use holo_codes::ErrorCode;
use holo_receipts::{Body, Kind, Record, Status};
use holo_store::{Loss, Store, StrandSummary, Tag};
use serde::Serialize;

use crate::assess::load_eventful;
use crate::error::Result;
use crate::question::questions;
use crate::revise::because;
use crate::{Error, Ledger};

/// The reply to [`Ledger::verify`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// `ok` or `broken`.
    pub status: &'static str,
    /// How many entries the log holds.
    pub entries: u64,
    /// The entries that nothing links to.
    pub head: Vec<EntryId>,
    /// What is wrong.
    pub problems: Vec<ProblemView>,
    /// What is sound, yet worth knowing.
    pub warnings: Vec<String>,
}

/// One fault in the log.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ProblemView {
    /// The segment, from the store's directory; or `database`, where a line is a row.
    pub file: String,
    /// The line, counted from 1.
    pub line: u64,
    /// A stable name for the broken rule.
    pub code: ErrorCode,
    /// What is wrong there.
    pub message: String,
}

/// The reply to [`Ledger::health`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Health {
    /// The directory that holds `log/`, or the URL of the database.
    pub store: String,
    /// How many entries the log holds.
    pub entries: u64,
    /// How many bytes.
    pub bytes: u64,
    /// The entries that nothing links to.
    pub head: Vec<EntryId>,
    /// How many claims have each status.
    pub claims: BTreeMap<Status, u64>,
    /// How many corrections have been made.
    pub corrections: u64,
    /// How many questions are open.
    pub open_questions: usize,
    /// How many entries are of a kind or version that this release does not know.
    pub newer_entries: u64,
    /// How many files of torn or damaged data have been set aside.
    pub set_aside: usize,
    /// The chains that the log is made of: one for each copy that has written.
    pub strands: Vec<StrandSummary>,
}

/// The reply to [`Ledger::repair`].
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

impl Verified {
    /// Whether the log is whole.
    pub fn is_ok(&self) -> bool {
        self.problems.is_empty()
    }
}

impl Ledger {
    /// Waits no longer than `limit` for the store's lock, for a caller that must answer in time.
    /// Otherwise only a holder that has stalled is given up on.
    pub fn with_lock_limit(mut self, limit: Duration) -> Self {
        self.store = self.store.with_lock_limit(limit);
        self
    }

    /// Checks every byte and link of the log, on all cores and without the index.
    pub fn verify(&self) -> Result<Verified> {
        let found = self.store.verify()?;
        let mut warnings: Vec<_> = found.report.notices.iter().map(ToString::to_string).collect();
        if !found.anchored {
            warnings.push("head.json is missing or illegible, so a cut tail would not show".into());
        }
        Ok(Verified {
            status: if found.report.is_ok() { "ok" } else { "broken" },
            entries: found.report.entries,
            problems: found.report.problems.iter().map(ProblemView::new).collect(),
            head: found.report.head,
            warnings,
        })
    }

    /// Counts what the ledger holds, and how its claims stand here.
    pub fn health(&self) -> Result<Health> {
        let snapshot = self.store.read()?;
        let (claims, asked) = (
            self.vetted(&snapshot, load_eventful(&snapshot)?)?,
            questions(&snapshot, Tag::Kind(Kind::Question))?,
        );
        let plain = crate::packet::count_plain(&snapshot, &claims);
        let mut health = Health {
            store: self.store.location(),
            entries: snapshot.entries(),
            bytes: snapshot.bytes(),
            head: snapshot.head(),
            claims: Status::ALL
                .into_iter()
                .filter(|&it| it != Status::Superseded)
                .map(|it| (it, 0))
                .collect(),
            corrections: snapshot.count(Some(Kind::Correction)),
            open_questions: asked.iter().filter(|question| question.is_open()).count(),
            newer_entries: snapshot.count(None),
            set_aside: self.store.set_aside()?.len(),
            strands: snapshot.strands(),
        };
        drop(snapshot);
        health.claims.insert(Status::Unchecked, plain);
        for standing in self.assess(claims).iter().filter_map(|(_, sides)| sides.first()) {
            *health.claims.entry(standing.status).or_default() += 1;
        }
        Ok(health)
    }

    /// Throws away everything derived from the log, and derives it again. Returns the entry count.
    pub fn reindex(&self) -> Result<u64> {
        Ok(self.store.reindex()?)
    }

    /// Makes a damaged log verify again: sets the damage aside, refills from the store `from` and
    /// from each remote that was synced with, and records the rest as lost. Claims that this may
    /// have touched become `unknown`.
    ///
    /// If a remote that may have what is missing is out of reach, the log is left as it is.
    pub fn repair(&self, from: Option<&Store>) -> Result<Repaired> {
        self.mend(from, false)
    }

    /// The same, recording the loss also while a remote is out of reach. A later sync refills it.
    pub fn repair_accepting_loss(&self, from: Option<&Store>) -> Result<Repaired> {
        self.mend(from, true)
    }

    #[cfg(feature = "sync")]
    fn mend(&self, from: Option<&Store>, accepts_loss: bool) -> Result<Repaired> {
        use holo_chain::Notice;
        use holo_sync::{Donors, SyncError};

        let report = self.store.verify()?.report;
        let is_shared =
            |problem: &Problem| !holo_store::place_of(&problem.file).starts_with("private/");
        let lacks_shared = report.problems.iter().any(is_shared)
            || report.notices.iter().any(|notice| matches!(notice, Notice::Lost(_)));
        if !lacks_shared {
            return self.refill(from.as_slice(), None);
        }
        let mut donors = Donors::known(&self.replica(), from)?;
        let out_of_reach = donors.out_of_reach.take().filter(|_| !accepts_loss);
        let objection = out_of_reach.map(|why| SyncError::DonorOutOfReach(why.into()).into());
        self.refill(&donors.stores(), objection)
    }

    #[cfg(not(feature = "sync"))]
    fn mend(&self, from: Option<&Store>, _accepts_loss: bool) -> Result<Repaired> {
        self.refill(from.as_slice(), None)
    }

    /// Repairs the store from `donors`. What they lack is recorded as lost, unless there is an
    /// `objection`, which is then returned.
    fn refill(&self, donors: &[&Store], objection: Option<Error>) -> Result<Repaired> {
        let (by, mut is_refused) = (self.provenance(), false);
        let admit = |Loss { lost, roots, .. }| {
            if objection.is_some() {
                is_refused = true;
                return Err(holo_store::Error::Damaged(Vec::new()));
            }
            let record = Record::Loss(because("damaged, with no copy to refill from"));
            let body = Body::new(by.clone(), record, self.sources.random());
            let draft = body.draft(Refs { lost, roots, ..Refs::default() }, self.sources.now());
            Ok(draft.map_err(EntryError::from)?)
        };
        let repair = self.store.repair_from(donors, self.fresh_strand(), admit);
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

impl ProblemView {
    fn new(Problem { file, line, fault }: &Problem) -> Self {
        Self {
            file: holo_store::place_of(file),
            line: *line,
            code: fault.code(),
            message: fault.to_string(),
        }
    }
}
