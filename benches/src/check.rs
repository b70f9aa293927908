//! Times checking an instruction file, against the git commands that any such check would need.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::measure::{Sample, Target, interleave, print_row, time};
use crate::repository::{Repository, source_path};

const ROUNDS: usize = 5;
const NOTES: usize = 40;
/// The instruction file is rewritten this many times in the history.
const REVISIONS: usize = 10;
const BASELINE: [&str; 3] = ["blame CLAUDE.md", "grep -c limit", "log --name-status --no-renames"];

/// A history of `commits` commits, each of which edits three of as many files.
pub(crate) fn run(holo: &Path, commits: usize) -> Result<()> {
    let tree = Repository::new(holo)?;
    let stream = tree.path(".git/history");
    fs::write(&stream, history(commits)?)?;
    let mut import = Command::new("git");
    import.args(["fast-import", "--quiet", "--force"]).current_dir(tree.path(""));
    time(import.stdin(File::open(stream)?))?;
    tree.git("reset -q --hard")?;

    let git = |_| {
        let samples = BASELINE.iter().map(|args| Ok(tree.git(args)?.time));
        Ok(Sample { time: samples.sum::<Result<_>>()?, peak_bytes: 0 })
    };
    let samples = interleave(ROUNDS, |_| tree.holo(&["check", "CLAUDE.md"]), git)?;
    let name = format!("`check CLAUDE.md`, {commits} files and commits");
    print_row(&name, "`git blame`, `grep` and `log`", samples, Target::AtMost(5.0));
    Ok(())
}

/// The input for `git fast-import`.
fn history(commits: usize) -> Result<String> {
    let mut stream = String::new();
    for commit in 0..commits {
        writeln!(stream, "commit refs/heads/main")?;
        writeln!(stream, "committer bench <bench@example.com> {} +0000\ndata 0", commit + 1)?;
        let edited = if commit == 0 { 0..commits } else { commit * 3..commit * 3 + 3 };
        let sources = edited.map(|n| (source_path(n % commits), source(n % commits, commit)));
        let period = commits.div_ceil(REVISIONS);
        let notes =
            (commit % period == 0).then(|| ("CLAUDE.md".to_owned(), notes(commit / period + 1)));
        for (path, text) in sources.chain(notes) {
            writeln!(stream, "M 644 inline {path}\ndata {}\n{text}", text.len())?;
        }
    }
    Ok(stream)
}

fn source(n: usize, revision: usize) -> String {
    let function = |f: usize| {
        let limit = if f == 3 { revision } else { f };
        format!(
            "def handle_{n}_{f}(request):\n    check(request, limit={limit})\n    return save(request)\n\n"
        )
    };
    (0..40).map(function).collect()
}

/// Each note also names something that never existed, which takes the whole search to rule out.
fn notes(revision: usize) -> String {
    let note =
        |n| format!("- `handle_{n}_1()` in `{}` wraps `vendor_call_{n}()`.\n", source_path(n));
    (0..NOTES * revision / REVISIONS).map(note).collect()
}
