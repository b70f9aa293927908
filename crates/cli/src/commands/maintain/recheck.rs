//! Running the commands that claims cite, and allowing them to run.

use std::path::Path;

use clap::Args;
use holo_evidence::command_line;
use holo_text::plain;
use serde::Serialize;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::render::{self, counted, indented, notes};

/// Check claims now, running the commands that have been allowed
#[derive(Args)]
pub(crate) struct Recheck {
    /// The claims [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Record the results in the ledger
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

#[derive(Serialize)]
struct AllowedCommands<'a> {
    allowed: &'a [String],
    workspace: &'a str,
}

impl Recheck {
    pub(crate) fn run(self, context: &Context) -> Outcome {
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
    pub(crate) fn run(self, context: &Context) -> Outcome {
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
        context.reply(&AllowedCommands { allowed: &allowed, workspace: &root }, |_| {
            let count = counted(allowed.len(), "command is", "commands are");
            format!("{count} allowed in {}\n", plain::line(&root)) + &indented("  ", &allowed)
        })
    }
}
