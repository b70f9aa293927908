//! Runs the tests that need a server, a browser or another client: each package under e2e/.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{dist, process};

const MODELS: &str = "models";
const CLIENTS: &str = "clients";
const PACKAGES: &str = "packages";
const NPM_CI: [&str; 3] = ["ci", "--no-audit", "--no-fund"];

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
    /// Test the packages that `cargo xtask dist` wrote here, instead of unoptimised ones
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,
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
    // The packages bring a binary of their own, and take the longest to build.
    let packages = suites.extract_if(.., |suite| suite.ends_with(PACKAGES)).next();
    if !suites.is_empty() {
        test_binary(root, &suites, options, named == Some(CLIENTS))?;
    }
    packages.map_or(Ok(()), |suite| test_packages(root, &suite, options))
}

fn test_binary(root: &Path, suites: &[PathBuf], options: &Options, clients: bool) -> Result<()> {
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
        process::run(&mut npm(suite, &NPM_CI))?;
        process::run(npm(suite, &["test"]).env("HOLO", &holo))?;
        if clients {
            let filter = options.clients.as_deref().filter(|filter| !filter.is_empty());
            let pattern = format!("--test-name-pattern={}", filter.unwrap_or("."));
            process::run(npm(suite, &["run", CLIENTS, "--", &pattern]).env("HOLO", &holo))?;
        }
    }
    Ok(())
}

fn test_packages(root: &Path, suite: &Path, options: &Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let packages = if let Some(packages) = &options.packages {
        fs_err::canonicalize(packages)?
    } else {
        dist::run(root, scratch.path(), "trial")?;
        scratch.path().to_owned()
    };
    process::run(&mut npm(suite, &NPM_CI))?;
    process::run(npm(suite, &["test"]).env("HOLO_PACKAGES", packages))
}

fn npm(suite: &Path, args: &[&str]) -> Command {
    let mut npm = Command::new("npm");
    npm.args(args).current_dir(suite);
    npm
}
