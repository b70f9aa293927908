//! Times the MCP server. That needs the official client, so a script does it.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::time;

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../e2e/mcp");

pub(crate) fn run(holo: &Path, sizes: impl Iterator<Item = usize>) -> Result<()> {
    time(Command::new("npm").args(["ci", "--no-audit", "--no-fund"]).current_dir(SUITE))?;
    for facts in sizes {
        for grouped in [1, 10] {
            let mut script = Command::new("node");
            script.args(["bench.js", &format!("--facts={facts}"), &format!("--grouped={grouped}")]);
            let status = script.env("HOLO", holo).current_dir(SUITE).status()?;
            ensure!(status.success(), "{script:?} failed");
        }
    }
    Ok(())
}
