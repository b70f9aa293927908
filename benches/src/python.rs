//! Times a write from Python beside the same write in Rust, each to a store of its own.

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use holo_host::Location;
use holo_ledger::Remember;
use serde_json::json;

use crate::measure::{Sample, Target, interleave, print_row, time};
use crate::script::Script;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
/// Where a sync costs nothing, so that no disk hides Python's share.
const MEMORY: &str = "/dev/shm";

pub(crate) fn run(writes: usize) -> Result<()> {
    let extension = build_extension()?;
    let places = [("", env::temp_dir()), (", in memory", MEMORY.into())];
    for (place, parent) in places.iter().filter(|(_, parent)| parent.is_dir()) {
        let (ours, theirs) = (tempfile::tempdir_in(parent)?, tempfile::tempdir_in(parent)?);
        let mut python = Command::new("python3");
        python.arg(Path::new(HERE).join("python_writes.py")).arg(&extension).arg(ours.path());
        python.env("PYTHONPATH", Path::new(HERE).join("../crates/python/python"));
        let mut python = Script::start(python.env_remove("HOLO_STORE"))?;
        let ledger = Location::Own.create(theirs.path())?;

        // Each is like those before it, so its reply carries three more claims.
        let text = |round| format!("Customer {round} prefers invoices by post");
        let in_rust = |round| {
            let (request, start) = (Remember::new(text(round)), Instant::now());
            ledger.remember(&request)?;
            Ok(Sample { time: start.elapsed(), peak_bytes: 0 })
        };
        let samples = interleave(writes, |round| python.time(&json!(text(round))), in_rust)?;
        let name = format!("`remember` from Python, {writes} times{place}");
        print_row(&name, "the same in Rust", samples, Target::AtMost(1.5));
    }
    Ok(())
}

/// It lands beside this program, which is a release build too.
fn build_extension() -> Result<PathBuf> {
    let build = ["build", "--release", "--package", "holo-python"];
    time(Command::new(env!("CARGO")).args(build).current_dir(HERE))?;
    let name = format!("{}holo_python{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    Ok(fs::canonicalize(env::current_exe()?.with_file_name(name))?)
}
