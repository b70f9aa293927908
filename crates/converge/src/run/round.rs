//! One round as a cycle: ask the model, edit the copy, run the verifier, and compare.

use std::ops::ControlFlow;

use holo_cycle::{Accept, Code, Cycle, Halt, Integrate, Offer, Publish, Run, Stop};
use holo_ledger::Focus;
use holo_model::{Chat, Error as ModelError};
use holo_receipts::WorkspacePath;

use super::budget::{self, Effort, NextStep};
use super::checkpoint::CHECKPOINT;
use super::state::ActiveRun;
use crate::error::{Error, Result};
use crate::files::{compose, diff};
use crate::model::prompt::{Prompt, Redacted};
use crate::model::relevance::ShownFile;
use crate::model::{Editor, Edits, prompt, relevance};
use crate::{Attempt, AttemptOutcome, Event, Failure};

/// A prompt that is too long is halved, down to this much room for files.
const MIN_ROOM: usize = 2 << 10;

pub(super) struct Round<'a, 'w> {
    pub(super) active: &'a mut ActiveRun<'w>,
    pub(super) failure: Failure,
    pub(super) rounds_left: u32,
    /// Set by `accept`.
    pub(super) next_step: NextStep,
}

impl Cycle for Round<'_, '_> {
    type Output = AttemptOutcome;

    fn kind(&self) -> &'static str {
        "converge"
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        let failure = lease.digest(&self.failure.signature())?;
        Ok(lease.emit("failure", failure)?)
    }

    fn accept(&mut self, _: &mut Accept) -> Result<(), Stop> {
        let ActiveRun { budget, stalls, task, .. } = &mut *self.active;
        self.next_step = budget::next_step(budget, *stalls, task.patience, self.rounds_left)?;
        match self.next_step {
            NextStep::Go(_) => Ok(()),
            NextStep::Stop { .. } => {
                Err(Code::NeedsPerson.because("the model has had its turns").into())
            }
        }
    }

    fn run(&mut self, _: &mut Run) -> Result<AttemptOutcome, Halt> {
        let NextStep::Go(effort) = &self.next_step else {
            return Err(Halt::new("it was not accepted"));
        };
        let attempt = self.active.attempt(&self.failure, effort)?.screened();
        (self.active.host.on_event)(Event::Attempted(&attempt));
        let verdict = attempt.verdict;
        self.active.progress.unrecorded.push(attempt.clone());
        self.active.attempts.push(attempt);
        Ok(verdict)
    }

    fn publish(&mut self, _: &mut Publish, _: &AttemptOutcome) -> Result<(), Halt> {
        Ok(self.active.record_attempts()?)
    }

    fn integrate(&mut self, lease: &mut Integrate, _: &AttemptOutcome) -> Result<(), Halt> {
        lease.keep(CHECKPOINT, &self.active.checkpoint())
    }
}

impl ActiveRun<'_> {
    /// Sends the model a prompt. Returns its reply, and the files that it was shown.
    pub(super) fn ask_model(
        &mut self,
        failure: &Failure,
        room: usize,
        write_prompt: fn(&Prompt) -> String,
    ) -> Result<(String, Vec<ShownFile>)> {
        let model = self.host.model.ok_or(Error::NoModel)?;
        let room = room.min(self.max_room);
        let mut focus = Focus::default();
        (focus.about, focus.budget) = (Some(self.task.request.clone()), room / 4);
        let packet = if self.task.private {
            self.ledger.resume(&focus)
        } else {
            self.ledger.shareable().resume(&focus)
        }?;
        let lists = [&packet.usable, &packet.recheck, &packet.excluded];
        let is_empty = lists.iter().all(|list| list.is_empty()) && packet.handoff.is_none();

        let (request, advice) = (&*self.task.request, self.advice.as_deref());
        let plan = self.plan.to_string();
        let clues = [request, &plan, &failure.command, &failure.output, &self.last_reply];
        let clues = [&clues[..], advice.as_slice()].concat().join("\n");
        let files = relevance::choose(&self.stage, &self.rules, &clues, room);
        let memory = if is_empty { "" } else { &packet.text };
        let typed = [request, &failure.command].join("\n");
        let context = Redacted::new(
            &self.redactor,
            &typed,
            memory,
            &failure.output,
            &self.attempts,
            room / 4,
        );
        let chat = Chat::user(write_prompt(&Prompt {
            request,
            plan: &self.plan,
            context: &context,
            advice,
            files: &files,
            failure,
            last_attempt: self.attempts.last(),
            room: room / 4,
        }));
        let is_interrupted = self.host.is_interrupted;
        let mut listen = |_: &str| {
            if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match model.stream(&chat, &mut listen) {
            Ok(reply) => Ok((reply.text, files)),
            Err(ModelError::Cancelled) => Err(Error::Interrupted),
            Err(ModelError::PromptTooLong(_)) if room > MIN_ROOM => {
                self.max_room = room / 2;
                self.ask_model(failure, room, write_prompt)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn attempt(&mut self, failure: &Failure, effort: &Effort) -> Result<Attempt> {
        let edits = match self.ask_model(failure, effort.room, prompt::for_edits) {
            Ok((reply, shown)) => {
                let Self { task, stage, rules, .. } = &*self;
                let edits = Editor { task, stage, rules, shown: &shown }.read(&reply);
                self.last_reply = reply;
                edits
            }
            Err(Error::Model(error @ (ModelError::CutOff { .. } | ModelError::TooLarge(_)))) => {
                Err(error.to_string())
            }
            Err(error) => return Err(error),
        };
        let ((verdict, detail), edits) = match edits {
            Ok(edits) => (self.try_out(&edits)?, edits),
            Err(refusal) => ((AttemptOutcome::Refused, refusal), Edits::default()),
        };
        let attempt = Attempt {
            detail,
            diff: diff(&edits.changes),
            edits: edits.records,
            effort: effort.level.clone(),
            kept: matches!(verdict, AttemptOutcome::Passed | AttemptOutcome::Changed),
            model: self.host.model.map(|model| model.name().to_owned()).unwrap_or_default(),
            parent: self.progress.parent,
            round: self.attempts.last().map_or(1, |last| last.round.saturating_add(1)),
            verdict,
        };
        if attempt.kept {
            self.progress.changes = Some(self.run_dir.put_changes(self.stage.changes())?);
            self.progress.parent = Some(attempt.round);
        }
        self.stalls = if attempt.kept { 0 } else { self.stalls + 1 };
        Ok(attempt)
    }

    /// Runs the verifier on the copy with `edits`. They stay only if it passes, or fails in a new
    /// way.
    fn try_out(&mut self, edits: &Edits) -> Result<(AttemptOutcome, String)> {
        edits.receipts.iter().try_for_each(|receipt| self.run_dir.put_receipt(receipt))?;
        let earlier = self.stage.set_changes(compose(self.stage.changes(), &edits.changes))?;
        let outcome = self.verify_copy();
        if !matches!(outcome, Ok((AttemptOutcome::Passed | AttemptOutcome::Changed, _))) {
            self.stage.set_changes(earlier)?;
        }
        outcome
    }

    pub(super) fn verify_copy(&mut self) -> Result<(AttemptOutcome, String)> {
        let result = self.verifier.run(&self.stage.environment(), self.host.is_interrupted)?;
        let touched = self.stage.undo_side_effects()?;
        let is_protected = |path: &&WorkspacePath| {
            self.rules.protects(path) && !self.rules.is_lock(path) && !self.generated.contains(path)
        };
        if let Some(path) = touched.iter().find(is_protected) {
            let detail = format!("the edited code changed {path} as it ran");
            return Ok((AttemptOutcome::Refused, detail));
        }
        let failure = match result {
            Ok(passed) => {
                if let Some(shortfall) = self.audit(passed)? {
                    let detail = format!("the verifier exited 0, but {shortfall}");
                    return Ok((AttemptOutcome::Refused, detail));
                }
                self.failure = None;
                return Ok((AttemptOutcome::Passed, String::new()));
            }
            Err(failure) => failure,
        };
        let (signature, detail) = (failure.signature(), failure.to_string());
        if self.progress.seen.contains(&signature) {
            return Ok((AttemptOutcome::NoProgress, detail));
        }
        self.progress.seen.push(signature);
        self.failure = Some(failure);
        Ok((AttemptOutcome::Changed, detail))
    }
}
