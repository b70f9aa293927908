//! The repository's own checks and generators: `cargo xtask --help`. One module per task.

mod bench;
mod conformance;
mod dist;
mod e2e;
mod lint;
mod package;
mod process;
mod readmes;
mod rot;
mod schemas;
mod torture;
mod venv;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

/// The repository's own checks and generators.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the layers of the crate graph, and that pure crates stay pure
    Lint,
    /// Generate schemas/ from the types
    Schemas {
        /// Write nothing, and fail if the files are out of date
        #[arg(long)]
        check: bool,
    },
    /// Generate each library's README from its crate documentation
    Readmes {
        /// Write nothing, and fail if one is out of date
        #[arg(long)]
        check: bool,
    },
    /// Package every crate, then install holo and use the libraries from those packages alone
    Package,
    /// Build the wheel, the npm packages and the archive for this platform
    ///
    /// It needs Python 3.11 or later, with which it installs its other tools under target/dist.
    Dist {
        /// Write them here, replacing only files of the same names
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The Cargo profile; `trial` compiles sooner, and runs slower
        #[arg(long, value_name = "NAME", default_value = "release")]
        profile: String,
    },
    /// Run the language-neutral cases under fixtures/
    Conformance(conformance::Options),
    /// Score symbol citations between two revisions of a repository, against another parser
    Rot(rot::Options),
    /// Run the tests that need node, a server or a browser
    E2e(e2e::Options),
    /// Inject disk faults, then kill the real binary under load, and check that nothing is lost
    Torture(torture::Options),
    /// Time the release binary beside its baselines
    Bench {
        /// The groups to run, and their options; `-- --help` lists both
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Lint => lint::run(root()),
        Task::Schemas { check: true } => schemas::check(&root().join("schemas")),
        Task::Schemas { check: false } => schemas::write(&root().join("schemas")),
        Task::Readmes { check } => readmes::run(root(), check),
        Task::Package => package::run(root()),
        Task::Dist { out, profile } => dist::run(root(), &out, &profile),
        Task::Conformance(options) => conformance::run(root(), &options),
        Task::Rot(options) => rot::run(&options),
        Task::E2e(options) => e2e::run(root(), &options),
        Task::Torture(options) => torture::run(root(), &options),
        Task::Bench { args } => bench::run(root(), &args),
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

/// The paths in `directory`, sorted.
fn list(directory: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs_err::read_dir(directory)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}

/// Fails with every problem at once, so that one run shows all there is to fix.
fn refuse(problems: &[String]) -> Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\nerror: "));
    Ok(())
}
