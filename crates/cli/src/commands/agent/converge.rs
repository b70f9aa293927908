//! `holo converge`: has a model edit a copy of the workspace until its tests pass.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};
use holo_agent::host;
use holo_codes::ErrorCode;
use holo_converge::{Attempt, Confinement, Error, Event, Host, Plan, Report, Status, Task};
use holo_identity::Digest;
use holo_ledger::Ledger;
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ModelArgs, no_model_named, timeout};
use crate::input;
use crate::output::tell;
use crate::render::{self, DIM, GREEN, RED, YELLOW, counted, hint, notes};
use crate::replies::Listing;

/// How much of a failure's output is printed; `--json` has more.
const OUTPUT_LINES: usize = 12;

/// Have a model edit a copy of the workspace until its tests pass
///
/// The verifier, which is your test command, decides when the work is done. Your files change only
/// once it passes on the copy, and are put back unless it then passes on them too. The model cannot
/// change tests or configuration, and the tests that fail at first must run and pass.
#[derive(Args)]
#[command(visible_alias = "local-converge")]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Converge {
    /// What should become true; `-` reads standard input
    #[arg(required_unless_present_any = ["lineage", "recover"])]
    request: Option<String>,
    /// The directory to work on
    #[arg(default_value = ".")]
    workspace: PathBuf,
    /// The verifier: the command that must pass [default: the cargo, go, npm or pytest tests]
    #[arg(long, value_name = "COMMAND")]
    verify: Option<String>,
    /// Print the diff, and change neither your files nor the ledger
    #[arg(long)]
    dry_run: bool,
    /// Continue the last run of this same request, or apply what its dry run found
    #[arg(long)]
    resume: bool,
    /// Take the steps in this JSON file, each with an optional check of its own
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Have the model break the request into steps first
    #[arg(long, conflicts_with = "plan")]
    decompose: bool,
    /// Let the model see private notes too
    #[arg(long)]
    private: bool,
    /// Only list the attempts of an earlier run
    #[arg(long, value_name = "RUN", conflicts_with_all = ["request", "recover"])]
    lineage: Option<String>,
    /// Only put back the files in this directory that a killed run had changed
    #[arg(long, conflicts_with = "request")]
    recover: bool,
    #[command(flatten)]
    bounds: Bounds,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Bounds")]
struct Bounds {
    /// The most attempts to make
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=50))]
    rounds: u32,
    /// Stop and ask a person after this many attempts in a row make no progress
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=50))]
    patience: u32,
    /// How long one run of the verifier may take
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = timeout)]
    timeout: Duration,
    /// The most files that may change
    #[arg(long, value_name = "N", default_value_t = 16)]
    max_files: usize,
    /// The most bytes of edits in one reply
    #[arg(long, value_name = "N", default_value_t = 64 << 10)]
    max_bytes: usize,
    /// Let the model edit these tests or configuration files
    #[arg(long, value_name = "GLOB")]
    allow_edit: Vec<String>,
    /// Keep it from editing these files too
    #[arg(long, value_name = "GLOB")]
    protect: Vec<String>,
    /// Let the verifier write here too
    #[arg(long, value_name = "PATH")]
    writable: Vec<PathBuf>,
    /// Let the verifier write anywhere
    #[arg(long, conflicts_with = "writable")]
    no_confine: bool,
}

#[derive(Serialize)]
struct RunAttempts<'a> {
    cycles: &'a [Attempt],
    run: &'a str,
}

impl Converge {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        std::fs::read_dir(&self.workspace)
            .map_err(|error| Failure::unreadable(&self.workspace, &error))?;
        let (ledger, has_store) = match context.ledger_in(&self.workspace) {
            Err(failure) if failure.code == ErrorCode::NoStore && !context.names_a_store() => {
                (stand_in_ledger(&self.workspace)?, false)
            }
            opened => (opened?, true),
        };
        if let Some(run) = &self.lineage {
            let cycles = holo_converge::lineage(&ledger, run)?;
            let text =
                |_: &_| cycles.iter().map(|cycle| attempt(cycle) + &diff(&cycle.diff)).collect();
            return context.reply(&RunAttempts { cycles: &cycles, run }, text);
        }
        if self.recover {
            let done = holo_converge::recover(&ledger)?;
            let text = if done.is_empty() { "Nothing to put back.\n".into() } else { notes(&done) };
            return context.reply(&Listing::Notes(&done), |_| text);
        }

        let model = self.model.optional()?;
        let task = self.task()?;
        let interrupt = input::watch_ctrl_c()?;
        let host = Host {
            model: model.as_deref(),
            is_interrupted: &|| interrupt.flow().is_break(),
            on_event: &|event| {
                if !context.json {
                    tell(&progress(event));
                }
            },
        };
        let mut report = holo_converge::converge(&ledger, &task, &host)?;
        if !has_store {
            // No other command would find them.
            (report.claim, report.question) = (None, None);
            report.notes.push("with no store, nothing is remembered; see `holo init`".into());
        }
        context.verdict(report.converged, &report, |report| summary(report, task.dry_run))
    }

    fn task(self) -> Result<Task, Failure> {
        let Self { request, verify, dry_run, resume, plan, decompose, private, bounds, .. } = self;
        let plan = plan.map(|path| {
            Plan::from_json(&input::document(&path)?).map_err(|error| {
                let form = r#"the form is {"steps": [{"id", "requirement", "depends", "verify"}]}"#;
                Failure::bad_input(ErrorCode::InvalidPlan, error.to_string()).with_hint(form)
            })
        });
        let real =
            |path: &PathBuf| path.canonicalize().map_err(|error| Failure::unreadable(path, &error));
        Ok(Task {
            request: input::text(request.unwrap_or_default())?,
            verify,
            plan: plan.transpose()?.unwrap_or_default(),
            decompose,
            rounds: bounds.rounds,
            patience: bounds.patience,
            timeout: bounds.timeout,
            max_files: bounds.max_files,
            max_bytes: bounds.max_bytes,
            allow_edit: bounds.allow_edit,
            protect: bounds.protect,
            confine: !bounds.no_confine,
            writable: bounds.writable.iter().map(real).collect::<Result<_, _>>()?,
            private,
            dry_run,
            resume,
        })
    }
}

/// Where the runs in a workspace that has no store are kept, so that they can be resumed and
/// recovered. It is outside the workspace.
fn stand_in_ledger(dir: &Path) -> Result<Ledger, Failure> {
    let workspace = holo_host::workspace(dir)?;
    let name = Digest::of(workspace.root().as_os_str().as_encoded_bytes());
    let store = holo_host::data_dir()?.join(format!("converge/{name:.16}"));
    Ok(Ledger::create(workspace, Some(&store))?)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        let bad = |code, hint: &str| Self::bad_input(code, &*message).with_hint(hint);
        match error {
            Error::Model(error) => error.into(),
            Error::Ledger(error) => error.into(),
            Error::NoModel => no_model_named(),
            Error::NoVerifier => bad(ErrorCode::NoVerifier, "name a command with --verify"),
            Error::CannotVerify { .. } => bad(
                ErrorCode::VerifierNotRun,
                "give a program and its arguments; no shell reads them, so use `sh -c '...'`",
            ),
            Error::BadRequest => {
                bad(ErrorCode::InvalidRequest, "say in a sentence what should be true")
            }
            Error::Credential(_) => {
                bad(ErrorCode::Credential, "pass secrets in the environment instead")
            }
            Error::Glob(_) => {
                bad(ErrorCode::InvalidGlob, "give a glob such as 'tests/**' or '*.toml'")
            }
            Error::NothingToResume => bad(
                ErrorCode::NothingToResume,
                "repeat that run's request exactly, or drop --resume",
            ),
            Error::UnknownRun(_) => {
                bad(ErrorCode::UnknownRun, "`holo replay` shows the names of runs")
            }
            Error::Host(host::Error::Busy(_)) => {
                Self::refused(ErrorCode::Busy, "another run is working on this directory")
                    .with_hint("wait for it, or stop it and add --resume")
            }
            Error::Confine(_) => Self::environment(ErrorCode::NotConfined, message)
                .with_hint("--no-confine runs it without confinement"),
            Error::Interrupted | Error::Halted(_) | Error::Host(_) | Error::Io(_) => {
                Self::environment(ErrorCode::Io, message)
                    .with_hint("check the free space and the permissions, then add --resume")
            }
        }
    }
}

fn progress(event: Event) -> String {
    match event {
        Event::Staged(command, Confinement { confined, caveat, .. }) => {
            let how = if *confined { "confined" } else { "NOT confined" };
            let why: String = caveat.iter().flat_map(|why| [": ", why]).collect();
            format!("{DIM}verify{DIM:#}   `{}` on a copy, {how}{why}\n", line(command))
        }
        Event::Failing(failure) => format!("{DIM}start{DIM:#}    {}\n", line(&failure.to_string())),
        Event::Attempted(made) => attempt(made),
        Event::Confirming => format!("{DIM}verify{DIM:#}   again, in place\n"),
    }
}

fn attempt(attempt: &Attempt) -> String {
    format!("{YELLOW}round {:<2}{YELLOW:#} {attempt}\n", attempt.round)
}

fn summary(report: &Report, dry_run: bool) -> String {
    let again = "run the same command with --resume";
    let files = counted(report.files.len(), "file", "files");
    let (outcome, next) = match report.status {
        Status::Unchecked => (
            "The request was not checked, as the verifier passes before any work".into(),
            Some("add a test that fails until it is met, or name one with --verify".into()),
        ),
        Status::Converged if dry_run => (
            format!("It would pass with {files} changed"),
            Some(format!("to apply this, {again}, without --dry-run")),
        ),
        Status::Converged => (format!("Converged: {files} changed"), None),
        Status::Stalled => ("Stopped, as nothing is improving".into(), Some(advise(report, again))),
        Status::Exhausted => {
            ("Stopped, as all the rounds are used".into(), Some(advise(report, again)))
        }
        Status::PlanningFailed => (
            "The model made no valid plan".into(),
            Some("give a --plan, or drop --decompose".into()),
        ),
        Status::Conflict => {
            ("Not applied".into(), Some(format!("to start from your edits, {again}")))
        }
        Status::FailedInPlace => (
            "It passes on the copy, but not in place".into(),
            Some(format!(
                "fix what differs, or name a --writable path that it needs; then {again}"
            )),
        ),
        Status::Interrupted => ("Interrupted".into(), Some(format!("to go on, {again}"))),
    };
    let is_ready = matches!(report.status, Status::Converged | Status::Conflict);
    let mut text = if is_ready { diff(&report.diff) } else { String::new() };
    for failure in report.failure.iter().filter(|_| report.status != Status::Interrupted) {
        let lines: Vec<_> = failure.output.lines().collect();
        let last = &lines[lines.len().saturating_sub(OUTPUT_LINES)..];
        text.extend(last.iter().map(|text| format!("  {DIM}{}{DIM:#}\n", code(text))));
    }
    let style = if report.converged { GREEN } else { RED };
    let run =
        if report.cycles.is_empty() { String::new() } else { format!(" (run {})", report.run) };
    let untouched = if report.converged { "" } else { " Nothing was applied." };
    text.extend([format!("{style}{outcome}{style:#}{run}.{untouched}\n"), notes(&report.notes)]);
    text.extend(report.question.iter().map(render::question));
    text.extend(report.claim.iter().map(render::row));
    text + &next.as_deref().map(hint).unwrap_or_default()
}

fn advise(report: &Report, again: &str) -> String {
    match &report.question {
        Some(question) => {
            format!("guide the model with `holo answer {:.8} TEXT`; then {again}", question.id)
        }
        None => format!("name another model, or allow more --rounds; {again}"),
    }
}

fn diff(diff: &str) -> String {
    let coloured = |text: &str| match text.chars().next() {
        Some('+') => format!("{GREEN}{}{GREEN:#}\n", code(text)),
        Some('-') => format!("{RED}{}{RED:#}\n", code(text)),
        _ => code(text) + "\n",
    };
    diff.lines().map(coloured).collect()
}

/// A line that cannot drive the terminal, with its tabs kept.
fn code(text: &str) -> String {
    text.split('\t').map(line).collect::<Vec<_>>().join("\t")
}
