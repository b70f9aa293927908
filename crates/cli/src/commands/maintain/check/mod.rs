//! `holo check`: reports stale claims, and outdated lines in instruction files.

mod changes;
mod github;
mod pull_request;
mod results;
mod sarif;
mod text;

use std::path::Path;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use holo_codes::ErrorCode;
use holo_evidence::Workspace;
use holo_git::ChangeSet;
use holo_ledger::Examined;
use holo_notes::{Finding, Report, Resolver};
use pull_request::PullRequest;
use results::CheckResults;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::output::{print, print_json};

/// Find stale claims, and outdated lines in files such as CLAUDE.md
///
/// It needs no store and no set-up. A line is outdated when it names a path, definition, script,
/// variable, version or value that the repository once had and no longer has. If something is
/// missing but the history cannot prove that it was removed, that is reported as a doubt, and does
/// not fail the check. `<!-- holo:ignore -->` silences a line.
///
/// Exits 1 on an outdated line, and on a claim that is stale or conflicted or whose evidence can no
/// longer be read. Claims that cannot be checked in this checkout are listed.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "these are flags")]
pub(crate) struct Check {
    /// Check only these Markdown files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Report only what the changes after this git revision broke; may be repeated
    #[arg(long, value_name = "REV")]
    since: Vec<String>,
    /// Check what is staged, and report only what committing it would break
    #[arg(long, conflicts_with = "fix")]
    staged: bool,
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

impl Check {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let workspace = workspace(Path::new("."))?;
        let changes = changes::select(&workspace, &self.since, self.staged)?;
        let claims = self.examined_claims(context, &changes)?;
        let (report, fixed) =
            if self.claims { Default::default() } else { self.documents(&workspace, &changes)? };
        let has_store = claims.is_some();
        let Examined { broken: claims, unknown, .. } = claims.unwrap_or_default();
        let checked = CheckResults { claims, unknown, report, fixed, has_store };
        // Without the whole history, the doubts are what could not be proved.
        let with_doubts = self.doubts || checked.report.is_partial;
        let since = self.staged || !self.since.is_empty();
        let flags = text::Flags { doubts: with_doubts, fix: self.fix, since };
        match self.format {
            Some(Format::Github) => {
                let pull_request = PullRequest::checked_out(&workspace);
                print(&github::annotations(&checked, with_doubts, pull_request.as_ref()))
            }
            Some(Format::Sarif) => print_json(&sarif::log(&checked, with_doubts)),
            None if context.json => print_json(&checked),
            None => print(&text::describe(&checked, flags)),
        }?;
        let passed = checked.claims.is_empty() && checked.report.findings.is_empty();
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// `None` if no claims are to be checked, or there is no store and none was asked for.
    fn examined_claims(
        &self,
        context: &Context,
        changes: &ChangeSet,
    ) -> Result<Option<Examined>, Failure> {
        if !self.paths.is_empty() {
            return Ok(None);
        }
        let is_required = self.claims || context.names_a_store();
        let ledger =
            if is_required { Some(context.ledger()?) } else { context.optional_ledger()? };
        Ok(ledger.map(|ledger| ledger.examine_changes(changes)).transpose()?)
    }

    fn documents(
        &self,
        workspace: &Workspace,
        changes: &ChangeSet,
    ) -> Result<(Report, Vec<Finding>), Failure> {
        let resolver = Resolver::after(workspace, changes)?;
        let files = if self.paths.is_empty() {
            resolver.instruction_files()
        } else {
            resolver.documents(&self.paths)?
        };
        let mut report = resolver.check_changes(&files, changes)?;
        let fixed = if self.fix { holo_notes::fix(workspace, &mut report)? } else { Vec::new() };
        Ok((report, fixed))
    }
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
