//! Commands that check claims against the workspace.

use std::path::Path;

use clap::Args;
use holo_evidence::command_line;
use holo_ledger::plain;
use serde_json::json;

use super::read::Claims;
use crate::context::{Context, Outcome, workspace};
use crate::render::{self, counted, hint, notes};

/// Exit 1 if any claim is stale or conflicted; for CI and pre-commit
#[derive(Args)]
pub(crate) struct Check {
    /// Only the claims that were fine at this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
}

/// Check claims now, running the commands that have been allowed
#[derive(Args)]
pub(crate) struct Recheck {
    /// The claims [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Append the verdicts to the ledger, as history
    #[arg(long)]
    record: bool,
}

/// Let `holo recheck` run one exact command in this workspace
///
/// This is kept in your configuration directory, so nothing in a ledger or a repository can allow
/// a command. It runs without a shell.
#[derive(Args)]
pub(crate) struct Allow {
    /// The command, as given to --check. Without one, lists those that are allowed
    command: Vec<String>,
    /// Take the permission back
    #[arg(long, requires = "command")]
    remove: bool,
}

impl Check {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let claims = context.ledger()?.broken(self.since.as_deref())?;
        context.verdict(claims.is_empty(), &Claims { claims }, |Claims { claims }| {
            let fine = match self.since {
                Some(_) => "no claim was broken by these changes",
                None => "no claim is stale or conflicted",
            };
            let advice = "`holo review` goes through them: confirm, correct or retract each";
            render::rows(claims, fine)
                + &if claims.is_empty() { String::new() } else { hint(advice) }
        })
    }
}

impl Recheck {
    pub(super) fn run(self, context: &Context) -> Outcome {
        context.reply(&context.ledger()?.recheck(&self.ids, self.record)?, |reply| {
            let mut remarks: Vec<_> =
                reply.ran.iter().map(|command| format!("ran `{command}`")).collect();
            if !reply.not_allowed.is_empty() {
                let count = counted(reply.not_allowed.len(), "command was", "commands were");
                remarks.push(format!("{count} not run; read each before you `holo allow` it"));
            }
            render::rows(&reply.claims, "no claims") + &notes(&remarks) + &notes(&reply.warnings)
        })
    }
}

impl Allow {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let workspace = workspace(Path::new("."))?;
        let command = match &self.command[..] {
            [] => None,
            [whole] => Some(whole.clone()),
            argv => Some(command_line(argv)),
        };
        if let Some(command) = &command {
            if self.remove { workspace.disallow(command) } else { workspace.allow(command) }?;
        }
        let (allowed, root) = (workspace.allowed()?, workspace.root().display().to_string());
        context.reply(&json!({"workspace": root, "allowed": allowed}), |_| {
            let lines = allowed.iter().map(|command| format!("  {}\n", plain::line(command)));
            let count = counted(allowed.len(), "command is", "commands are");
            [format!("{count} allowed in {}\n", plain::line(&root))]
                .into_iter()
                .chain(lines)
                .collect()
        })
    }
}
