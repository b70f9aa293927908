//! Finds the programs that the tests need, or else installs them in the cache.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) fn ollama(cache: &Path) -> Result<PathBuf> {
    find_or_install("ollama", &cache.join("conda"), |prefix| {
        // The build string keeps CUDA out.
        let create = ["create", "--yes", "--channel=conda-forge", "ollama=*=cpu*", "--prefix"];
        run(Command::new("micromamba").args(create).arg(prefix))
    })
}

/// Hugging Face's own client.
pub(crate) fn hf(cache: &Path) -> Result<PathBuf> {
    find_or_install("hf", &cache.join("venv"), |prefix| {
        run(Command::new("python3").args(["-m", "venv"]).arg(prefix))?;
        run(Command::new(prefix.join("bin/pip")).args(["install", "huggingface_hub"]))
    })
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {said}");
    Ok(())
}

fn find_or_install(
    name: &str,
    prefix: &Path,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let (path, bin) = (env::var_os("PATH").unwrap_or_default(), prefix.join("bin"));
    let places = env::split_paths(&path).chain([bin.clone()]);
    if let Some(found) = places.map(|place| place.join(name)).find(|it| it.is_file()) {
        return Ok(found);
    }
    install(prefix).with_context(|| format!("{name} is not on the PATH, and was not installed"))?;
    Ok(bin.join(name))
}
