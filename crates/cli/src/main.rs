//! The `holo` command: translates a command line into library calls. It has no rules of its own.

mod args;
mod background;
mod commands;
mod context;
mod failure;
mod grounds;
mod input;
mod model;
mod progress;
mod render;
mod signing;

use std::process::ExitCode;

use crate::args::Cli;
use crate::context::Context;

fn main() -> ExitCode {
    let outcome = Cli::read().and_then(|cli| cli.command.run(&Context::enter(cli.global)?));
    outcome.unwrap_or_else(|failure| failure.report(args::wants_json()))
}
