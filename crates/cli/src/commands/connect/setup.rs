//! `holo setup`: adds holo to a coding agent's settings, or removes it.

use clap::Args;
use holo_clients::{Action, Change, Client, Plan, Reach};
use holo_text::plain::line;
use serde::Serialize;

use crate::clients::site;
use crate::context::{Context, Outcome};
use crate::flags::one_of;
use crate::render::{DIM, GREEN, hint, indented, notes};

/// Connect a coding agent to this repository's memory
///
/// It creates the store, and adds holo's MCP server, hooks and guidance to the agent's settings.
/// Everything else in the client's files stays as it is, and running this twice changes nothing.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Setup {
    /// The agent
    #[arg(value_parser = one_of(&Client::ALL))]
    client: Client,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// Take holo out of the client's files; the store stays
    #[arg(long)]
    remove: bool,
    /// For you alone: touch no file that is shared through git
    #[arg(long)]
    local: bool,
    /// Have the hooks run `holo sync` in the background
    #[arg(long, conflicts_with = "remove")]
    sync: bool,
}

#[derive(Serialize)]
struct SetupChanges {
    client: &'static str,
    dry_run: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<String>,
    files: Vec<Change>,
    warnings: Vec<String>,
}

impl Setup {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let reach = if self.local { Reach::Local } else { Reach::Shared };
        let plan = if self.remove { Plan::remove } else { Plan::add };
        let site = site(context)?;
        let plan = plan(self.client, reach, &if self.sync { site.syncing() } else { site })?;
        let files = plan.changes().cloned().collect();
        let mut store = None;
        if !self.dry_run {
            if !self.remove {
                store = Some(context.create_ledger()?.store().location());
            }
            plan.apply()?;
        }
        let warnings = self.warnings(context);
        let reply = SetupChanges {
            client: self.client.name(),
            dry_run: self.dry_run,
            store,
            files,
            warnings,
        };
        context.reply(&reply, |reply| self.text(reply))
    }

    fn warnings(&self, context: &Context) -> Vec<String> {
        let warnings = [
            (
                !self.remove && !holo_clients::is_installed(),
                "`holo` is not on the PATH, where the client will look for it",
            ),
            (
                !self.remove && context.store.is_some(),
                "new entries name this store by its path on this machine; existing ones keep theirs",
            ),
            (
                !self.remove && matches!(context.database(), Ok(Some(_))),
                "no password is written: the client needs PGPASSWORD or a line in ~/.pgpass",
            ),
            (self.sync, "the hooks only receive until you have run `holo sync` once yourself"),
            (
                self.local && self.client != Client::ClaudeCode,
                "the entries in your own settings serve all your projects",
            ),
        ];
        warnings.iter().filter(|(applies, _)| *applies).map(|&(_, text)| text.to_owned()).collect()
    }

    fn text(&self, reply: &SetupChanges) -> String {
        let store = reply.store.iter().map(|store| format!("{:<13} {}\n", "store", line(store)));
        let next = match (self.dry_run, self.remove) {
            (true, _) => "nothing was written; run this without --dry-run to do it",
            (false, false) => self.client.next_step(),
            (false, true) if self.local => {
                "the store stays; to remove a shared setup, leave out --local"
            }
            (false, true) => "the store stays; to remove a local setup, add --local",
        };
        let files = reply.files.iter().map(|change| self.row(change));
        store.chain(files).chain([notes(&reply.warnings), hint(next)]).collect()
    }

    fn row(&self, change: &Change) -> String {
        let (style, planned, done) = match change.action {
            Action::Create => (GREEN, "would create", "created"),
            Action::Update => (GREEN, "would update", "updated"),
            Action::Delete => (GREEN, "would delete", "deleted"),
            Action::Keep => (DIM, "unchanged", "unchanged"),
        };
        let verb = if self.dry_run { planned } else { done };
        let path: Vec<_> =
            [&change.path].into_iter().chain(&change.target).map(|path| line(path)).collect();
        let roles: Vec<_> = change.roles.iter().map(ToString::to_string).collect();
        let (path, roles) = (path.join(" -> "), roles.join(", "));
        let diff = change.diff.iter().filter(|_| self.dry_run).flat_map(|diff| diff.lines());
        format!("{style}{verb:<13}{style:#} {path} {DIM}({roles}){DIM:#}\n")
            + &indented("    ", diff.map(|text| text.replace('\t', "    ")))
    }
}
