//! What a run leaves in the ledger.
//!
//! Each attempt is a question with its answer, under the scope `converge/RUN`. An answered question
//! is in no packet, so attempts can be many without costing the next agent anything. The ledger is
//! shared, so it gets only an attempt's outline: no source, no output, and no digest of either.

use std::fmt;

use holo_agent::host::Home;
use holo_evidence::{Request, command_line};
use holo_identity::Digest;
use holo_ledger::{ClaimView, EntryId, Ledger, QuestionView, Remember, Scope};
use holo_receipts::WorkspacePath;
use holo_text::credential;
use holo_text::plain::{clip, line};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::run_dir::{Shelf, encode};
use crate::{Failure, Task};

const DIFF_CHARS: usize = 4000;
const REQUEST_CHARS: usize = 300;

/// One reply of the model, and what came of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// Why it was refused, or how the verifier failed.
    pub detail: String,
    /// The start of its diff.
    pub diff: String,
    /// Its edits, in order.
    pub edits: Vec<EditRecord>,
    /// The effort that the budget kernel gave it.
    pub effort: String,
    /// Whether later attempts start from it.
    pub kept: bool,
    /// Who proposed it.
    pub model: String,
    /// The attempt that it started from, unless that was the user's files.
    pub parent: Option<u32>,
    /// Its number, from 1.
    pub round: u32,
    /// What came of it.
    pub verdict: Verdict,
}

/// One edit, by the SHA-256 of the file on either side of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EditRecord {
    /// The result.
    pub after: Digest,
    /// The source, unless the file is new.
    pub before: Option<Digest>,
    /// The file.
    pub path: WorkspacePath,
    /// The id of its transformation receipt, unless there was no text to transform.
    pub receipt: Option<Digest>,
}

/// What came of an attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The verifier passed on the copy.
    Passed,
    /// It failed in a new way, so the edits are kept.
    Changed,
    /// It failed as it had before, so they are undone.
    NoProgress,
    /// The reply had no usable edit, or broke a rule.
    Refused,
}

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

impl Attempt {
    fn answering(question: &QuestionView) -> Option<Self> {
        serde_json::from_str(question.answer.as_ref()?.lines().last()?).ok()
    }

    /// Cut short, and with no credential.
    pub(crate) fn screened(self) -> Self {
        let screen = |text: &str, chars| match credential::find(text) {
            Some(_) => "[withheld]".into(),
            None => clip(text, chars),
        };
        let (detail, model) = (screen(&self.detail, 400), screen(&self.model, 120));
        Self { detail, diff: screen(&self.diff, DIFF_CHARS), model, ..self }
    }

    fn outline(&self) -> Self {
        Self { detail: String::new(), diff: String::new(), edits: Vec::new(), ..self.clone() }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut paths: Vec<_> = self.edits.iter().map(|edit| edit.path.as_str()).collect();
        paths.dedup();
        let (paths, detail) = (line(&paths.join(", ")), line(&self.detail));
        match self.verdict {
            verdict if paths.is_empty() && detail.is_empty() => f.write_str(match verdict {
                Verdict::Passed => "passed",
                Verdict::Changed => "kept, as it failed in a new way",
                Verdict::NoProgress => "undone, as nothing was new",
                Verdict::Refused => "refused",
            }),
            Verdict::Passed => write!(f, "edited {paths}; passed"),
            Verdict::Changed => write!(f, "edited {paths}; kept, and now: {detail}"),
            Verdict::NoProgress => write!(f, "edited {paths}; undone, as nothing is new: {detail}"),
            Verdict::Refused => write!(f, "refused: {detail}"),
        }
    }
}

pub(crate) fn recorded(ledger: &Ledger, run: &str) -> Result<Vec<Attempt>> {
    let (scope, mut questions) = (scope(run), ledger.questions()?);
    questions.retain(|question| scope.is_some() && question.scope == scope);
    let shelves: Vec<_> = Home::all(ledger.dir())?.iter().map(Shelf::of).collect();
    let in_full = |outline: Attempt| {
        shelves.iter().find_map(|shelf| shelf.attempt(run, outline.round)).unwrap_or(outline)
    };
    let mut attempts: Vec<_> =
        questions.iter().filter_map(Attempt::answering).map(in_full).collect();
    attempts.sort_by_key(|attempt| attempt.round);
    attempts.dedup();
    Ok(attempts)
}

/// Writes to the ledger in the name of one run.
pub(crate) struct Recorder<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(crate) task: &'a Task,
    pub(crate) run: String,
    pub(crate) command: String,
}

impl Recorder<'_> {
    /// The answer is a sentence for people, and then a line of JSON.
    pub(crate) fn attempt(&self, attempt: &Attempt) -> Result<()> {
        let Self { run, command, task, .. } = self;
        let (round, request) = (attempt.round, &task.request);
        let text =
            format!("Does attempt {round} of run {run} pass `{command}`? Request: {request}");
        let outline = attempt.outline();
        let answer = format!("{outline}\n{}", String::from_utf8_lossy(&encode(&outline)?));
        let question = self.ledger.ask(&text, scope(run).as_ref())?;
        self.ledger.answer(&question.id.to_string(), &answer)?;
        Ok(())
    }

    /// It names no run, so that the same trouble is one question however often it is met.
    pub(crate) fn ask(&self, failure: &Failure) -> Result<QuestionView> {
        let (request, command) = (clip(&self.task.request, REQUEST_CHARS), &failure.command);
        let text = format!(
            "The model could not make `{command}` pass. What should it try? Request: {request}"
        );
        Ok(self.ledger.ask(&text, "converge".parse().ok().as_ref())?)
    }

    /// Claims no more than was seen: that the verifier passes, not that the request is met.
    pub(crate) fn result(&self, files: &[&str]) -> Result<ClaimView, holo_ledger::Error> {
        let Self { run, command, task, ledger } = self;
        let (root, dir) = (ledger.workspace().root(), ledger.workspace().dir());
        let below = dir.strip_prefix(root).unwrap_or(dir).to_string_lossy();
        // A check runs in the root.
        let check = if below.is_empty() {
            command.clone()
        } else {
            let script = format!("cd {} && {command}", command_line(&[format!("./{below}")]));
            command_line(&["sh".into(), "-c".into(), script])
        };
        let mut claim = Remember::new(match files {
            [] => format!("`{check}` passes"),
            _ => format!(
                "`{check}` passes since run {run} changed {}. Request: {}",
                files.join(", "),
                clip(&task.request, REQUEST_CHARS)
            ),
        });
        claim.scope = "converge".parse().ok();
        claim.grounds.cite.push(Request::Check { command: check, watch: Vec::new() });
        claim.grounds.exact = true;
        Ok(ledger.remember(&claim)?.claim)
    }
}

fn scope(run: &str) -> Option<Scope> {
    format!("converge/{run}").parse().ok()
}
