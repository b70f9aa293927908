//! Times the real `holo` command beside its baselines, as ratios within one run.
//! `cargo xtask bench` builds both and runs this; docs/research/performance.md has the method.

mod budget;
mod check;
mod cycles;
mod embed;
mod ledger;
mod mcp;
mod measure;
mod postgres;
mod python;
mod recall;
mod repository;
mod resume;
mod script;
mod sync;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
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
    /// Run the groups in this process, and print only their rows
    #[arg(long, hide = true)]
    rows: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Import, verify and the daily commands
    Ledger,
    /// The packet at 10,000 and 100,000 cited claims
    Resume,
    /// The packet in a large tree, just after a branch switch
    Switch,
    /// The hooks, and search by meaning, at 100,000 claims; needs the model hub
    Recall,
    /// Checking an instruction file against a long history
    Check,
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
    /// The embedding model beside ONNX Runtime; needs Python, pip and the model hub
    Embed,
    /// A write from Python beside the same in Rust; needs Python
    Python,
}

fn main() -> Result<()> {
    let Options { holo, groups, shrink, rows } = Options::parse();
    if rows {
        return groups.iter().try_for_each(|group| group.run(&holo.canonicalize()?, shrink.max(1)));
    }
    measure::print_heading();
    // Each has its own process: memory that one had used would hide growth in the next, and count
    // towards the peak of every command that it starts.
    let groups = if groups.is_empty() { Group::value_variants() } else { &groups };
    for group in groups.iter().filter_map(Group::to_possible_value) {
        let mut alone = Command::new(env::current_exe()?);
        alone.args(["--rows", &format!("--shrink={shrink}"), group.get_name(), "--holo"]);
        ensure!(alone.arg(&holo).status()?.success(), "`{}` failed", group.get_name());
    }
    Ok(())
}

impl Group {
    fn run(self, holo: &Path, shrink: usize) -> Result<()> {
        // The usual size, and ten times that.
        let sizes = |usual: usize| [usual / shrink, usual * 10 / shrink].into_iter();
        match self {
            Self::Ledger => sizes(100_000).try_for_each(|entries| ledger::run(holo, entries)),
            Self::Resume => resume::warm(holo, 2_000 / shrink),
            Self::Switch => sizes(10_000)
                .try_for_each(|files| resume::after_switch(holo, 2_000 / shrink, files)),
            Self::Recall => recall::run(holo, 100_000 / shrink),
            Self::Check => sizes(1_000).try_for_each(|commits| check::run(holo, commits.max(40))),
            Self::Sync => sizes(100_000).try_for_each(|entries| sync::run(holo, entries)),
            Self::Postgres => sizes(10).try_for_each(|writes| postgres::run(writes.max(1))),
            Self::Budget => sizes(100_000).try_for_each(budget::run),
            Self::Cycles => sizes(10_000).try_for_each(|cycles| cycles::run(holo, cycles as u64)),
            Self::Mcp => mcp::run(holo, sizes(10_000)),
            Self::Embed => embed::run(shrink),
            Self::Python => sizes(1_000).try_for_each(|writes| python::run(writes.max(1))),
        }
    }
}
