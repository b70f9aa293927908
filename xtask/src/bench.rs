//! Builds the release binary, and runs benches/ on it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process;

pub(crate) fn run(root: &Path, args: &[String]) -> Result<()> {
    let holo = process::build(root, "holo", &["--release"])?;
    let ratios = process::build(root, "ratios", &["--release", "--package", "holo-benches"])?;
    process::run(Command::new(ratios).arg("--holo").arg(holo).args(args))
}
