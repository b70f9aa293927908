//! Runs a check and records its result. Only [`Workspace::run_check`] runs one; examining reads the
//! last result.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use foldhash::HashMap;
use holo_identity::Digest;
use holo_process::{Ending, Limits};
use holo_receipts::{Citation, Finding};
use serde::{Deserialize, Serialize};

use super::allowlist::{self, command_line};
use super::snapshot::Snapshot;
use crate::citations::{Check, hide_secrets};
use crate::{Error, Workspace, process};

/// Enough for a test suite, while still stopping one that hangs or prints without end.
const LIMITS: Limits = Limits { time: Duration::from_mins(10), output: 16 << 20 };

/// The last run of a check on this machine.
#[derive(Serialize, Deserialize)]
struct RecordedRun {
    /// The digest of the watched files when it started.
    files: Digest,
    /// The digest of the files that it names when it had ended, since it may write some of them.
    named: Digest,
    /// The file in the workspace that `PATH` gave for its program. Each process has its own `PATH`.
    program: Option<PathBuf>,
    finding: Finding,
}

impl Workspace {
    /// Runs a check in the workspace root, if it is [allowed](Self::allow), and keeps the result.
    ///
    /// A command that cannot start, or is stopped at a limit, is [`Finding::Unavailable`].
    pub fn run_check(&self, citation: &Citation) -> Result<Finding, Error> {
        let Citation::Check { argv, watch } = citation else {
            return Err(Error::invalid(&citation.to_string(), "it is not a command check"));
        };
        let command = command_line(argv);
        let (program, rest) = match argv.split_first() {
            Some(split) if self.is_allowed(argv) => split,
            _ => return Err(Error::NotAllowed { command }),
        };
        // An earlier pass must not stand if this run is interrupted.
        let result = self.result_file(argv, watch)?;
        allowlist::remove(&result)?;

        let files = Snapshot::take(self)?.watched(watch)?;
        let outcome = process::run(program, rest, self.root(), LIMITS);
        let mut after = Snapshot::take(self)?;
        let steady = after.watched(watch)? == files;
        let program = self.program_on_path(program);
        let named = after.named(&self.inputs(argv, program.clone()), watch)?;
        let unavailable = |why: &str| Finding::Unavailable { why: format!("`{command}` {why}") };
        let finding = match outcome {
            Err(error) => unavailable(&format!("could not start: {error}")),
            Ok((Ending::TimedOut | Ending::Cancelled, _)) => {
                unavailable(&format!("was stopped after {} seconds", LIMITS.time.as_secs()))
            }
            Ok((Ending::TooMuchOutput, _)) => {
                unavailable(&format!("was stopped after {} MiB of output", LIMITS.output >> 20))
            }
            Ok((Ending::Exited(_), _)) if !steady => unavailable(
                "ran while its files changed; if it writes them itself, cite it with --watch",
            ),
            Ok((Ending::Exited(status), _)) if status.success() => Finding::Same,
            Ok((Ending::Exited(status), last_line)) => {
                let exit = status.code().map_or(status.to_string(), |code| format!("exit {code}"));
                let now = if last_line.is_empty() { exit } else { format!("{exit}: {last_line}") };
                hide_secrets(Finding::Changed { was: "exit 0".to_owned(), now }, citation)
            }
        };
        let run = RecordedRun { files, named, program, finding };
        allowlist::write(&result, &run)?;
        Ok(run.finding)
    }

    pub(crate) fn capture_check(&self, command: &str, watch: &[String]) -> Result<Citation, Error> {
        let argv = allowlist::argv(command)?;
        let globs = watch.iter().map(|typed| self.glob(typed)).collect::<Result<Vec<_>, _>>()?;
        if !globs.is_empty() {
            // A mistyped glob would let one pass count for ever.
            let snapshot = Snapshot::take(self)?;
            for (typed, glob) in watch.iter().zip(&globs) {
                if !snapshot.has_match(glob)? {
                    return Err(Error::invalid(typed, "it matches no file"));
                }
            }
        }
        Ok(Citation::Check { argv, watch: globs })
    }

    pub(crate) fn checks(&self) -> Checks<'_> {
        Checks { workspace: self, snapshot: None, digests: HashMap::default() }
    }

    fn inputs(&self, argv: &[String], program: Option<PathBuf>) -> BTreeSet<PathBuf> {
        let mut paths = self.paths_named_by(argv);
        paths.extend(program);
        paths
    }
}

/// Examines the checks of one batch, listing the workspace at most once.
pub(crate) struct Checks<'a> {
    workspace: &'a Workspace,
    snapshot: Option<Snapshot<'a>>,
    digests: HashMap<Vec<String>, Digest>,
}

impl Checks<'_> {
    pub(crate) fn examine(&mut self, check: Check<'_>) -> Finding {
        let unavailable = |error: Error| Finding::Unavailable { why: error.to_string() };
        self.last_run(check).unwrap_or_else(unavailable)
    }

    fn last_run(&mut self, check @ Check { argv, watch }: Check<'_>) -> Result<Finding, Error> {
        let command = command_line(argv);
        if !self.workspace.is_allowed(argv) {
            let quoted = shell_words::quote(&command);
            let why = format!(
                "the command is not allowed here; a person can run `holo allow {quoted}`, \
                 then `holo recheck`"
            );
            return Ok(Finding::Unavailable { why });
        }
        let why = match allowlist::read::<RecordedRun>(&self.workspace.result_file(argv, watch)?) {
            Some(run) if self.still_counts(&run, check)? => return Ok(run.finding),
            Some(_) => format!("files changed since `{command}` last ran; run `holo recheck`"),
            None => format!("`{command}` has not run here; run `holo recheck`"),
        };
        Ok(Finding::Unavailable { why })
    }

    fn still_counts(
        &mut self,
        run: &RecordedRun,
        Check { argv, watch }: Check<'_>,
    ) -> Result<bool, Error> {
        let snapshot = match &mut self.snapshot {
            Some(snapshot) => snapshot,
            empty => empty.insert(Snapshot::take(self.workspace)?),
        };
        if !self.digests.contains_key(watch) {
            self.digests.insert(watch.to_vec(), snapshot.watched(watch)?);
        }
        let inputs = self.workspace.inputs(argv, run.program.clone());
        Ok(self.digests[watch] == run.files && snapshot.named(&inputs, watch)? == run.named)
    }
}
