//! Times `examine` beside `git status`: `cargo bench -p holo-evidence [-- FILES]`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use holo_evidence::{Cited, Request, Workspace};
use holo_receipts::Finding;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The first this many files are cited, five times each.
const CITED: usize = 2_000;

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let files = env::args().find_map(|arg| arg.parse().ok()).unwrap_or(CITED).max(CITED);
    let dir = tempfile::tempdir()?;
    let root = dir.path();
    git(root, "init -qb main")?;
    for n in 0..files {
        fs::create_dir_all(root.join(format!("src/{}", n / 20)))?;
        fs::write(root.join(name(n)), source(n, 0)?)?;
    }
    git(root, "add -A")?;
    git(root, "commit -qm main")?;

    let workspace = Workspace::discover(root)?;
    let selectors = ["", ":2", ":9-11", "::handler_3", "::handler_9"];
    let typed = (0..CITED).flat_map(|n| selectors.map(|selector| name(n) + selector));
    let started = Instant::now();
    let citations = typed.map(|typed| Ok(workspace.capture(&Request::Cite(typed))?));
    let citations = citations.collect::<Result<Vec<_>>>()?;
    println!("{files} files; {} citations captured in {:.0?}", citations.len(), started.elapsed());

    let commit = workspace.commit();
    let cited = |citation| Cited { citation, commit: commit.as_deref() };
    let batch: Vec<_> = citations.iter().map(cited).collect();
    let report = |state: &str| -> Result<()> {
        // Let the files' stamps settle, and git refresh its index.
        thread::sleep(Duration::from_millis(1100));
        git(root, "status --porcelain")?;
        let mut stale = 0;
        let mut examine = || {
            let workspace = Workspace::discover(root)?.with_cache(root.join(".git/holo/cache"));
            let holds = |found: &&Finding| matches!(found, Finding::Same | Finding::Moved { .. });
            stale = batch.len() - workspace.examine(&batch).iter().filter(holds).count();
            Ok(())
        };
        let (first, warm) = (median(1, &mut examine)?, median(15, &mut examine)?);
        let status = median(15, || git(root, "status --porcelain"))?;
        println!("{state}: first {first:.1?}, warm {warm:.1?}, git {status:.1?}, {stale} stale");
        Ok(())
    };
    report("unchanged")?;

    git(root, "switch -qc edited")?;
    for n in (0..files).step_by(10) {
        fs::write(root.join(name(n)), source(n, 1)?)?;
    }
    git(root, "commit -qam edited")?;
    report("a tenth edited")?;

    for n in (1..CITED).step_by(100) {
        fs::rename(root.join(name(n)), root.join(format!("src/renamed_{n}.rs")))?;
        fs::remove_file(root.join(name(n + 1)))?;
    }
    git(root, "add -A")?;
    git(root, "commit -qm moved")?;
    report("also 20 renamed, 20 deleted")?;

    git(root, "switch -q main")?;
    report("switched back")?;
    git(root, "switch -q edited")?;
    report("switched again")
}

fn name(n: usize) -> String {
    format!("src/{}/module_{n}.rs", n / 20)
}

/// Twelve functions, of which `edit` changes the fourth.
fn source(n: usize, edit: usize) -> Result<String> {
    let mut text = String::new();
    for f in 0..12 {
        let limit = n + if f == 3 { edit } else { 0 };
        writeln!(text, "pub fn handler_{f}(request: &Request) -> usize {{")?;
        writeln!(text, "    request.field_{n}_{f}.len().min({limit})\n}}\n")?;
    }
    Ok(text)
}

fn git(root: &Path, args: &str) -> Result<()> {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]);
    let output = git.args(args.split(' ')).current_dir(root).output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr)?.into()) }
}

fn median(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let time = |_| {
        let started = Instant::now();
        work().map(|()| started.elapsed())
    };
    let mut times = (0..runs).map(time).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[runs / 2])
}
