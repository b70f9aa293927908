//! A run from start to end: stage, observe, take rounds, then apply and verify in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use holo_agent::host;
use holo_agent::host::{Engine, Home};
use holo_codes::ErrorClass;
use holo_cycle::{Cycle, Root, Stop};
use holo_identity::Digest;
use holo_ledger::{ClaimView, Ledger, QuestionView, Shown};
use holo_receipts::WorkspacePath;
use holo_text::credential;

use crate::error::{Error, Result};
use crate::files::backup::Author;
use crate::files::changes::{diff, overtaken};
use crate::files::run_dir::{Shelf, encode};
use crate::files::stage::Stage;
use crate::files::{apply, backup, copy};
use crate::lineage::{Recorder, recorded};
use crate::model::edit_rules::Guard;
use crate::model::prompt;
use crate::run::budget::Pace;
use crate::run::round::{Checkpoint, Load, Progress, Round, Save, Work};
use crate::verify::verifier::{Verifier, detect};
use crate::{Event, Host, Plan, Report, Status, Task};

const MAX_REQUEST_BYTES: usize = 16 << 10;
const PLANNING_ROOM: usize = 16 << 10;

/// Works on `task` until the verifier passes or a bound is met.
///
/// One run at a time may work on a directory. It first [recovers](recover) from a killed one.
pub fn converge(ledger: &Ledger, task: &Task, host: &Host) -> Result<Report> {
    if task.request.trim().is_empty() || task.request.len() > MAX_REQUEST_BYTES {
        return Err(Error::BadRequest);
    }
    with_engine(ledger, |engine, home| {
        let mut work = Work::start(ledger, task, host, engine, home)?;
        let status = match work.pursue(engine) {
            Err(Error::Interrupted) => Status::Interrupted,
            ended => ended?,
        };
        work.finish(status, engine)
    })
}

/// Undoes the change of a run that was killed before it had verified it in place, and says what
/// became of each file.
pub fn recover(ledger: &Ledger) -> Result<Vec<String>> {
    with_engine(ledger, |_, home| undo_unfinished(ledger, &Shelf::of(home)))
}

impl<'a> Work<'a> {
    fn start(
        ledger: &'a Ledger,
        task: &'a Task,
        host: &'a Host<'a>,
        engine: &mut Engine,
        home: &Home,
    ) -> Result<Self> {
        let (shelf, dir) = (Shelf::of(home), ledger.workspace().dir());
        let mut notes = undo_unfinished(ledger, &shelf)?;
        let stage = Stage::new(ledger, home.name())?;
        let detected = || detect(dir, &stage.files().collect::<Vec<_>>());
        let command = task.verify.clone().or_else(detected).ok_or(Error::NoVerifier)?;
        let verifier = Verifier::new(ledger.workspace(), task, &command)?;
        let texts: Vec<_> = verifier.commands().chain([task.request.clone()]).collect();
        if let Some(kind) = texts.iter().find_map(|text| credential::find(text)) {
            return Err(Error::Credential(kind));
        }
        let guard = Guard::new(ledger, task, verifier.commands())?;

        let mut load = Load::default();
        turn(engine, &mut load)?;
        let (Checkpoint { budget, unfinished }, digest) = (load.0, Digest::of(&encode(&texts)?));
        let progress = match unfinished {
            Some(progress) if task.resume && progress.task == digest => progress,
            _ if task.resume => return Err(Error::NothingToResume),
            unfinished => {
                let dropped = unfinished.filter(|it| it.changes.is_some());
                notes.extend(dropped.map(|it| format!("this run replaces run {}", it.run)));
                Progress::new(digest)?
            }
        };
        let mut attempts = recorded(ledger, &progress.run)?;
        attempts.extend_from_slice(&progress.unrecorded);
        attempts.dedup();
        Ok(Self {
            recorder: Recorder {
                ledger,
                task,
                run: progress.run.clone(),
                command: verifier.command(),
            },
            advice: question(ledger, &progress).and_then(|question| question.answer),
            plan: task.plan.clone(),
            failure: None,
            generated: Vec::new(),
            outputs: BTreeSet::new(),
            redactor: stage.redactor(ledger.workspace().root()),
            last_reply: String::new(),
            most_room: usize::MAX,
            stalls: 0,
            task,
            host,
            shelf,
            stage,
            guard,
            verifier,
            budget,
            progress,
            attempts,
            notes,
        })
    }

    fn pursue(&mut self, engine: &mut Engine) -> Result<Status> {
        self.record()?;
        turn(engine, &mut Save(self.checkpoint()))?;
        // Without confinement, code that runs on the copy can write through its links.
        let (root, is_confined) = (self.root(), self.verifier.confinement.confined);
        if !is_confined {
            backup::take(&self.shelf, root, &self.stage.linked_originals())?;
        }
        let ended = self.take_rounds(engine);
        self.notes.extend(backup::restore(&self.shelf, root, |_| Author::Unknown)?);
        match ended? {
            Status::Converged if !self.task.dry_run => self.land(),
            status => Ok(status),
        }
    }

    /// Works on the copy until it passes, or a bound is met.
    fn take_rounds(&mut self, engine: &mut Engine) -> Result<Status> {
        self.observe()?;
        if let Some(failure) = self.failure.clone().filter(|_| self.task.decompose) {
            let (reply, _) = self.consult(&failure, PLANNING_ROOM, prompt::for_plan)?;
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
            let pace = Pace::Stop { ask: false };
            let mut round = Round { work: &mut *self, failure, rounds_left, pace };
            turn(engine, &mut round)?;
            if let Round { pace: Pace::Stop { ask }, failure, .. } = round {
                if ask && !self.task.dry_run {
                    self.progress.question = Some(self.recorder.ask(&failure)?.id);
                }
                let is_stalled = self.stalls >= self.task.patience;
                return Ok(if is_stalled { Status::Stalled } else { Status::Exhausted });
            }
            rounds_left -= 1;
        }
        Ok(Status::Converged)
    }

    /// Finds how the copy fails, with the edits of the checkpoint if they still apply.
    fn observe(&mut self) -> Result<()> {
        if let Some(digest) = self.progress.changes {
            let changes = self.shelf.changes(digest)?;
            let edited = overtaken(&changes, self.recorder.ledger.workspace().dir());
            let is_barred = |path| self.guard.protects(path);
            if let Some(path) = edited.first().or(changes.keys().find(|&path| is_barred(path))) {
                let why = "has changed or is protected now, so the earlier edits were dropped";
                self.notes.push(format!("{path} {why}"));
                (self.progress.changes, self.progress.parent) = (None, None);
                self.progress.seen.clear();
            } else {
                self.stage.hold(changes)?;
            }
        }
        (self.host.tell)(Event::Staged(&self.recorder.command, &self.verifier.confinement));
        self.failure = self.verifier.run(&self.stage.site(), self.host)?;
        self.generated = self.stage.tidy()?;
        if self.stage.changes().is_empty() {
            self.outputs = self.stage.altered_originals();
        }
        if let Some(failure) = &self.failure {
            (self.host.tell)(Event::Failing(failure));
            self.progress.seen.push(failure.signature());
            self.host.model.ok_or(Error::NoModel)?;
        }
        Ok(())
    }

    /// Gives the user's files the changes, and takes them back unless the verifier passes there.
    fn land(&mut self) -> Result<Status> {
        let landed = self.verify_in_place();
        if matches!(landed, Ok(Status::Converged)) {
            apply::keep(&self.shelf)?;
        } else {
            self.notes.extend(apply::undo(&self.shelf, self.recorder.ledger.workspace().dir())?);
        }
        landed
    }

    fn verify_in_place(&mut self) -> Result<Status> {
        let dir = self.recorder.ledger.workspace().dir();
        let edited = apply::begin(&self.shelf, dir, self.stage.changes())?;
        if !edited.is_empty() {
            self.notes.extend(edited.iter().map(|path| format!("{path} was edited meanwhile")));
            return Ok(Status::Conflict);
        }
        (self.host.tell)(Event::Confirming);
        if !self.stage.changes().is_empty() {
            backup::take(&self.shelf, self.root(), &self.stage.originals())?;
        }
        let verdict = self.verifier.run(&self.stage.origin_site(), self.host);
        let altered = self.stage.altered_originals();
        let restored =
            backup::restore(&self.shelf, self.root(), |file| self.author(file, &altered));
        self.notes.extend(restored?);
        self.failure = verdict?;
        Ok(if self.failure.is_none() { Status::Converged } else { Status::FailedInPlace })
    }

    /// Who changed `file` in place, judging by which files were `altered` on the copy, and when.
    fn author(&self, file: &Path, altered: &BTreeSet<PathBuf>) -> Author {
        let path = file.strip_prefix(self.recorder.ledger.workspace().dir()).ok();
        let is_expected =
            |path| self.guard.is_lock(&path) || self.stage.changes().contains_key(&path);
        if self.outputs.contains(file) || path.and_then(copy::spelled).is_some_and(is_expected) {
            Author::Tools
        } else if altered.contains(file) {
            Author::Model
        } else {
            Author::Unknown
        }
    }

    fn root(&self) -> &'a Path {
        self.recorder.ledger.workspace().root()
    }

    fn finish(mut self, status: Status, engine: &mut Engine) -> Result<Report> {
        let (converged, mut checkpoint) = (status == Status::Converged, self.checkpoint());
        let is_done = converged && !self.task.dry_run;
        let claim = if is_done { self.remember()? } else { None };
        checkpoint.unfinished.take_if(|_| is_done);
        let kept = checkpoint.unfinished.as_ref().and_then(|progress| progress.changes);
        turn(engine, &mut Save(checkpoint))?;
        self.shelf.sweep(kept)?;

        let changes = self.stage.changes();
        Ok(Report {
            status,
            converged,
            cycles: self.attempts,
            verifier: self.recorder.command,
            confinement: self.verifier.confinement,
            applied: is_done && !changes.is_empty(),
            files: changes.keys().cloned().collect(),
            diff: diff(changes),
            receipts: self.shelf.receipts(),
            failure: self.failure,
            claim,
            question: question(self.recorder.ledger, &self.progress).filter(QuestionView::is_open),
            run: self.progress.run,
            notes: self.notes,
        })
    }

    /// The files have changed by now, so a ledger that declines the claim is only noted.
    fn remember(&mut self) -> Result<Option<ClaimView>> {
        let ledger = self.recorder.ledger;
        if let Some(open) = question(ledger, &self.progress).filter(QuestionView::is_open) {
            let answer = format!("Nothing more: it passed in run {}.", self.progress.run);
            ledger.answer(&open.id.to_string(), &answer)?;
        }
        let files: Vec<_> = self.stage.changes().keys().map(WorkspacePath::as_str).collect();
        match self.recorder.result(&files) {
            Ok(claim) => Ok(Some(claim)),
            Err(error) if matches!(error.class(), ErrorClass::Environment) => Err(error.into()),
            Err(error) => {
                self.notes.push(format!("the result is not remembered yet: {error}"));
                Ok(None)
            }
        }
    }
}

impl Progress {
    fn new(task: Digest) -> Result<Self> {
        Ok(Self {
            changes: None,
            parent: None,
            question: None,
            run: format!("{:08x}", getrandom::u32().map_err(host::Error::Random)?),
            seen: Vec::new(),
            task,
            unrecorded: Vec::new(),
        })
    }
}

/// Each directory has an engine of its own, whose lock keeps a second run out.
fn with_engine<T>(
    ledger: &Ledger,
    work: impl FnOnce(&mut Engine, &Home) -> Result<T>,
) -> Result<T> {
    let dir = Digest::of(ledger.workspace().dir().as_os_str().as_encoded_bytes());
    let home = Home::new(ledger.dir(), &format!("converge-{dir:.8}"))?;
    let mut engine = home.open()?;
    // Whatever an earlier run left halted is taken up or given up by this one.
    engine.run(&mut Root::new().settling())?;
    let done = work(&mut engine, &home);
    let stopped = engine.stop();
    done.and_then(|done| Ok(stopped.map(|_| done)?))
}

/// Runs a top-level cycle, and then a root to fold it back.
fn turn(engine: &mut Engine, cycle: &mut impl Cycle) -> Result<()> {
    if let Err(Stop::Halted(halt)) = engine.run(cycle)?.result {
        return Err(halt.into());
    }
    engine.run(&mut Root::new())?;
    Ok(())
}

fn undo_unfinished(ledger: &Ledger, shelf: &Shelf) -> Result<Vec<String>> {
    let restored = backup::restore(shelf, ledger.workspace().root(), |_| Author::Unknown)?;
    Ok([restored, apply::undo(shelf, ledger.workspace().dir())?].concat())
}

fn question(ledger: &Ledger, progress: &Progress) -> Option<QuestionView> {
    match ledger.show(&progress.question?.to_string()) {
        Ok(Shown::Question(question)) => Some(question),
        _ => None,
    }
}
