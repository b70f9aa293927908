//! Runs other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};

/// Runs `command` with our own output, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}

/// Runs `command` with our own standard error, and returns its standard output unless it fails.
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", output.status);
    Ok(output.stdout)
}

/// Runs a `cargo build`, and returns all that it compiled or found up to date.
pub(crate) fn artifacts(cargo: &mut Command) -> Result<Vec<Artifact>> {
    let messages = output(cargo.arg("--message-format=json-render-diagnostics"))?;
    let built = Message::parse_stream(messages.as_slice()).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    Ok(built.collect())
}

/// Builds the binary `name` with these further arguments to cargo, and returns where it is.
pub(crate) fn build(root: &Path, name: &str, args: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--bin", name]).args(args).current_dir(root);
    let built = artifacts(&mut cargo).with_context(|| format!("{name} does not build"))?;
    let mut named = built.into_iter().filter(|artifact| artifact.target.name == name);
    let binary = named.find_map(|artifact| artifact.executable);
    Ok(binary.with_context(|| format!("cargo built no {name}"))?.into())
}
