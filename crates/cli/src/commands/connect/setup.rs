//! `holo setup`: adds holo to a coding agent's settings, or removes it.

use std::process::ExitCode;

use clap::Args;
use holo_clients::{Action, Change, Client, Plan, Reach, Site, Wiring, installed_holo, obstacles};
use holo_text::plain::line;
use serde::Serialize;

use crate::clients::{client_name, site};
use crate::context::{Context, Outcome};
use crate::input::agrees;
use crate::render::{DIM, GREEN, hint, indented, notes};

/// Connect a coding agent to this repository's memory
///
/// It creates the store, and adds holo's MCP server, hooks and guidance to the agent's settings.
/// Everything else in the client's files stays as it is, and running this twice changes nothing.
/// Run it again after upgrading holo, to bring the hooks up to date. Where holo is not installed,
/// as under `uvx` or `npx`, it keeps a copy of itself in ~/.local/share/holo/bin for them to start.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Setup {
    /// The agent; without one, those that are found here are offered
    #[arg(value_parser = client_name())]
    client: Option<Client>,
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

/// The clients that `holo setup` could be run for.
#[derive(Serialize)]
struct Offers {
    clients: Vec<Offer>,
}

#[derive(Serialize)]
struct Offer {
    client: &'static str,
    /// Whether it has a shared or a local setup here already.
    set_up: bool,
    command: String,
}

impl Setup {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let site = site(context)?;
        let site = if self.sync { site.syncing() } else { site };
        match self.client {
            Some(client) => self.change(context, client, &site),
            None => self.offer(context, &site),
        }
    }

    fn reach(&self) -> Reach {
        if self.local { Reach::Local } else { Reach::Shared }
    }

    /// Asks about each client that is found. With nobody to ask, it lists them and changes nothing.
    fn offer(&self, context: &Context, site: &Site) -> Outcome {
        let setups = Wiring::find(site);
        let is_set_up = |client| setups.iter().any(|setup| setup.client == client);
        let mut found = Client::ALL.to_vec();
        found.retain(|&client| {
            if self.remove {
                setups.iter().any(|setup| (setup.client, setup.reach) == (client, self.reach()))
            } else {
                is_set_up(client) || client.is_present(site)
            }
        });
        if found.is_empty() || !context.is_interactive() {
            let offer = |client: Client| Offer {
                client: client.name(),
                set_up: is_set_up(client),
                command: self.command_for(client),
            };
            let offers = Offers { clients: found.into_iter().map(offer).collect() };
            return context.reply(&offers, |offers| self.list(offers));
        }
        for client in found {
            let verb = match (self.remove, is_set_up(client)) {
                (true, _) => "Take holo out of",
                (false, true) => "Update the setup of",
                (false, false) => "Set up",
            };
            if agrees(&format!("{verb} {client}? [y/N] "))? {
                self.change(context, client, site)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn command_for(&self, client: Client) -> String {
        let flags = [(self.remove, " --remove"), (self.local, " --local"), (self.sync, " --sync")];
        let flags: String =
            flags.iter().filter(|(given, _)| *given).map(|&(_, flag)| flag).collect();
        format!("holo setup {client}{flags}")
    }

    fn list(&self, offers: &Offers) -> String {
        if offers.clients.is_empty() {
            let found = if self.remove { "has such a setup here" } else { "was found" };
            let names = Client::ALL.map(Client::name).join(", ");
            return format!("no coding agent {found}\n")
                + &hint(&format!("`holo setup CLIENT` takes {names}"));
        }
        let rows = offers.clients.iter().map(|Offer { client, set_up, command }| {
            let state = if *set_up { "set up" } else { "found" };
            format!("{state:<7} {client:<12} {command}\n")
        });
        rows.chain([hint("nothing was changed; run the command for each agent that you want")])
            .collect()
    }

    fn change(&self, context: &Context, client: Client, site: &Site) -> Outcome {
        let plan = if self.remove { Plan::remove } else { Plan::add };
        let plan = plan(client, self.reach(), site)?;
        let files = plan.changes().cloned().collect();
        let mut store = None;
        if !self.dry_run {
            if !self.remove {
                store = Some(context.create_ledger()?.store().location());
            }
            plan.apply()?;
        }
        let mut warnings = Vec::from_iter(self.program_note(site));
        warnings.extend(self.warnings(context, client, site));
        if !self.remove {
            let found = obstacles(client, self.reach(), site);
            warnings
                .extend(found.iter().map(|obstacle| format!("{obstacle}; {}", obstacle.remedy())));
        }
        let reply =
            SetupChanges { client: client.name(), dry_run: self.dry_run, store, files, warnings };
        context.reply(&reply, |reply| self.text(client, reply))
    }

    /// Says which holo the client starts, if that is not simply the one that was typed.
    fn program_note(&self, site: &Site) -> Option<String> {
        let copy = site.program_copy();
        if self.remove {
            let copy = copy.filter(|copy| copy.exists())?;
            return Some(format!("{} stays; delete it if no other setup uses it", copy.display()));
        }
        match (installed_holo(), copy) {
            (Some(installed), _) => which::which("holo")
                .is_ok_and(|typed| typed != installed)
                .then(|| format!("the client will start the installed {}", installed.display())),
            (None, Some(_)) => Some(
                "holo is not installed, so the client starts the copy; \
                 put its folder on the PATH to type `holo` yourself"
                    .to_owned(),
            ),
            (None, None) => {
                Some("`holo` is not on the PATH, where the client will look for it".to_owned())
            }
        }
    }

    fn warnings(&self, context: &Context, client: Client, site: &Site) -> Vec<String> {
        let warnings = [
            (
                !self.remove && !self.local && installed_holo().is_none(),
                if cfg!(windows) {
                    "the entries name the copy by its path on this machine, so do not commit them"
                } else {
                    "the entries can be committed, but need `sh`, which teammates on Windows may lack"
                },
            ),
            (
                !self.remove && context.store_dir().is_some(),
                "new entries name this store by its path on this machine; existing ones keep theirs",
            ),
            (
                !self.remove && matches!(context.database(), Ok(Some(_))),
                "no password is written: the client needs PGPASSWORD or a line in ~/.pgpass",
            ),
            (self.sync, "the hooks only receive until you have run `holo sync` once yourself"),
            (
                self.local && client != Client::ClaudeCode,
                "the entries in your own settings serve all your projects",
            ),
            (
                !self.local && client == Client::Codex && site.is_linked_worktree(),
                "in a worktree Codex runs the main checkout's hooks, so that file is changed too; \
                 commit it there, or put it back before you merge this branch",
            ),
        ];
        warnings.iter().filter(|(applies, _)| *applies).map(|&(_, text)| text.to_owned()).collect()
    }

    fn text(&self, client: Client, reply: &SetupChanges) -> String {
        let store = reply.store.iter().map(|store| format!("{:<13} {}\n", "store", line(store)));
        let next = match (self.dry_run, self.remove) {
            (true, _) => "nothing was written; run this without --dry-run to do it",
            (false, false) => client.next_step(),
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
