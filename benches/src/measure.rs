//! Times interleaved runs, takes their medians, and prints the table.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) time: Duration,
    pub(crate) peak_bytes: u64,
}

/// What the ratio of a measurement to its baseline should be.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtMost(f64),
    /// Here the ratio is inverted: how many times faster than the baseline.
    Faster(f64),
    None,
}

/// Runs a process to its end, which must be a success.
pub(crate) fn time(command: &mut Command) -> Result<Sample> {
    let stderr = tempfile::NamedTempFile::new()?;
    command.stdout(Stdio::null()).stderr(stderr.reopen()?);
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let time = start.elapsed();
    ensure!(used.status.success(), "{command:?} failed: {}", fs::read_to_string(&stderr)?);
    Ok(Sample { time, peak_bytes: used.rusage.maxrss })
}

/// The most memory that this process has held since this was last asked, where the system tells.
pub(crate) fn own_peak() -> u64 {
    let peak = own_kib("VmHWM").unwrap_or(0) << 10;
    let _ = fs::write("/proc/self/clear_refs", "5");
    peak
}

/// A figure from this process's status on Linux.
pub(crate) fn own_kib(name: &str) -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"))?;
    kib.trim_start_matches(':').trim().parse().ok()
}

/// Takes turns between the two, so that whatever else the machine does falls on both.
/// Each is given the number of the round.
pub(crate) fn interleave(
    rounds: usize,
    mut subject: impl FnMut(usize) -> Result<Sample>,
    mut baseline: impl FnMut(usize) -> Result<Sample>,
) -> Result<[Sample; 2]> {
    let pairs = (0..rounds).map(|round| Ok((subject(round)?, baseline(round)?)));
    let (subject, baseline) = pairs.collect::<Result<(Vec<_>, Vec<_>)>>()?;
    Ok([subject, baseline].map(median))
}

/// The middle time, with the highest peak.
pub(crate) fn median(mut samples: Vec<Sample>) -> Sample {
    samples.sort_by_key(|sample| sample.time);
    let peak_bytes = samples.iter().map(|sample| sample.peak_bytes).max().unwrap_or(0);
    Sample { peak_bytes, ..samples[samples.len() / 2] }
}

/// How the table says whether a target is met.
pub(crate) fn met(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

pub(crate) fn print_heading() {
    println!("| Measured | Time | Peak | Baseline | Time | Ratio | Target |");
    println!("|---|--:|--:|---|--:|--:|---|");
}

pub(crate) fn print_row(
    name: &str,
    against: &str,
    [subject, baseline]: [Sample; 2],
    target: Target,
) {
    let ratio = subject.time.div_duration_f64(baseline.time);
    let (ratio, target) = match target {
        Target::AtMost(most) => {
            (format!("{ratio:.2}x"), format!("at most {most}x: {}", met(ratio <= most)))
        }
        Target::Faster(least) => {
            let speedup = ratio.recip();
            (
                format!("{speedup:.0}x faster"),
                format!("at least {least}x: {}", met(speedup >= least)),
            )
        }
        Target::None => (format!("{ratio:.2}x"), "none".to_owned()),
    };
    let (time, peak, base) = (subject.time, subject.peak_bytes >> 20, baseline.time);
    println!("| {name} | {time:.1?} | {peak} MiB | {against} | {base:.1?} | {ratio} | {target} |");
}
