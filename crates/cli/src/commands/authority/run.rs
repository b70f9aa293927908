//! `holo run`: uses a permit to run a command.

use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::authority::Terms;
use holo_text::plain::quote;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::read_permit;

/// Use a permit to run the exact command that it was signed for
///
/// The scripts that it names must be as they were at signing. The use is recorded before the
/// command starts. When the permit is refused, nothing runs and the exit status is 1. Otherwise the
/// output and the status are the command's own.
#[derive(Args)]
pub(crate) struct Run {
    /// The permit [default: one that `holo permit issue` kept for this command]
    #[arg(long, value_name = "FILE")]
    permit: Option<PathBuf>,
    /// The command and its arguments; no shell reads them
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Run {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let program = &self.command[0];
        self.redeem(context, which::which(program).is_ok())?;
        become_process(Command::new(program).args(&self.command[1..])).map_err(|error| {
            let message = format!("cannot run {}: {error}", quote(program));
            Failure::environment(ErrorCode::CannotRun, message)
                .with_hint("that use of the permit is spent all the same")
        })
    }

    fn redeem(&self, context: &Context, can_run: bool) -> Result<(), Failure> {
        let permit = self.permit.as_deref().map(read_permit).transpose()?;
        let ledger = context.ledger()?;
        if !can_run {
            let Terms { action, target, .. } = ledger.permits().terms_to_run(&self.command);
            let examined = permit.map(|permit| ledger.permits().examine(&permit, action, target));
            examined.transpose()?;
            let message = format!("{} is not a program that can be run", quote(&self.command[0]));
            return Err(Failure::bad_input(ErrorCode::NoSuchProgram, message)
                .with_hint("check the PATH and the file's mode; no permit was spent"));
        }
        match ledger.permits().redeem_to_run(&self.command, permit.as_ref()).map_err(Failure::from)
        {
            Err(failure) if failure.code == ErrorCode::ScriptChanged => {
                Err(failure.with_hint("a person can read the change, and sign a new permit"))
            }
            redeemed => redeemed.map(drop),
        }
    }
}

/// Replaces this process, so that signals, the terminal and the status are the command's own.
#[cfg(unix)]
fn become_process(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_process(command: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}
