//! What a run writes to the ledger: its attempts, a question for a person, and its result.

use holo_codes::ErrorClass;
use holo_evidence::{Request, command_line};
use holo_ledger::{ClaimView, QuestionView, Remember};
use holo_receipts::WorkspacePath;
use holo_text::plain::clip;

use super::state::{ActiveRun, question};
use crate::Failure;
use crate::error::Result;
use crate::files::encode;
use crate::lineage::scope;

const REQUEST_CHARS: usize = 300;

impl ActiveRun<'_> {
    /// Saves new attempts in the run's directory, and their outlines in the ledger. A dry run
    /// leaves them in its checkpoint.
    pub(super) fn record_attempts(&mut self) -> Result<()> {
        if self.task.dry_run {
            return Ok(());
        }
        let (run, command, request) =
            (&self.progress.run, self.verifier.command(), &self.task.request);
        for attempt in &self.progress.unrecorded {
            self.run_dir.put_attempt(run, attempt)?;
            let (round, outline) = (attempt.round, attempt.outline());
            let text =
                format!("Does attempt {round} of run {run} pass `{command}`? Request: {request}");
            // The answer is a sentence for people, and then a line of JSON.
            let answer = format!("{outline}\n{}", String::from_utf8_lossy(&encode(&outline)?));
            let question = self.ledger.ask(&text, scope(run).as_ref())?;
            self.ledger.answer(&question.id.to_string(), &answer)?;
        }
        self.progress.unrecorded.clear();
        Ok(())
    }

    /// The question names no run, so the same failure is one question however often it happens.
    pub(super) fn ask_person(&self, failure: &Failure) -> Result<QuestionView> {
        let (request, command) = (clip(&self.task.request, REQUEST_CHARS), &failure.command);
        let text = format!(
            "The model could not make `{command}` pass. What should it try? Request: {request}"
        );
        Ok(self.ledger.ask(&text, "converge".parse().ok().as_ref())?)
    }

    /// Answers the question that this run asked, now that the verifier passes.
    pub(super) fn close_question(&self) -> Result<()> {
        if let Some(open) = question(self.ledger, &self.progress).filter(QuestionView::is_open) {
            let answer = format!("Nothing more: it passed in run {}.", self.progress.run);
            self.ledger.answer(&open.id.to_string(), &answer)?;
        }
        Ok(())
    }

    /// The files have changed by now, so if the ledger refuses the claim, that is only a note.
    pub(super) fn remember_result(&mut self) -> Result<Option<ClaimView>> {
        match self.ledger.remember(&self.result_claim()) {
            Ok(remembered) => Ok(Some(remembered.claim)),
            Err(error) if matches!(error.class(), ErrorClass::Environment) => Err(error.into()),
            Err(error) => {
                self.notes.push(format!("the result is not remembered yet: {error}"));
                Ok(None)
            }
        }
    }

    /// Claims no more than was seen: that the verifier passes, not that the request is met.
    fn result_claim(&self) -> Remember {
        let (root, dir) = (self.ledger.workspace().root(), self.ledger.workspace().dir());
        let below = dir.strip_prefix(root).unwrap_or(dir).to_string_lossy();
        let mut check = self.verifier.command();
        // A check runs in the root.
        if !below.is_empty() {
            let script = format!("cd {} && {check}", command_line(&[format!("./{below}")]));
            check = command_line(&["sh".into(), "-c".into(), script]);
        }
        let files: Vec<_> = self.stage.changes().keys().map(WorkspacePath::as_str).collect();
        let mut claim = Remember::new(match files[..] {
            [] => format!("`{check}` passes"),
            _ => format!(
                "`{check}` passes since run {} changed {}. Request: {}",
                self.progress.run,
                files.join(", "),
                clip(&self.task.request, REQUEST_CHARS)
            ),
        });
        claim.scope = "converge".parse().ok();
        claim.grounds.cite.push(Request::Check { command: check, watch: Vec::new() });
        claim.grounds.exact = true;
        claim
    }
}
