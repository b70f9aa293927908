//! The steps of a run: see how the copy fails, take rounds, then apply and verify in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use holo_agent::host::Engine;
use holo_ledger::QuestionView;

use super::budget::NextStep;
use super::checkpoint::run_cycle;
use super::round::Round;
use super::state::{ActiveRun, question};
use crate::error::{Error, Result};
use crate::files::backup::Author;
use crate::files::{apply, backup, diff, edited_since, listing};
use crate::model::prompt;
use crate::{AttemptOutcome, Event, Plan, Report, Status};

const PLANNING_ROOM: usize = 16 << 10;

impl ActiveRun<'_> {
    /// Takes rounds on the copy, and applies the result once it passes.
    pub(super) fn converge(&mut self, engine: &mut Engine) -> Result<Status> {
        self.record_attempts()?;
        self.checkpoint().save(engine)?;
        // Without confinement, code that runs on the copy can write through its links.
        let root = self.ledger.workspace().root();
        if !self.verifier.confinement.confined {
            backup::take(&self.run_dir, root, &self.stage.linked_originals())?;
        }
        let ended = self.take_rounds(engine);
        self.notes.extend(backup::restore(&self.run_dir, root, |_| Author::Unknown)?);
        match ended? {
            Status::Converged if !self.task.dry_run => self.apply_changes(),
            status => Ok(status),
        }
    }

    /// Works on the copy until it passes, or a limit is reached.
    fn take_rounds(&mut self, engine: &mut Engine) -> Result<Status> {
        self.take_baseline()?;
        if self.failure.is_none() {
            return Ok(Status::Unchecked);
        }
        self.restore_edits()?;
        if let Some(failure) = &self.failure {
            (self.host.on_event)(Event::Failing(failure));
            self.progress.seen.push(failure.signature());
            self.host.model.ok_or(Error::NoModel)?;
        }
        if let Some(failure) = self.failure.clone().filter(|_| self.task.decompose) {
            let (reply, _) = self.ask_model(&failure, PLANNING_ROOM, prompt::for_plan)?;
            match Plan::from_reply(&reply) {
                Ok(plan) => self.plan = plan,
                Err(error) => {
                    self.notes.push(error.to_string());
                    return Ok(Status::PlanningFailed);
                }
            }
        }
        let mut rounds_left = self.task.rounds;
        while let Some(failure) = self.failure.clone() {
            let next_step = NextStep::Stop { ask: false };
            let mut round = Round { active: &mut *self, failure, rounds_left, next_step };
            run_cycle(engine, &mut round)?;
            if let Round { next_step: NextStep::Stop { ask }, failure, .. } = round {
                if ask && !self.task.dry_run {
                    self.progress.question = Some(self.ask_person(&failure)?.id);
                }
                let is_stalled = self.stalls >= self.task.patience;
                return Ok(if is_stalled { Status::Stalled } else { Status::Exhausted });
            }
            rounds_left -= 1;
        }
        Ok(Status::Converged)
    }

    /// Runs every check on the copy before any edit, to learn which tests there are and what fails.
    fn take_baseline(&mut self) -> Result<()> {
        (self.host.on_event)(Event::Staged(&self.verifier.command(), &self.verifier.confinement));
        for run in self.verifier.runs(&self.stage.environment(), self.host.is_interrupted) {
            let run = run?;
            self.failure = self.failure.take().or(run.failure);
            self.baseline.push(run.tally);
        }
        self.generated = self.stage.undo_side_effects()?;
        self.outputs = self.stage.altered_originals();
        Ok(())
    }

    /// Gives the copy the edits of the checkpoint, if they still stand, and finds how it fails then.
    fn restore_edits(&mut self) -> Result<()> {
        let Some(digest) = self.progress.changes else { return Ok(()) };
        let changes = self.run_dir.changes(digest)?;
        let edited = edited_since(&changes, self.ledger.workspace().dir());
        let protected = changes.keys().find(|path| self.rules.protects(path));
        let why = if let Some(path) = edited.first().or(protected) {
            format!("{path} has changed or is protected now")
        } else {
            let none = self.stage.set_changes(changes)?;
            // With no failure seen, this one is taken up instead of being counted as a repeat.
            let seen = std::mem::take(&mut self.progress.seen);
            let verified = self.verify_copy();
            self.progress.seen = seen;
            let (AttemptOutcome::Refused, why) = verified? else { return Ok(()) };
            self.stage.set_changes(none)?;
            why
        };
        self.notes.push(format!("{why}, so the earlier edits were dropped"));
        (self.progress.changes, self.progress.parent) = (None, None);
        self.progress.seen.clear();
        Ok(())
    }

    /// Applies the changes to the user's files, and undoes them unless the verifier passes there.
    fn apply_changes(&mut self) -> Result<Status> {
        let status = self.verify_in_place();
        if matches!(status, Ok(Status::Converged)) {
            apply::keep(&self.run_dir)?;
        } else {
            self.notes.extend(apply::undo(&self.run_dir, self.ledger.workspace().dir())?);
        }
        status
    }

    fn verify_in_place(&mut self) -> Result<Status> {
        let (root, dir) = (self.ledger.workspace().root(), self.ledger.workspace().dir());
        let edited = apply::begin(&self.run_dir, dir, self.stage.changes())?;
        if !edited.is_empty() {
            self.notes.extend(edited.iter().map(|path| format!("{path} was edited meanwhile")));
            return Ok(Status::Conflict);
        }
        (self.host.on_event)(Event::Confirming);
        backup::take(&self.run_dir, root, &self.stage.originals())?;
        let result = self.verifier.run(&self.stage.origin_environment(), self.host.is_interrupted);
        let altered = self.stage.altered_originals();
        let restored = backup::restore(&self.run_dir, root, |file| self.author(file, &altered));
        self.notes.extend(restored?);
        self.failure = result?.map_or_else(Some, |passed| self.audit_in_place(&passed));
        Ok(if self.failure.is_none() { Status::Converged } else { Status::FailedInPlace })
    }

    /// Who changed `file` in place, judging by which files were `altered` on the copy, and when.
    fn author(&self, file: &Path, altered: &BTreeSet<PathBuf>) -> Author {
        let path = file.strip_prefix(self.ledger.workspace().dir()).ok();
        let is_expected =
            |path| self.rules.is_lock(&path) || self.stage.changes().contains_key(&path);
        if self.outputs.contains(file)
            || path.and_then(listing::workspace_path).is_some_and(is_expected)
        {
            Author::Tools
        } else if altered.contains(file) {
            Author::Model
        } else {
            Author::Unknown
        }
    }

    /// Remembers a success, saves the checkpoint, and reports.
    pub(super) fn finish(mut self, status: Status, engine: &mut Engine) -> Result<Report> {
        let (converged, mut checkpoint) = (status == Status::Converged, self.checkpoint());
        let is_done = converged && !self.task.dry_run;
        if (converged || status == Status::Unchecked) && !self.task.dry_run {
            self.close_question()?;
            checkpoint.unfinished = None;
        }
        let claim = if is_done { self.remember_result()? } else { None };
        let kept = checkpoint.unfinished.as_ref().and_then(|progress| progress.changes);
        checkpoint.save(engine)?;
        self.run_dir.remove_changes_except(kept)?;

        let changes = self.stage.changes();
        Ok(Report {
            status,
            converged,
            cycles: self.attempts,
            verifier: self.verifier.command(),
            confinement: self.verifier.confinement,
            applied: is_done && !changes.is_empty(),
            files: changes.keys().cloned().collect(),
            diff: diff(changes),
            receipts: self.run_dir.receipts(),
            failure: self.failure,
            claim,
            question: question(self.ledger, &self.progress).filter(QuestionView::is_open),
            run: self.progress.run,
            notes: self.notes,
        })
    }
}
