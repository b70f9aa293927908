//! Runs the commands that decide whether the work is done, in order and within their limits.

use std::ffi::OsString;
use std::path::PathBuf;

use holo_evidence::{Request, Workspace, command_line, process};
use holo_process::{Ending, Limits};
use holo_receipts::Citation;

use super::confinement::{self, Confinement};
use super::failure::Failure;
use super::runner::naming_variables;
use super::tally::Tally;
use crate::Task;
use crate::error::{Error, Result};

const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// The checks of the plan's steps, and then the command that checks the whole request.
pub(crate) struct Verifier {
    checks: Vec<Check>,
    limits: Limits,
    writable: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
    pub(crate) confinement: Confinement,
}

struct Check {
    step: Option<String>,
    argv: Vec<String>,
}

/// One run of one check.
pub(crate) struct CheckRun {
    /// `None` if it exited 0.
    pub(crate) failure: Option<Failure>,
    pub(crate) tally: Tally,
}

/// Where a verifier runs, where it may write, and which variables are set for it.
pub(crate) struct Environment {
    pub(crate) dir: PathBuf,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
}

impl Verifier {
    pub(crate) fn new(workspace: &Workspace, task: &Task, command: &str) -> Result<Self> {
        let steps = task.plan.checks().map(|(step, command)| (Some(step), command));
        let mut checks = Vec::new();
        for (step, command) in steps.chain([(None, command)]) {
            let request = Request::Check { command: command.into(), watch: Vec::new() };
            if let Citation::Check { argv, .. } = workspace.capture(&request)? {
                checks.push(Check { step: step.map(str::to_owned), argv });
            }
        }
        let mut writable = confinement::tool_dirs(workspace.root());
        writable.extend_from_slice(&task.writable);
        let limits = Limits { time: task.timeout, output: MAX_OUTPUT_BYTES };
        let (variables, confinement) =
            (naming_variables(workspace.dir()), Confinement::probe(task.confine)?);
        Ok(Self { checks, limits, writable, variables, confinement })
    }

    /// The command that checks the whole request.
    pub(crate) fn command(&self) -> String {
        self.commands().last().unwrap_or_default()
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = String> {
        self.checks.iter().map(|check| command_line(&check.argv))
    }

    /// What each check reported, or else the first one's failure.
    pub(crate) fn run(
        &self,
        environment: &Environment,
        is_interrupted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Result<Vec<Tally>, Failure>> {
        let mut passed = Vec::new();
        for run in self.runs(environment, is_interrupted) {
            match run? {
                CheckRun { failure: Some(failure), .. } => return Ok(Err(failure)),
                CheckRun { tally, .. } => passed.push(tally),
            }
        }
        Ok(Ok(passed))
    }

    /// Runs each check in turn, when it is asked for.
    pub(crate) fn runs(
        &self,
        environment: &Environment,
        is_interrupted: &(dyn Fn() -> bool + Sync),
    ) -> impl Iterator<Item = Result<CheckRun>> {
        (0..self.checks.len()).map(move |check| self.run_check(check, environment, is_interrupted))
    }

    pub(crate) fn run_check(
        &self,
        check: usize,
        environment: &Environment,
        is_interrupted: &(dyn Fn() -> bool + Sync),
    ) -> Result<CheckRun> {
        let (argv, limits) = (&self.checks[check].argv, self.limits);
        let writable = [&self.writable[..], &environment.writable].concat();
        let mut command = process::command(&argv[0], &argv[1..], &environment.dir);
        command.envs(self.variables.iter().chain(&environment.variables).cloned());
        let supervise =
            || holo_process::supervise_keeping(command, limits, limits.output, is_interrupted);
        let (ending, output) = (self.confinement.run(&writable, supervise)?)
            .map_err(|source| Error::CannotVerify { program: argv[0].clone(), source })?;
        let ending = match ending {
            Ending::Cancelled => return Err(Error::Interrupted),
            Ending::Exited(status) if status.success() => None,
            Ending::Exited(status) => Some(
                (status.code())
                    .map_or_else(|| format!("ended by {status}"), |code| format!("exited {code}")),
            ),
            Ending::TimedOut => Some(format!("was stopped after {:?}", limits.time)),
            Ending::TooMuchOutput => Some("was stopped after 16 MiB of output".into()),
        };
        let output = output.replace(&format!("{}/", environment.dir.display()), "");
        let failure = ending.map(|ending| self.failure(check, ending, &output));
        Ok(CheckRun { failure, tally: Tally::read(&output) })
    }

    pub(crate) fn failure(&self, check: usize, ending: String, output: &str) -> Failure {
        let Check { step, argv } = &self.checks[check];
        Failure::new(step.clone(), command_line(argv), ending, output)
    }
}
