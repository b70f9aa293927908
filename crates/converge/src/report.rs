//! The report that a run ends with.

use std::path::PathBuf;

use holo_ledger::{ClaimView, QuestionView};
use holo_receipts::WorkspacePath;
use serde::Serialize;

use crate::{Attempt, Confinement, Failure};

/// How a run ended. Only with `Converged` have the user's files changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The verifier failed at first, and now its tests run and pass.
    Converged,
    /// The verifier passed before any work, so it says nothing about the request.
    Unchecked,
    /// Too many attempts in a row got nowhere.
    Stalled,
    /// All the rounds were used.
    Exhausted,
    /// The model's plan was not a valid one.
    PlanningFailed,
    /// The copy passes, but a file that it changes was edited meanwhile.
    Conflict,
    /// The copy passes, but the user's own files did not.
    FailedInPlace,
    /// It was asked to stop.
    Interrupted,
}

/// The reply to [`converge`](super::converge).
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub status: Status,
    /// Whether the edits made the verifier pass: in place, or for a dry run on the copy.
    pub converged: bool,
    /// Every attempt, those before a resumption included. None, if it passed already.
    pub cycles: Vec<Attempt>,
    /// The run's name in the ledger.
    pub run: String,
    /// The command that decided.
    pub verifier: String,
    /// Whether its writes were limited.
    pub confinement: Confinement,
    /// Whether the user's files were changed.
    pub applied: bool,
    /// The files that the kept attempts change.
    pub files: Vec<WorkspacePath>,
    /// Their change, as a unified diff.
    pub diff: String,
    /// The directory that holds each edit's receipt, as `ID.json`.
    pub receipts: PathBuf,
    /// What still fails.
    pub failure: Option<Failure>,
    /// What was remembered.
    pub claim: Option<ClaimView>,
    /// What a person was asked.
    pub question: Option<QuestionView>,
    /// What else the user should know.
    pub notes: Vec<String>,
}
