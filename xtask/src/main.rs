//! The repository's own checks and generators: `cargo xtask --help`. One module per task.

mod lint;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

/// The repository's own checks and generators.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the layers of the crate graph, and that pure crates stay pure
    Lint,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Lint => lint::run(root()),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The workspace's root directory.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Fails with every problem at once, so that one run shows all there is to fix.
fn refuse(problems: &[String]) -> Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\nerror: "));
    Ok(())
}
