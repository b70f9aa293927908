//! Runs the tests that need a server, a browser or another client: each package under e2e/.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process;

const MODELS: &str = "models";
const CLIENTS: &str = "clients";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the suite in this folder of e2e/
    suite: Option<String>,
    /// Run only the suite that needs real models, which is otherwise left out
    ///
    /// The first run fetches Ollama and about 1 GB of models. FILTER picks tests by name.
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with = "suite")]
    models: Option<String>,
    /// Run only the real coding agents, whose suite is otherwise just linted and type-checked
    ///
    /// It installs about 1.5 GB from npm, and needs Linux with `unshare` and `ip`. FILTER picks tests
    /// by name.
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with_all = ["suite", "models"])]
    clients: Option<String>,
    /// Test this binary instead of building one
    #[arg(long)]
    holo: Option<PathBuf>,
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    let named = match options {
        Options { models: Some(_), .. } => Some(MODELS),
        Options { clients: Some(_), .. } => Some(CLIENTS),
        Options { suite, .. } => suite.as_deref(),
    };
    let mut suites = crate::list(&root.join("e2e"))?;
    suites.retain(|suite| {
        ["package.json", "Cargo.toml"].iter().any(|manifest| suite.join(manifest).is_file())
            && named.map_or(!suite.ends_with(MODELS), |name| suite.ends_with(name))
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
            if name == MODELS {
                // One model takes every core, and what it says is worth reading.
                cargo.args(["--test-threads=1", "--show-output"]).args(&options.models);
            }
            process::run(cargo.current_dir(root).env("HOLO", &holo))?;
            continue;
        }
        let npm = |args: &[&str]| {
            process::run(Command::new("npm").args(args).current_dir(&suite).env("HOLO", &holo))
        };
        npm(&["ci", "--no-audit", "--no-fund"])?;
        npm(&["test"])?;
        if named == Some(CLIENTS) {
            let filter = options.clients.as_deref().filter(|filter| !filter.is_empty());
            let pattern = format!("--test-name-pattern={}", filter.unwrap_or("."));
            npm(&["run", CLIENTS, "--", &pattern])?;
        }
    }
    Ok(())
}
