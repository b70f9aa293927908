//! The `holo` command: translates a command line into library calls. It has no rules of its own.

mod args;
mod background;
mod commands;
mod context;
mod failure;
mod grounds;
mod hints;
mod holosim;
mod input;
mod model;
mod progress;
mod render;
mod signing;

use std::process::ExitCode;

use crate::args::Invocation;

fn main() -> ExitCode {
    let outcome = Invocation::read().and_then(Invocation::run);
    outcome.unwrap_or_else(|failure| failure.report(args::wants_json()))
}
