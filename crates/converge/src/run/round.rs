//! One round as a cycle: ask the model, edit the copy, run the verifier, and compare.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use holo_budget::State;
use holo_cycle::{Accept, Code, Cycle, Halt, Integrate, Offer, Publish, Run, Stop};
use holo_identity::Digest;
use holo_ledger::{EntryId, Focus};
use holo_model::{Chat, Error as ModelError};
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::changes::{compose, diff};
use crate::files::run_dir::Shelf;
use crate::files::stage::Stage;
use crate::lineage::Recorder;
use crate::model::edit_rules::Guard;
use crate::model::editor::{Editor, Edits};
use crate::model::prompt::{Context, Prompt};
use crate::model::redaction::Redactor;
use crate::model::relevance::Shown;
use crate::model::{prompt, relevance};
use crate::run::budget;
use crate::run::budget::{Effort, Pace};
use crate::verify::verifier::Verifier;
use crate::{Attempt, Event, Failure, Host, Plan, Task, Verdict};

/// Where the engine keeps the [`Checkpoint`].
pub(crate) const CHECKPOINT: &str = "converge";
/// A prompt that is too long is halved, down to this much room for files.
pub(crate) const LEAST_ROOM: usize = 2 << 10;

/// What outlives the process.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    pub(crate) budget: State,
    pub(crate) unfinished: Option<Progress>,
}

/// How far a run has come.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    /// What the copy holds, on the shelf.
    pub(crate) changes: Option<Digest>,
    /// The last attempt that was kept.
    pub(crate) parent: Option<u32>,
    pub(crate) question: Option<EntryId>,
    pub(crate) run: String,
    /// The signature of every failure so far.
    pub(crate) seen: Vec<Digest>,
    /// Of the request and the verifiers.
    pub(crate) task: Digest,
    /// The attempts of a dry run, which reach the ledger only if it is resumed in earnest.
    pub(crate) unrecorded: Vec<Attempt>,
}

/// A run under way.
pub(crate) struct Work<'a> {
    pub(crate) task: &'a Task,
    pub(crate) host: &'a Host<'a>,
    pub(crate) recorder: Recorder<'a>,
    pub(crate) shelf: Shelf,
    pub(crate) stage: Stage,
    pub(crate) guard: Guard,
    pub(crate) redactor: Redactor,
    pub(crate) verifier: Verifier,
    pub(crate) budget: State,
    pub(crate) progress: Progress,
    pub(crate) plan: Plan,
    pub(crate) attempts: Vec<Attempt>,
    /// How the copy fails now.
    pub(crate) failure: Option<Failure>,
    /// The files that the verifier rewrote before any model had a hand in it.
    pub(crate) generated: Vec<WorkspacePath>,
    /// The same for all of the user's files, ignored ones too.
    pub(crate) outputs: BTreeSet<PathBuf>,
    pub(crate) advice: Option<String>,
    pub(crate) last_reply: String,
    /// Lowered once the model has found a prompt too long.
    pub(crate) most_room: usize,
    pub(crate) stalls: u32,
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Round<'a, 'w> {
    pub(crate) work: &'a mut Work<'w>,
    pub(crate) failure: Failure,
    pub(crate) rounds_left: u32,
    /// Set in Accept.
    pub(crate) pace: Pace,
}

/// Writes the checkpoint between rounds.
pub(crate) struct Save(pub(crate) Checkpoint);

impl Cycle for Round<'_, '_> {
    type Output = Verdict;

    fn kind(&self) -> &'static str {
        "converge"
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        let failure = lease.digest(&self.failure.signature())?;
        Ok(lease.emit("failure", failure)?)
    }

    fn accept(&mut self, _: &mut Accept) -> Result<(), Stop> {
        let Work { budget, stalls, task, .. } = &mut *self.work;
        self.pace = budget::judge(budget, *stalls, task.patience, self.rounds_left)?;
        match self.pace {
            Pace::Go(_) => Ok(()),
            Pace::Stop { .. } => {
                Err(Code::NeedsPerson.because("the model has had its turns").into())
            }
        }
    }

    fn run(&mut self, _: &mut Run) -> Result<Verdict, Halt> {
        let Pace::Go(effort) = &self.pace else { return Err(Halt::new("it was not accepted")) };
        let attempt = self.work.attempt(&self.failure, effort)?.screened();
        (self.work.host.tell)(Event::Attempted(&attempt));
        let verdict = attempt.verdict;
        self.work.progress.unrecorded.push(attempt.clone());
        self.work.attempts.push(attempt);
        Ok(verdict)
    }

    fn publish(&mut self, _: &mut Publish, _: &Verdict) -> Result<(), Halt> {
        Ok(self.work.record()?)
    }

    fn integrate(&mut self, lease: &mut Integrate, _: &Verdict) -> Result<(), Halt> {
        lease.keep(CHECKPOINT, &self.work.checkpoint())
    }
}

impl Cycle for Save {
    type Output = ();

    fn kind(&self) -> &'static str {
        "checkpoint"
    }

    fn run(&mut self, _: &mut Run) -> Result<(), Halt> {
        Ok(())
    }

    fn integrate(&mut self, lease: &mut Integrate, (): &()) -> Result<(), Halt> {
        lease.keep(CHECKPOINT, &self.0)
    }
}

/// Reads the checkpoint.
#[derive(Default)]
pub(crate) struct Load(pub(crate) Checkpoint);

impl Cycle for Load {
    type Output = ();

    fn kind(&self) -> &'static str {
        "resume"
    }

    fn run(&mut self, lease: &mut Run) -> Result<(), Halt> {
        self.0 = lease.own(CHECKPOINT)?.unwrap_or_default();
        Ok(())
    }
}

impl Work<'_> {
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { budget: self.budget.clone(), unfinished: Some(self.progress.clone()) }
    }

    /// Moves attempts to the shelf, and their outlines into the ledger, unless this is a dry run.
    pub(crate) fn record(&mut self) -> Result<()> {
        if !self.task.dry_run {
            for attempt in &self.progress.unrecorded {
                self.shelf.put_attempt(&self.progress.run, attempt)?;
                self.recorder.attempt(attempt)?;
            }
            self.progress.unrecorded.clear();
        }
        Ok(())
    }

    /// The model's reply, and the files that it saw.
    pub(crate) fn consult(
        &mut self,
        failure: &Failure,
        room: usize,
        word: fn(&Prompt) -> String,
    ) -> Result<(String, Vec<Shown>)> {
        let model = self.host.model.ok_or(Error::NoModel)?;
        let room = room.min(self.most_room);
        let mut focus = Focus::default();
        (focus.about, focus.budget) = (Some(self.task.request.clone()), room / 4);
        let ledger = self.recorder.ledger;
        let packet = if self.task.private {
            ledger.resume(&focus)
        } else {
            ledger.shareable().resume(&focus)
        }?;
        let lists = [&packet.usable, &packet.recheck, &packet.excluded];
        let is_empty = lists.iter().all(|it| it.is_empty()) && packet.handoff.is_none();

        let (request, advice) = (&*self.task.request, self.advice.as_deref());
        let plan = self.plan.to_string();
        let clues = [request, &plan, &failure.command, &failure.output, &self.last_reply];
        let clues = [&clues[..], advice.as_slice()].concat().join("\n");
        let files = relevance::choose(&self.stage, &self.guard, &clues, room);
        let memory = if is_empty { "" } else { &packet.text };
        let typed = [request, &failure.command].join("\n");
        let context =
            Context::new(&self.redactor, &typed, memory, &failure.output, &self.attempts, room / 4);
        let chat = Chat::user(word(&Prompt {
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
            Err(ModelError::PromptTooLong(_)) if room > LEAST_ROOM => {
                self.most_room = room / 2;
                self.consult(failure, room, word)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn attempt(&mut self, failure: &Failure, effort: &Effort) -> Result<Attempt> {
        let edits = match self.consult(failure, effort.room, prompt::for_edits) {
            Ok((reply, shown)) => {
                let Self { task, stage, guard, .. } = &*self;
                let edits = Editor { task, stage, guard, shown: &shown }.read(&reply);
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
            Err(refusal) => ((Verdict::Refused, refusal), Edits::default()),
        };
        let attempt = Attempt {
            detail,
            diff: diff(&edits.changes),
            edits: edits.records,
            effort: effort.level.clone(),
            kept: matches!(verdict, Verdict::Passed | Verdict::Changed),
            model: self.host.model.map(|model| model.name().to_owned()).unwrap_or_default(),
            parent: self.progress.parent,
            round: self.attempts.last().map_or(1, |last| last.round.saturating_add(1)),
            verdict,
        };
        if attempt.kept {
            self.progress.changes = Some(self.shelf.put_changes(self.stage.changes())?);
            self.progress.parent = Some(attempt.round);
        }
        self.stalls = if attempt.kept { 0 } else { self.stalls + 1 };
        Ok(attempt)
    }

    /// Runs the verifier on the copy with `edits`, and leaves them there only if they are news.
    fn try_out(&mut self, edits: &Edits) -> Result<(Verdict, String)> {
        edits.receipts.iter().try_for_each(|receipt| self.shelf.put_receipt(receipt))?;
        let earlier = self.stage.hold(compose(self.stage.changes(), &edits.changes))?;
        let judged = self.judge();
        if !matches!(judged, Ok((Verdict::Passed | Verdict::Changed, _))) {
            self.stage.hold(earlier)?;
        }
        judged
    }

    fn judge(&mut self) -> Result<(Verdict, String)> {
        let failure = self.verifier.run(&self.stage.site(), self.host)?;
        let touched = self.stage.tidy()?;
        let is_judge = |path: &&WorkspacePath| {
            self.guard.protects(path) && !self.guard.is_lock(path) && !self.generated.contains(path)
        };
        if let Some(path) = touched.iter().find(is_judge) {
            return Ok((Verdict::Refused, format!("the edited code changed {path} as it ran")));
        }
        let Some(failure) = failure else {
            self.failure = None;
            return Ok((Verdict::Passed, String::new()));
        };
        let (signature, detail) = (failure.signature(), failure.to_string());
        if self.progress.seen.contains(&signature) {
            return Ok((Verdict::NoProgress, detail));
        }
        self.progress.seen.push(signature);
        self.failure = Some(failure);
        Ok((Verdict::Changed, detail))
    }
}
