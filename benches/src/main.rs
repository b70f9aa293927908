//! Times the real `holo` command beside its baselines, as ratios within one run.
//! `cargo xtask bench` builds both and runs this; docs/performance.md has the method.

mod budget;
mod cycles;
mod ledger;
mod mcp;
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
    /// Divide the sizes by this, for a quick look
    #[arg(long, default_value_t = 1)]
    shrink: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// Import, verify and the daily commands
    Ledger,
    /// The packet at 10,000 and 100,000 cited claims
    Resume,
    /// The packet in a large tree, just after a branch switch
    Switch,
    /// Syncing ten new entries
    Sync,
    /// Sixteen writers on a PostgreSQL server, which must be installed
    Postgres,
    /// Items through the seven decisions
    Budget,
    /// A wake's operations and memory after many cycles
    Cycles,
    /// The MCP server beside the reference memory server; needs npm
    Mcp,
}

fn main() -> Result<()> {
    let Options { holo, groups, shrink } = Options::parse();
    let (holo, shrink) = (holo.canonicalize()?, shrink.max(1));
    let wanted = |group| groups.is_empty() || groups.contains(&group);
    measure::print_heading();
    // The usual size, and ten times that.
    let sizes = |usual: usize| [usual / shrink, usual * 10 / shrink].into_iter();
    if wanted(Group::Ledger) {
        sizes(100_000).try_for_each(|entries| ledger::run(&holo, entries))?;
    }
    if wanted(Group::Resume) {
        resume::warm(&holo, 2_000 / shrink)?;
    }
    if wanted(Group::Switch) {
        sizes(10_000).try_for_each(|files| resume::after_switch(&holo, 2_000 / shrink, files))?;
    }
    if wanted(Group::Sync) {
        sizes(100_000).try_for_each(|entries| sync::run(&holo, entries))?;
    }
    if wanted(Group::Postgres) {
        sizes(10).try_for_each(|writes| postgres::run(writes.max(1)))?;
    }
    if wanted(Group::Budget) {
        sizes(100_000).try_for_each(budget::run)?;
    }
    if wanted(Group::Cycles) {
        sizes(10_000).try_for_each(|cycles| cycles::run(&holo, cycles as u64))?;
    }
    if wanted(Group::Mcp) {
        mcp::run(&holo, sizes(10_000))?;
    }
    Ok(())
}
