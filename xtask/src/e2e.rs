//! Runs the tests that need a server, a browser or another client: each package under e2e/.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the suite in this folder of e2e/
    suite: Option<String>,
    /// Test this binary instead of building one
    #[arg(long)]
    holo: Option<PathBuf>,
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    let mut suites = crate::list(&root.join("e2e"))?;
    suites.retain(|suite| {
        ["package.json", "Cargo.toml"].iter().any(|manifest| suite.join(manifest).is_file())
            && options.suite.as_ref().is_none_or(|it| suite.ends_with(it))
    });
    ensure!(!suites.is_empty(), "there is no such suite in e2e/");
    let holo = match &options.holo {
        Some(holo) => fs_err::canonicalize(holo)?,
        None => process::build(root, "holo", &[])?,
    };
    for suite in suites {
        if let Some(name) = suite.file_name().filter(|_| suite.join("Cargo.toml").is_file()) {
            // Selecting the workspace reuses what `cargo test --workspace` built.
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["test", "--workspace", "--test"]).arg(name).args(["--", "--ignored"]);
            process::run(cargo.current_dir(root).env("HOLO", &holo))?;
            continue;
        }
        for args in [&["ci", "--no-audit", "--no-fund"][..], &["test"]] {
            process::run(Command::new("npm").args(args).current_dir(&suite).env("HOLO", &holo))?;
        }
    }
    Ok(())
}
