//! `holo guard`: chooses which writes and commands need a permit.

use clap::{ArgGroup, Args, Subcommand};
use holo_clients::{Action as Edit, Change, Client, Plan, Reach, Site, enforces_guards};
use holo_codes::ErrorCode;
use holo_ledger::authority::{Action, Guard as Write, Guards};
use holo_permits::{InvalidPattern, Pattern};
use holo_text::plain::{line, quote};
use serde::Serialize;

use crate::clients::{client_name, site, unhooked};
use crate::config::config;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::one_of;
use crate::input::agrees;
use crate::render::notes;

/// Require a permit for some kinds of write, or for an agent's commands
///
/// Guards are kept in your configuration directory. A guard on a write covers this store. A guard
/// on a command covers every workspace where the hook is installed. It prevents accidents, but it
/// is not a sandbox.
#[derive(Subcommand)]
pub(crate) enum Guard {
    /// Add guards
    #[command(group = ArgGroup::new("any").args(["writes", "commands", "hook"]).multiple(true).required(true))]
    Add {
        #[command(flatten)]
        subjects: Subjects,
        /// Install the hook that stops guarded commands in this agent
        #[arg(long, value_name = "CLIENT", value_parser = client_name())]
        hook: Vec<Client>,
    },
    /// List the guards in force here
    List,
    /// Remove guards; the hook stays, and is silent without any
    #[command(group = ArgGroup::new("any").args(["writes", "commands"]).multiple(true).required(true))]
    Remove(Subjects),
}

#[derive(Args)]
pub(crate) struct Subjects {
    /// Kinds of write; for a command, use --command
    #[arg(value_name = "WRITE", value_parser = one_of(&Guards::WRITES))]
    writes: Vec<Action>,
    /// A program and some of its arguments, such as 'git push --force'; * stands for any text
    #[arg(long = "command", value_name = "PATTERN")]
    commands: Vec<String>,
}

/// The guards in force once the command is done.
#[derive(Serialize)]
struct GuardsInForce {
    writes: Vec<Write>,
    commands: Vec<String>,
    /// The clients that have the hook here.
    hooks: Vec<&'static str>,
    /// The files that installing it changed.
    files: Vec<Change>,
    warnings: Vec<String>,
}

impl Guard {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let site = site(context)?;
        let files = match self {
            Self::Add { subjects, hook } => subjects.add(context, &site, hook)?,
            Self::Remove(subjects) => subjects.remove(context).map(|()| Vec::new())?,
            Self::List => Vec::new(),
        };
        context.reply(&GuardsInForce::new(context, &site, files)?, GuardsInForce::text)
    }
}

impl Subjects {
    fn add(
        self,
        context: &Context,
        site: &Site,
        mut hooks: Vec<Client>,
    ) -> Result<Vec<Change>, Failure> {
        for pattern in &self.commands {
            pattern.parse::<Pattern>().map_err(|error: InvalidPattern| {
                let message = format!("{}: {error}", quote(pattern));
                Failure::bad_input(ErrorCode::InvalidPattern, message)
                    .with_hint("give one --command for each program")
            })?;
        }
        let config = config()?;
        if !self.writes.is_empty() {
            let ledger = context.ledger()?;
            for &action in &self.writes {
                config.guard(&ledger, action)?;
            }
        }
        for pattern in &self.commands {
            config.guard_command(pattern)?;
        }

        let unhooked = unhooked(site);
        if hooks.is_empty() && !self.commands.is_empty() && context.is_interactive() {
            for &(client, _) in &unhooked {
                let question = format!("Install the hook that stops them in {client}? [y/N] ");
                hooks.extend(agrees(&question)?.then_some(client));
            }
        }
        let mut files = Vec::new();
        for client in hooks.into_iter().filter(|&client| !enforces_guards(client, site)) {
            let beside_the_rest =
                unhooked.iter().find(|(other, _)| *other == client).map(|&(_, reach)| reach);
            let plan = Plan::add_guard(client, beside_the_rest.unwrap_or(Reach::Local), site)?;
            files.extend(plan.changes().filter(|change| change.action != Edit::Keep).cloned());
            plan.apply()?;
        }
        Ok(files)
    }

    fn remove(self, context: &Context) -> Result<(), Failure> {
        let (config, (writes, commands)) = (config()?, in_force(context)?);
        let absent =
            self.writes.iter().filter(|&&action| writes.iter().all(|guard| guard.action != action));
        let absent = absent.map(|action| action.name());
        let unknown =
            self.commands.iter().filter(|pattern| !commands.contains(pattern)).map(String::as_str);
        if let Some(name) = absent.chain(unknown).next() {
            let message = format!("{} is not guarded", quote(name));
            return Err(Failure::bad_input(ErrorCode::NoSuchGuard, message)
                .with_hint("`holo guard list` shows what is"));
        }
        for &action in &self.writes {
            config.unguard(&context.ledger()?, action)?;
        }
        for pattern in &self.commands {
            config.unguard_command(pattern)?;
        }
        Ok(())
    }
}

impl GuardsInForce {
    fn new(context: &Context, site: &Site, files: Vec<Change>) -> Result<Self, Failure> {
        let (writes, commands) = in_force(context)?;
        let hooked = Client::ALL.into_iter().filter(|&client| enforces_guards(client, site));
        let hooks: Vec<_> = hooked.map(Client::name).collect();
        let mut warnings = Vec::new();
        if !commands.is_empty() {
            let mut open: Vec<_> = unhooked(site).iter().map(|(client, _)| client.name()).collect();
            open.extend((open.is_empty() && hooks.is_empty()).then_some("CLIENT"));
            let advise = |name| {
                format!(
                    "{name} can run guarded commands until you run `holo guard add --hook {name}`"
                )
            };
            warnings.extend(open.into_iter().map(advise));
        }
        let is_keyless = config()?.trusted_keys()?.keys().is_empty();
        if is_keyless && !(writes.is_empty() && commands.is_empty()) {
            warnings
                .push("no key is trusted, so nothing can be permitted; run `holo key new`".into());
        }
        if !files.is_empty() {
            warnings.push("start the agent again, and approve the hook if it asks".into());
        }
        Ok(Self { writes, commands, hooks, files, warnings })
    }

    fn text(&self) -> String {
        let row = |name: &str, value: &str| format!("{name:<8} {}\n", line(value));
        let mut text: String =
            self.writes.iter().map(|guard| row("write", guard.action.name())).collect();
        text.extend(self.commands.iter().map(|pattern| row("command", pattern)));
        text.extend(text.is_empty().then_some("nothing is guarded\n"));
        text.extend(self.hooks.iter().map(|client| row("hook", client)));
        text.extend(self.files.iter().map(|change| row("changed", &change.path)));
        text + &notes(&self.warnings)
    }
}

/// The guarded writes and commands. Where there is no store, there are only commands.
fn in_force(context: &Context) -> Result<(Vec<Write>, Vec<String>), Failure> {
    Ok(match context.optional_ledger()? {
        Some(ledger) => ledger.guards().map(|guards| (guards.writes, guards.commands))?,
        None => (Vec::new(), config()?.guarded_commands()?),
    })
}
