//! Runs the tests that need a server, a browser or another client: each package under e2e/.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_metadata::MetadataCommand;
use holo_postgres::throwaway::Server;

use crate::venv::Venv;
use crate::{dist, process};

const MODELS: &str = "models";
const CLIENTS: &str = "clients";
const PACKAGES: &str = "packages";
const PYTHON: &str = "python";
const REQUIREMENTS: &str = "requirements.txt";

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

/// A folder of e2e/.
struct Suite {
    name: String,
    dir: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Rust,
    Npm,
    Python,
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    let named = match options {
        Options { models: Some(_), .. } => Some(MODELS),
        Options { clients: Some(_), .. } => Some(CLIENTS),
        Options { suite, .. } => suite.as_deref(),
    };
    let suites = crate::list(&root.join("e2e"))?.into_iter().filter_map(Suite::at);
    let suites =
        suites.filter(|suite| named.map_or(suite.name != MODELS, |name| suite.name == name));
    // The packages bring a binary of their own, and take the longest to build.
    let (of_packages, of_binary): (Vec<_>, Vec<_>) =
        suites.partition(|suite| [PACKAGES, PYTHON].contains(&suite.name.as_str()));
    ensure!(of_packages.len() + of_binary.len() > 0, "there is no such suite in e2e/");

    if !of_binary.is_empty() {
        let holo = match &options.holo {
            Some(holo) => fs_err::canonicalize(holo)?,
            None => process::build(root, "holo", &[])?,
        };
        for suite in of_binary {
            suite.test_binary(&holo, options, named == Some(CLIENTS))?;
        }
    }
    if !of_packages.is_empty() {
        let scratch = tempfile::tempdir()?;
        if options.packages.is_none() {
            dist::run(root, scratch.path(), "trial")?;
        }
        let packages = fs_err::canonicalize(options.packages.as_deref().unwrap_or(scratch.path()))?;
        of_packages.iter().try_for_each(|suite| suite.test_packages(&packages))?;
    }
    Ok(())
}

impl Suite {
    fn at(dir: PathBuf) -> Option<Self> {
        let kinds =
            [("Cargo.toml", Kind::Rust), ("package.json", Kind::Npm), (REQUIREMENTS, Kind::Python)];
        let (_, kind) = kinds.into_iter().find(|(manifest, _)| dir.join(manifest).is_file())?;
        Some(Self { name: dir.file_name()?.to_str()?.to_owned(), dir, kind })
    }

    fn test_binary(&self, holo: &Path, options: &Options, with_clients: bool) -> Result<()> {
        let mut tests = self.prepare()?;
        if self.name == MODELS {
            // One model takes every core, and what it says is worth reading.
            tests.args(["--test-threads=1", "--show-output"]).args(&options.models);
        }
        process::run(tests.env("HOLO", holo))?;
        if with_clients {
            let filter = options.clients.as_deref().filter(|filter| !filter.is_empty());
            let pattern = format!("--test-name-pattern={}", filter.unwrap_or("."));
            process::run(self.command("npm", &["run", CLIENTS, "--", &pattern]).env("HOLO", holo))?;
        }
        Ok(())
    }

    fn test_packages(&self, packages: &Path) -> Result<()> {
        let mut tests = self.prepare()?;
        if self.name == PACKAGES {
            return process::run(tests.env("HOLO_PACKAGES", packages));
        }
        let venv = self.venv()?;
        let wheel = ["--force-reinstall", "--no-index", "holo-invariant", "--find-links"];
        process::run(venv.pip_install().args(wheel).arg(packages))?;
        let server = Server::start()?;
        process::run(tests.env("HOLO", venv.program("holo")).env("DATABASE_URL", server.url()))
    }

    /// Installs what its tests need, and returns the command that runs them.
    fn prepare(&self) -> Result<Command> {
        Ok(match self.kind {
            // Selecting the workspace reuses what `cargo test --workspace` built.
            Kind::Rust => self.command(
                env!("CARGO"),
                &["test", "--workspace", "--test", &self.name, "--", "--ignored"],
            ),
            Kind::Python => self.command(self.venv()?.python(), &["-m", "unittest", "--verbose"]),
            Kind::Npm => {
                process::run(&mut self.command("npm", &["ci", "--no-audit", "--no-fund"]))?;
                let mut tests = self.command("npm", &["test"]);
                if self.dir.join(REQUIREMENTS).is_file() {
                    tests.env("VENV_BIN", self.venv()?.programs());
                }
                tests
            }
        })
    }

    fn venv(&self) -> Result<Venv> {
        let metadata = MetadataCommand::new().current_dir(&self.dir).no_deps().exec()?;
        let dir = metadata.target_directory.join("venvs").join(&self.name);
        Venv::install(dir.into(), &self.dir.join(REQUIREMENTS))
    }

    fn command(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.dir);
        command
    }
}
