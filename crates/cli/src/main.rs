//! The `holo` command. It parses the command line, calls the libraries and prints their answers.

mod clients;
mod commands;
mod config;
mod context;
mod embedder;
mod failure;
mod flags;
mod help;
mod holosim;
mod input;
mod invocation;
mod out_file;
mod output;
mod progress;
mod render;
mod replies;
mod server;
mod signing;

use std::process::ExitCode;

use invocation::Invocation;

fn main() -> ExitCode {
    let outcome = Invocation::read().and_then(Invocation::run);
    outcome.unwrap_or_else(|failure| failure.report(invocation::wants_json()))
}
