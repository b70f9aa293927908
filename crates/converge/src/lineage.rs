//! Reads a run's attempts back from the ledger.
//!
//! Each attempt is a question with its answer, under the scope `converge/RUN`. An answered question
//! is in no packet, so attempts can be many without costing the next agent anything. The ledger is
//! shared, so it gets only an attempt's outline; the rest is in the run's directory.

use holo_agent::host::Home;
use holo_ledger::{EntryId, Ledger, QuestionView, Scope};

use crate::Attempt;
use crate::error::{Error, Result};
use crate::files::RunDir;

/// The attempts of `run` that this ledger holds, in order. Only the store in which they were made
/// has their `detail`, `diff` and `edits`.
pub fn lineage(ledger: &Ledger, run: &str) -> Result<Vec<Attempt>> {
    let attempts = recorded(ledger, run)?;
    if attempts.is_empty() { Err(Error::UnknownRun(run.into())) } else { Ok(attempts) }
}

/// The attempts that the ledger has with their source or output, as 0.1.0 recorded them.
pub fn exposed_attempts(ledger: &Ledger) -> Result<Vec<EntryId>, holo_ledger::Error> {
    let is_exposed = |question: &QuestionView| {
        Attempt::answering(question).is_some_and(|attempt| attempt != attempt.outline())
    };
    Ok(ledger.questions()?.into_iter().filter(is_exposed).map(|question| question.id).collect())
}

pub(crate) fn recorded(ledger: &Ledger, run: &str) -> Result<Vec<Attempt>> {
    let (scope, mut questions) = (scope(run), ledger.questions()?);
    questions.retain(|question| scope.is_some() && question.scope == scope);
    let run_dirs: Vec<_> = Home::all(ledger.dir())?.iter().map(RunDir::of).collect();
    let in_full = |outline: Attempt| {
        run_dirs.iter().find_map(|run_dir| run_dir.attempt(run, outline.round)).unwrap_or(outline)
    };
    let mut attempts: Vec<_> =
        questions.iter().filter_map(Attempt::answering).map(in_full).collect();
    attempts.sort_by_key(|attempt| attempt.round);
    attempts.dedup();
    Ok(attempts)
}

pub(crate) fn scope(run: &str) -> Option<Scope> {
    format!("converge/{run}").parse().ok()
}
