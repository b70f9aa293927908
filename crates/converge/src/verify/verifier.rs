//! Runs the commands that decide whether the work is done, in order and within their limits.

use std::ffi::OsString;
use std::path::PathBuf;

use holo_evidence::{Request, Workspace, command_line, process};
use holo_process::{Ending, Limits};
use holo_receipts::Citation;

use super::confinement::{self, Confinement};
use super::failure::Failure;
use crate::Task;
use crate::error::{Error, Result};

const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// The checks of the plan's steps, and then the command that checks the whole request.
pub(crate) struct Verifier {
    checks: Vec<Check>,
    limits: Limits,
    writable: Vec<PathBuf>,
    pub(crate) confinement: Confinement,
}

struct Check {
    step: Option<String>,
    argv: Vec<String>,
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
        Ok(Self { checks, limits, writable, confinement: Confinement::probe(task.confine)? })
    }

    /// The command that checks the whole request.
    pub(crate) fn command(&self) -> String {
        self.commands().last().unwrap_or_default()
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = String> {
        self.checks.iter().map(|check| command_line(&check.argv))
    }

    /// The first check that fails, if any does.
    pub(crate) fn run(
        &self,
        environment: &Environment,
        is_interrupted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Failure>> {
        let writable = [&self.writable[..], &environment.writable].concat();
        let limits = self.limits;
        for Check { step, argv } in &self.checks {
            let mut command = process::command(&argv[0], &argv[1..], &environment.dir);
            command.envs(environment.variables.iter().cloned());
            let supervise = || holo_process::supervise(command, limits, is_interrupted);
            let (ending, output) = (self.confinement.run(&writable, supervise)?)
                .map_err(|source| Error::CannotVerify { program: argv[0].clone(), source })?;
            let ending = match ending {
                Ending::Cancelled => return Err(Error::Interrupted),
                Ending::Exited(status) if status.success() => continue,
                Ending::Exited(status) => (status.code())
                    .map_or_else(|| format!("ended by {status}"), |code| format!("exited {code}")),
                Ending::TimedOut => format!("was stopped after {:?}", limits.time),
                Ending::TooMuchOutput => "was stopped after 16 MiB of output".into(),
            };
            let output = output.replace(&format!("{}/", environment.dir.display()), "");
            return Ok(Some(Failure::new(step.clone(), command_line(argv), ending, &output)));
        }
        Ok(None)
    }
}
