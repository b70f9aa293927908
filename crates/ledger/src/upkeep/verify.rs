//! Verifying the log, and summing up what it holds.

use std::collections::BTreeMap;

use holo_chain::{EntryId, Problem};
use holo_codes::ErrorCode;
use holo_receipts::{Kind, Status};
use holo_store::{StrandSummary, Tag};
use serde::Serialize;

use crate::error::Result;
use crate::read::questions_tagged;
use crate::{Ledger, packet};

/// The reply to [`Ledger::verify`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Whether there is any problem.
    pub status: LogStatus,
    /// How many entries the log holds.
    pub entries: u64,
    /// The entries that nothing links to.
    pub head: Vec<EntryId>,
    /// What is wrong.
    pub problems: Vec<ProblemView>,
    /// What is sound, yet worth knowing.
    pub warnings: Vec<String>,
}

/// Whether a log verifies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LogStatus {
    /// Every byte and link is sound.
    Ok,
    /// Something is not.
    Broken,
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

impl Verified {
    /// Whether the log is whole.
    pub fn is_ok(&self) -> bool {
        self.problems.is_empty()
    }
}

impl Ledger {
    /// Checks every byte and link of the log, on all cores and without the index.
    pub fn verify(&self) -> Result<Verified> {
        let found = self.store.verify()?;
        let mut warnings: Vec<_> = found.report.notices.iter().map(ToString::to_string).collect();
        if !found.anchored {
            warnings.push("head.json is missing or illegible, so a cut tail would not show".into());
        }
        Ok(Verified {
            status: if found.report.is_ok() { LogStatus::Ok } else { LogStatus::Broken },
            entries: found.report.entries,
            problems: found.report.problems.iter().map(ProblemView::new).collect(),
            head: found.report.head,
            warnings,
        })
    }

    /// Counts what the ledger holds, and how its claims stand here.
    pub fn health(&self) -> Result<Health> {
        let snapshot = self.store.read()?;
        let claims = self.load_eventful(&snapshot)?;
        let asked = questions_tagged(&snapshot, Tag::Kind(Kind::Question))?;
        let plain = packet::count_plain(&snapshot, &claims);
        let mut health = Health {
            store: self.store.location(),
            entries: snapshot.entries(),
            bytes: snapshot.bytes(),
            head: snapshot.head(),
            claims: Status::ALL
                .into_iter()
                .filter(|&status| status != Status::Superseded)
                .map(|status| (status, 0))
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
}

impl ProblemView {
    pub(crate) fn new(Problem { file, line, fault }: &Problem) -> Self {
        Self {
            file: holo_store::place_of(file),
            line: *line,
            code: fault.code(),
            message: fault.to_string(),
        }
    }
}
