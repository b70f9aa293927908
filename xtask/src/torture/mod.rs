//! Tries to make holo lose something that it acknowledged.

mod audit;
mod holo;
mod load;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use holo::Holo;
use holo_postgres::throwaway::Server;
use load::Load;

use crate::process;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The legs to run [default: all]
    #[arg(value_enum)]
    legs: Vec<Leg>,
    /// How long each leg runs. A round of simulated faults is always finished
    #[arg(long, default_value_t = 300)]
    seconds: u64,
    /// Repeats the faults and the choices of an earlier run, though not its timing
    #[arg(long)]
    seed: Option<u32>,
    /// Test this binary instead of building one
    #[arg(long)]
    holo: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Leg {
    /// Every fault at every file operation, with simulated power cuts
    Faults,
    /// kill -9 of concurrent writers on two stores that sync with each other
    Kills,
    /// The same with one store in PostgreSQL, whose server crashes every few seconds
    Postgres,
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    let seed = u64::from(options.seed.unwrap_or_else(|| fastrand::u32(..)));
    let duration = Duration::from_secs(options.seconds);
    let binary = || match &options.holo {
        Some(holo) => Ok(fs_err::canonicalize(holo)?),
        None => process::build(root, "holo", &[]),
    };
    println!("seed {seed}");
    for leg in if options.legs.is_empty() { Leg::value_variants() } else { &options.legs } {
        match leg {
            Leg::Faults => faults(root, seed, duration)?,
            Leg::Kills => under_load(&binary()?, None, Load { seed, duration, disturb: None })?,
            Leg::Postgres => {
                let server = Server::start()?;
                let restart = || server.crash().and_then(|()| server.resume());
                let load = Load { seed, duration, disturb: Some(&restart) };
                under_load(&binary()?, Some(&server.url()), load)?;
            }
        }
    }
    Ok(())
}

fn faults(root: &Path, first_seed: u64, duration: Duration) -> Result<()> {
    let (started, mut seed) = (Instant::now(), first_seed);
    while seed == first_seed || started.elapsed() < duration {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--quiet", "--package=holo-store", "--lib", "crash_tests"]);
        cargo.env("HOLO_CRASH_ROUNDS", "1").env("HOLO_CRASH_SEED", seed.to_string());
        process::run(cargo.current_dir(root))?;
        seed += 1;
    }
    println!("faults: {} rounds, nothing lost", seed - first_seed);
    Ok(())
}

/// Runs `load` on two new stores, and audits them. The first is at `url`, if there is one.
fn under_load(binary: &Path, url: Option<&str>, load: Load<'_>) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let local = |name| scratch.path().join(name).display().to_string();
    let stores = [url.map_or_else(|| local("first"), str::to_owned), local("second")];
    let stores = stores.map(|store| Holo::new(binary, scratch.path(), store));
    let outcome =
        load.run(&stores).and_then(|record| audit::run(&stores, &record).map(|()| record));
    let record =
        outcome.with_context(|| format!("the evidence is in {}", scratch.keep().display()))?;
    println!("{record}, nothing lost");
    Ok(())
}
