//! `holo check`: reports the instruction files and the claims that the repository has outgrown.

mod github;
mod sarif;
mod text;

use std::path::Path;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use holo_codes::ErrorCode;
use holo_ledger::{ClaimView, Examined, Status};
use holo_notes::{Finding, Report, Resolver};
use holo_receipts::WorkspacePath;
use serde::Serialize;

use crate::context::{Context, Outcome, print, print_json, workspace};
use crate::failure::Failure;

/// Find outdated lines in CLAUDE.md and its kin, and stale claims
///
/// It needs no store and no set-up. A line is outdated when it names a path, definition, script,
/// variable, version or value that the repository once had and no longer has. What is missing
/// without such proof is a doubt, and fails nothing. `<!-- holo:ignore -->` silences a line.
///
/// Exits 1 on an outdated line, and on a claim that is stale or conflicted or whose evidence can no
/// longer be read. It lists the claims that this checkout has no way to examine.
#[derive(Args)]
pub(crate) struct Check {
    /// Check only these Markdown files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Report only what the changes after this git revision broke
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Check only the store's claims
    #[arg(long, conflicts_with_all = ["paths", "fix", "doubts"])]
    claims: bool,
    /// Rewrite the names and values that have one clear replacement
    #[arg(long)]
    fix: bool,
    /// Show the doubts, instead of counting them
    #[arg(long)]
    doubts: bool,
    /// Print for a CI system
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Serialize)]
struct Checked {
    claims: Vec<ClaimView>,
    /// The claims that could not be examined here. They fail nothing.
    unknown: Vec<ClaimView>,
    #[serde(flatten)]
    report: Report,
    /// The findings that `--fix` mended, which are no longer among the others.
    fixed: Vec<Finding>,
    #[serde(skip)]
    has_store: bool,
}

impl Check {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let claims = self.examined_claims(context)?;
        let (report, fixed) = if self.claims { Default::default() } else { self.documents()? };
        let has_store = claims.is_some();
        let Examined { broken: claims, unknown, .. } = claims.unwrap_or_default();
        let checked = Checked { claims, unknown, report, fixed, has_store };
        let with_doubts = self.shows_doubts(&checked.report);
        match self.format {
            Some(Format::Github) => print(&github::annotations(&checked, with_doubts)),
            Some(Format::Sarif) => print_json(&sarif::log(&checked, with_doubts)),
            None if context.json => print_json(&checked),
            None => print(&text::describe(&checked, &self)),
        }?;
        let passed = checked.claims.is_empty() && checked.report.findings.is_empty();
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Without the whole history, the doubts are what could not be proved.
    fn shows_doubts(&self, report: &Report) -> bool {
        self.doubts || report.is_partial
    }

    /// `None` if no claims are to be checked, or there is no store and none was asked for.
    fn examined_claims(&self, context: &Context) -> Result<Option<Examined>, Failure> {
        if !self.paths.is_empty() {
            return Ok(None);
        }
        match context.ledger() {
            Err(failure)
                if failure.code == ErrorCode::NoStore
                    && !self.claims
                    && !context.names_a_store() =>
            {
                Ok(None)
            }
            ledger => Ok(Some(ledger?.examine(self.since.as_deref())?)),
        }
    }

    fn documents(&self) -> Result<(Report, Vec<Finding>), Failure> {
        let workspace = workspace(Path::new("."))?;
        let resolver = Resolver::new(&workspace);
        let files = if self.paths.is_empty() {
            resolver.instruction_files()
        } else {
            resolver.documents(&self.paths)?
        };
        let mut report = resolver.check(&files, self.since.as_deref())?;
        let fixed = if self.fix { holo_notes::fix(&workspace, &mut report)? } else { Vec::new() };
        Ok((report, fixed))
    }
}

/// A finding's message, with the change behind it and what to write instead.
fn explain(finding: &Finding) -> String {
    let mut text = finding.message.clone();
    text.extend(finding.change.iter().map(|change| format!(". Changed by {change}")));
    text.extend(finding.suggestion.iter().map(|new| format!(". Write `{new}`")));
    text
}

/// A claim's trouble in one text, and the file that it lies in.
fn explain_claim(claim: &ClaimView) -> (String, Option<&str>) {
    let mut failing = claim.citations.iter().filter(|cite| cite.status != Some(Status::Holds));
    let path = failing.find_map(|citation| citation.path.as_ref());
    // These formats end up in logs and dashboards that other people read.
    let text = if claim.private {
        format!("the private note {:.8} is {}", claim.id, claim.status)
    } else {
        let (text, reasons) = (claim.text.as_deref().unwrap_or_default(), claim.reasons.join("; "));
        format!("the claim {:.8} is {}: \"{text}\" ({reasons})", claim.id, claim.status)
    };
    (text, path.filter(|_| !claim.private).map(WorkspacePath::as_str))
}

impl From<holo_notes::Error> for Failure {
    fn from(error: holo_notes::Error) -> Self {
        use holo_notes::Error;
        let message = error.to_string();
        match error {
            Error::Workspace(error @ holo_evidence::Error::NotFound { .. }) => {
                Self::bad_input(ErrorCode::UnreadableInput, error.to_string())
            }
            Error::Workspace(error) => error.into(),
            Error::NotText(_) | Error::TooLarge(_) => {
                Self::bad_input(ErrorCode::UnreadableInput, message)
                    .with_hint("`holo check` reads Markdown files")
            }
            Error::Edited(_) => Self::refused(ErrorCode::Edited, message).with_hint("run it again"),
            Error::Write(..) => Self::environment(ErrorCode::Io, message),
        }
    }
}
