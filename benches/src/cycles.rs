//! Measures the operations, time and memory of one wake, after 100 cycles and after many.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{fs, io};

use anyhow::{Result, ensure};
use holo_agent::wake::{self, Waker};
use holo_cycle::Counts;
use holo_disk::{Device, Disk, Op};
use holo_ledger::{Ledger, Workspace};

use crate::measure::{Target, interleave, met, own_kib, print_row};
use crate::repository::Repository;

const EARLY: u64 = 100;
const ROUNDS: usize = 15;
/// What the resident memory may grow by and still be flat: the allocator keeps a little.
const SLACK_KIB: u64 = 1024;

/// Counts file operations. While the history is being built up, it leaves out the syncs.
#[derive(Default)]
struct Meter {
    operations: AtomicUsize,
    skips_syncs: AtomicBool,
}

/// What one wake costs an engine that has stayed open all along.
#[derive(Debug, PartialEq)]
struct Cost {
    store: Counts,
    files: usize,
}

impl Device for Meter {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        self.operations.fetch_add(1, Relaxed);
        let is_sync = matches!(op, Op::Sync(_) | Op::SyncAll(_) | Op::SyncDir(_));
        if is_sync && self.skips_syncs.load(Relaxed) { Ok(()) } else { op.perform() }
    }
}

pub(crate) fn run(holo: &Path, cycles: u64) -> Result<()> {
    let (long, short) = (prepare(holo)?, prepare(holo)?);
    run_cycles(&short, [EARLY])?;
    let [(early, early_kib), (late, late_kib)] = run_cycles(&long, [EARLY, cycles.max(2 * EARLY)])?;
    let shown = |Cost { store, files }: &Cost| {
        format!("{} reads, {} writes, {files} file operations", store.reads, store.writes)
    };
    println!(
        "| one wake after {cycles} cycles: {} | | | after {EARLY}: {} | | | the same: {} |",
        shown(&late),
        shown(&early),
        met(late == early),
    );
    if let (Some(early), Some(late)) = (early_kib, late_kib) {
        println!(
            "| resident after {cycles} cycles in one process | | {late} KiB | after {EARLY}: {early} \
             KiB | | | within {SLACK_KIB} KiB: {} |",
            met(late <= early + SLACK_KIB),
        );
    }
    let samples = interleave(ROUNDS, |_| long.holo(&["wake"]), |_| short.holo(&["wake"]))?;
    let against = format!("after {EARLY} ({} MiB)", samples[1].peak_bytes >> 20);
    print_row(&format!("`holo wake` after {cycles} cycles"), &against, samples, Target::None);
    Ok(())
}

/// A store under the standard policy, with a stale claim for each wake to look at.
fn prepare(holo: &Path) -> Result<Repository> {
    let repository = Repository::new(holo)?;
    fs::write(repository.path("app.toml"), "port = 8080")?;
    repository.holo(&["remember", "The port is 8080", "--cite", "app.toml#port"])?;
    repository.holo(&["key", "new", "--no-passphrase"])?;
    repository.holo(&["policy", "set"])?;
    fs::write(repository.path("app.toml"), "port = 9090")?;
    Ok(repository)
}

/// Wakes until each number of cycles has run, and measures there.
fn run_cycles<const N: usize>(
    repository: &Repository,
    marks: [u64; N],
) -> Result<[(Cost, Option<u64>); N]> {
    let ledger = Ledger::open(Workspace::at(&repository.path(""))?, None)?;
    let meter = Arc::<Meter>::default();
    let mut waker = Waker::new(&ledger, wake::home(&ledger)?.on(Disk::on(meter.clone())).open()?);
    let mut measured = Vec::new();
    for mark in marks {
        meter.skips_syncs.store(true, Relaxed);
        while waker.wake(None)?.cycle.0 < mark {}
        meter.skips_syncs.store(false, Relaxed);
        let mut costs = Vec::new();
        for _ in 0..3 {
            waker.take_counts();
            meter.operations.store(0, Relaxed);
            ensure!(waker.wake(None)?.waiting == 1, "the wake did not see the stale claim");
            costs.push(Cost { store: waker.take_counts(), files: meter.operations.load(Relaxed) });
        }
        // One of the three may have begun a journal segment, which takes a few operations more.
        costs.sort_by_key(|cost| cost.files);
        measured.push((costs.remove(1), own_kib("VmRSS")));
    }
    waker.stop()?;
    measured.try_into().map_err(|_| anyhow::anyhow!("a mark was not measured"))
}
