//! Measures how well citations tell a definition that changed from one that did not.
//!
//! It works in scratch clones, and only reads the repository. `docs/research/accuracy.md` has the method.

mod score;
#[cfg(test)]
mod tests;
mod truth;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use holo_evidence::{Cited, Request, Workspace};
use holo_receipts::{Citation, Finding};
use score::Score;
use truth::{Case, Fate, Truth};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A git repository with Python or Rust files
    repo: PathBuf,
    /// The revision at which to cite every definition
    old: String,
    /// The revision at which to recheck them
    new: String,
    /// The language whose definitions are cited
    #[arg(long, value_enum, default_value = "python")]
    language: Language,
    /// The interpreter whose parser gives the ground truth for Python
    #[arg(long, default_value = "python3")]
    python: PathBuf,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    Rust,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    print!("{}", measure(options)?);
    Ok(())
}

#[derive(Default)]
struct Report {
    definitions: usize,
    unread: usize,
    unknown: usize,
    stale: Score,
    moved: Score,
    whole_file: Score,
    disagreements: Vec<String>,
}

fn measure(options: &Options) -> Result<Report> {
    let scratch = tempfile::tempdir()?;
    let (old, new) = (scratch.path().join("old"), scratch.path().join("new"));
    let commit = check_out(&options.repo, &options.old, &old)?;
    check_out(&options.repo, &options.new, &new)?;
    let read = |root| match options.language {
        Language::Python => truth::python(&options.python, root),
        Language::Rust => truth::rust(root),
    };
    let Truth { cases, unread } = Truth::between(&read(&old)?, &read(&new)?);
    ensure!(!cases.is_empty(), "there is no {:?} definition at {}", options.language, options.old);

    let (old, new) = (Workspace::at(&old)?, Workspace::at(&new)?);
    let recheck = |target: fn(&Case) -> String| {
        let cited: Vec<_> = cases.iter().map(|c| old.capture(&Request::Cite(target(c)))).collect();
        examine(&new, &cited, &commit)
    };
    let (symbols, files) = (recheck(Case::citation), recheck(|case| case.path.clone()));
    let mut report = Report { definitions: cases.len(), unread, ..Report::default() };
    for ((case, symbol), file) in cases.iter().zip(&symbols).zip(&files) {
        report.count(case, symbol, file);
    }
    Ok(report)
}

/// One finding for each attempt to cite. What could not be cited is scored too, as unknown.
fn examine(
    workspace: &Workspace,
    attempts: &[Result<Citation, holo_evidence::Error>],
    commit: &str,
) -> Vec<Finding> {
    let cited = attempts.iter().flatten().map(|citation| Cited { citation, commit: Some(commit) });
    let mut findings = workspace.examine(&cited.collect::<Vec<_>>()).into_iter();
    let all = attempts.iter().filter_map(|attempt| match attempt {
        Ok(_) => findings.next(),
        Err(error) => Some(Finding::Unavailable { why: error.to_string() }),
    });
    all.collect()
}

impl Report {
    fn count(&mut self, case: &Case, symbol: &Finding, file: &Finding) {
        let stale = case.fate == Fate::Stale;
        // An unknown is always a mistake: a false alarm where nothing changed, else a miss.
        let alarms = |finding: &Finding| match finding {
            Finding::Changed { .. } | Finding::Gone { .. } => true,
            Finding::Same | Finding::Moved { .. } => false,
            Finding::Unavailable { .. } | Finding::Unreadable { .. } => !stale,
        };
        self.stale.count(stale, alarms(symbol));
        self.whole_file.count(stale, alarms(file));
        self.unknown += usize::from(symbol.status() == holo_receipts::Status::Unknown);

        let to = if let Finding::Moved { to } = symbol { Some(to) } else { None };
        let found = case.places.iter().any(|path| to == Some(&format!("{path}::{}", case.name)));
        // A move to the wrong place is a miss and a false alarm at once.
        self.moved.count(case.fate == Fate::Moved, found);
        self.moved.count(false, to.is_some() && !found);

        if alarms(symbol) != stale || (to.is_some() || case.fate == Fate::Moved) && !found {
            let line = format!("{} is {:?}, but holo says {symbol:?}", case.citation(), case.fate);
            self.disagreements.push(line);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { definitions, unread, unknown, stale, moved, whole_file, disagreements } = self;
        writeln!(f, "{definitions} definitions, {unknown} of them unknown to holo")?;
        writeln!(f, "{unread} files left out, as the other parser refuses them\n")?;
        writeln!(f, "| Finding | {} |\n|---|--:|--:|--:|--:|--:|", Score::HEADER)?;
        writeln!(f, "| stale, by symbol | {stale} |")?;
        writeln!(f, "| stale, by whole file | {whole_file} |")?;
        writeln!(f, "| moved, by symbol | {moved} |")?;
        disagreements.iter().try_for_each(|line| writeln!(f, "disagreement: {line}"))
    }
}

/// Clones `repo` at `revision` into `directory`, and gives the commit's id.
fn check_out(repo: &Path, revision: &str, directory: &Path) -> Result<String> {
    let revision = format!("{revision}^{{commit}}");
    let commit = output(git(repo).args(["rev-parse", "--verify", "--end-of-options", &revision]))
        .with_context(|| format!("{} has no revision {revision}", repo.display()))?;
    output(git(repo).args(["clone", "--quiet", "--shared", "--no-checkout", "."]).arg(directory))?;
    output(git(directory).args(["checkout", "--quiet", "--detach", commit.trim()]))?;
    Ok(commit.trim().to_owned())
}

fn git(directory: &Path) -> Command {
    let mut git = Command::new("git");
    // Inside a hook these name the user's own repository, and would win over `-C`.
    for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        git.env_remove(variable);
    }
    git.arg("-C").arg(directory);
    git
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {}", complaint.trim());
    Ok(String::from_utf8(output.stdout)?)
}
