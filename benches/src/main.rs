//! Times the real `holo` command beside its baselines, as ratios within one run.
//! `cargo xtask bench` builds both and runs this; docs/performance.md has the method.

mod budget;
mod cycles;
mod ledger;
mod measure;
mod postgres;
mod repository;
mod resume;
mod sync;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Options {
    /// The binary to time
    #[arg(long)]
    holo: PathBuf,
    /// Run only these groups
    groups: Vec<Group>,
    /// Divide the large sizes by this, for a quick look
    #[arg(long, default_value_t = 1)]
    shrink: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// Import, verify and the daily commands at 1,000,000 entries
    Ledger,
    /// The packet at 10,000 and 100,000 cited claims
    Resume,
    /// The packet in a tree of 100,000 files, just after a branch switch
    Switch,
    /// Syncing ten new entries at 1,000 and 1,000,000
    Sync,
    /// Sixteen writers on a PostgreSQL server, which must be installed
    Postgres,
    /// Items through the seven decisions
    Budget,
    /// A wake's operations and memory after 100 and 100,000 cycles
    Cycles,
}

fn main() -> Result<()> {
    let Options { holo, groups, shrink } = Options::parse();
    let (holo, shrink) = (holo.canonicalize()?, shrink.max(1));
    let wanted = |group| groups.is_empty() || groups.contains(&group);
    measure::print_heading();
    if wanted(Group::Ledger) {
        ledger::run(&holo, 1_000_000 / shrink)?;
    }
    if wanted(Group::Resume) {
        resume::warm(&holo, 2_000 / shrink)?;
    }
    if wanted(Group::Switch) {
        resume::after_switch(&holo, 2_000 / shrink, 100_000 / shrink)?;
    }
    if wanted(Group::Sync) {
        sync::run(&holo, 1_000_000 / shrink)?;
    }
    if wanted(Group::Postgres) {
        postgres::run(250 / shrink.min(250))?;
    }
    if wanted(Group::Budget) {
        budget::run(1_000_000 / shrink)?;
    }
    if wanted(Group::Cycles) {
        cycles::run(&holo, 100_000 / shrink as u64)?;
    }
    Ok(())
}
