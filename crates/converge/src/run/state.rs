//! The state of a run under way, and how it is set up or resumed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use holo_agent::host::{Engine, Home};
use holo_budget::State;
use holo_identity::Digest;
use holo_ledger::{Ledger, QuestionView, Shown};
use holo_receipts::WorkspacePath;
use holo_text::credential;

use super::checkpoint::{Checkpoint, Progress};
use crate::error::{Error, Result};
use crate::files::backup::Author;
use crate::files::{RunDir, Stage, apply, backup, encode};
use crate::lineage::recorded;
use crate::model::{EditRules, Redactor};
use crate::verify::{Tally, Verifier, detect};
use crate::{Attempt, Failure, Host, Plan, Task};

/// A run under way.
pub(super) struct ActiveRun<'a> {
    pub(super) task: &'a Task,
    pub(super) host: &'a Host<'a>,
    pub(super) ledger: &'a Ledger,
    pub(super) run_dir: RunDir,
    pub(super) stage: Stage,
    pub(super) rules: EditRules,
    pub(super) redactor: Redactor,
    pub(super) verifier: Verifier,
    pub(super) budget: State,
    pub(super) progress: Progress,
    pub(super) plan: Plan,
    pub(super) attempts: Vec<Attempt>,
    /// How the copy fails now.
    pub(super) failure: Option<Failure>,
    /// What each check reported before any edit, and on the copy that passed.
    pub(super) baseline: Vec<Tally>,
    pub(super) accepted: Vec<Tally>,
    /// The files that the verifier rewrote before any edit by the model.
    pub(super) generated: Vec<WorkspacePath>,
    /// The same for all of the user's files, ignored ones too.
    pub(super) outputs: BTreeSet<PathBuf>,
    /// A person's answer to the question that an earlier run asked.
    pub(super) advice: Option<String>,
    pub(super) last_reply: String,
    /// Lowered once the model has found a prompt too long.
    pub(super) max_room: usize,
    /// How many of the latest attempts in a row were not kept.
    pub(super) stalls: u32,
    pub(super) notes: Vec<String>,
}

impl<'a> ActiveRun<'a> {
    pub(super) fn start(
        ledger: &'a Ledger,
        task: &'a Task,
        host: &'a Host<'a>,
        engine: &mut Engine,
        home: &Home,
    ) -> Result<Self> {
        let (run_dir, dir) = (RunDir::of(home), ledger.workspace().dir());
        let mut notes = undo_unfinished(ledger, &run_dir)?;
        let stage = Stage::new(ledger, home.name())?;
        let files: Vec<_> = stage.files().collect();
        let command =
            task.verify.clone().or_else(|| detect(dir, &files)).ok_or(Error::NoVerifier)?;
        let verifier = Verifier::new(ledger.workspace(), task, &command)?;
        let commands: Vec<_> = verifier.commands().collect();
        let texts: Vec<_> = commands.iter().chain([&task.request]).collect();
        if let Some(kind) = texts.iter().find_map(|text| credential::find(text)) {
            return Err(Error::Credential(kind));
        }
        let rules = EditRules::new(ledger, task, &commands, &files)?;

        let Checkpoint { budget, unfinished } = Checkpoint::load(engine)?;
        let digest = Digest::of(&encode(&texts)?);
        let progress = match unfinished {
            Some(progress) if task.resume && progress.task == digest => progress,
            _ if task.resume => return Err(Error::NothingToResume),
            unfinished => {
                let dropped = unfinished.filter(|progress| progress.changes.is_some());
                notes.extend(dropped.map(|old| format!("this run replaces run {}", old.run)));
                Progress::new(digest)?
            }
        };
        let mut attempts = recorded(ledger, &progress.run)?;
        attempts.extend_from_slice(&progress.unrecorded);
        attempts.dedup();
        let (shown, hidden) = stage.shown_and_hidden(ledger.workspace().root());
        Ok(Self {
            advice: question(ledger, &progress).and_then(|question| question.answer),
            plan: task.plan.clone(),
            failure: None,
            baseline: Vec::new(),
            accepted: Vec::new(),
            generated: Vec::new(),
            outputs: BTreeSet::new(),
            redactor: Redactor { hidden, shown },
            last_reply: String::new(),
            max_room: usize::MAX,
            stalls: 0,
            ledger,
            task,
            host,
            run_dir,
            stage,
            rules,
            verifier,
            budget,
            progress,
            attempts,
            notes,
        })
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { budget: self.budget.clone(), unfinished: Some(self.progress.clone()) }
    }
}

/// Restores the files that a killed run left changed, and says what became of each.
pub(super) fn undo_unfinished(ledger: &Ledger, run_dir: &RunDir) -> Result<Vec<String>> {
    let restored = backup::restore(run_dir, ledger.workspace().root(), |_| Author::Unknown)?;
    Ok([restored, apply::undo(run_dir, ledger.workspace().dir())?].concat())
}

/// The question that this run asked a person, if it asked one.
pub(super) fn question(ledger: &Ledger, progress: &Progress) -> Option<QuestionView> {
    match ledger.show(&progress.question?.to_string()) {
        Ok(Shown::Question(question)) => Some(question),
        _ => None,
    }
}
