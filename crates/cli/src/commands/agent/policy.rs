//! `holo policy`: shows and changes what holo's own agent may do, and its instructions.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_agent::host::{Durability, Home};
use holo_agent::wake::{Job, MAX_QUESTIONS, adjusted_policy};
use holo_cycle::{Call, Policy as Standing};
use holo_identity::Digest;
use holo_ledger::Ledger;
use holo_ledger::authority::{self, Terms};
use holo_text::plain::{line, quote};
use serde::Serialize;

use super::engine::{how_to_turn_on, unknown_agent, with_waker};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::{self, read_permit};
use crate::render::{self, BOLD, DIM, counted};
use crate::signing::Signer;

/// Show or change what `holo wake` may do, and an agent's instructions
///
/// Changing the policy or an instruction takes a permit: you sign one on the spot, or give one.
#[derive(Args)]
pub(crate) struct Policy {
    #[command(subcommand)]
    action: Option<Action>,
    /// Whose instructions: an agent that `holo cycles` names
    #[arg(long, global = true, default_value = "wake", value_name = "NAME")]
    agent: String,
}

#[derive(Subcommand)]
enum Action {
    /// Show the policy, the instructions and the self-description
    Show,
    /// Turn upkeep on: the standard policy, with any changes given here
    Set {
        /// Allow N of a kind in each wake, or none with 0: check, observe, recheck, draft or raise
        #[arg(long, value_name = "KIND=N", value_parser = limit)]
        allow: Vec<(Job, u32)>,
        /// The most questions in a day [default: 5]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_QUESTIONS)))]
        questions: Option<u32>,
        #[command(flatten)]
        authority: Authority,
    },
    /// Turn upkeep off, so that a wake only reports
    Withdraw(Authority),
    /// Set or remove one instruction
    Instruct {
        /// Its name
        name: String,
        /// What it says; `-` reads standard input
        #[arg(required_unless_present = "remove")]
        text: Option<String>,
        /// Remove it instead
        #[arg(long, conflicts_with = "text")]
        remove: bool,
        #[command(flatten)]
        authority: Authority,
    },
    /// Add to the agent's description of itself; this never overwrites, and takes no permit
    Describe {
        /// What is described
        name: String,
        /// The description; `-` reads standard input
        text: String,
    },
}

#[derive(Args, Default)]
struct Authority {
    #[command(flatten)]
    signer: Signer,
    /// Spend this permit instead of signing one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key", "passphrase_file"])]
    permit: Option<PathBuf>,
    /// Change nothing, and print what a permit must name
    #[arg(long, conflicts_with = "permit")]
    dry_run: bool,
}

#[derive(Default, Serialize)]
struct AgentSettings {
    agent: String,
    policy: Option<Standing>,
    instructions: BTreeMap<String, String>,
    description: BTreeMap<String, String>,
}

/// What a permit must name, for a dry run.
#[derive(Serialize)]
struct PermitNeeded<'a> {
    action: authority::Action,
    call: &'a Call,
    target: Digest,
}

impl Policy {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let home = Home::new(ledger.dir(), &self.agent)?;
        if self.agent != "wake" && !home.dir().exists() {
            return Err(unknown_agent(&self.agent));
        }
        let (call, authority) = match self.action.unwrap_or(Action::Show) {
            Action::Show => return context.reply(&AgentSettings::of(&home)?, AgentSettings::text),
            Action::Set { .. } if self.agent != "wake" => {
                return Err(Failure::usage("only the `wake` agent has a policy to set")
                    .with_hint("leave out --agent"));
            }
            Action::Set { allow, questions, authority } => (
                Call::StandingPolicy { policy: Some(adjusted_policy(&allow, questions)) },
                authority,
            ),
            Action::Withdraw(authority) => (Call::StandingPolicy { policy: None }, authority),
            Action::Instruct { name, text, authority, .. } => (
                Call::ReasoningMutation { name, text: text.map(input::text).transpose()? },
                authority,
            ),
            Action::Describe { name, text } => (
                Call::BodySchemaCompletion { name, text: input::text(text)? },
                Authority::default(),
            ),
        };
        authority.enact(context, &ledger, &home.durability(Durability::Turns), &call)
    }
}

impl Authority {
    fn enact(self, context: &Context, ledger: &Ledger, home: &Home, call: &Call) -> Outcome {
        let permit = match (call.permit(), &self.permit) {
            (None, _) => None,
            (Some((action, target)), _) if self.dry_run => {
                let issue = format!(
                    "`holo permit issue --action {action} --target {target} --out FILE` signs it"
                );
                let terms = PermitNeeded { action, call, target };
                return context.reply(&terms, |_| describe(home, call) + &render::hint(&issue));
            }
            (Some(_), Some(file)) => Some(read_permit(file)?),
            (Some((action, target)), None) => Some(self.signer.permit(
                context,
                ledger,
                &Terms::new(action, target),
                &describe(home, call),
            )?),
        };
        with_waker(ledger, home, |waker| waker.call(call, permit))?;
        context.reply(&AgentSettings::of(home)?, AgentSettings::text)
    }
}

impl AgentSettings {
    fn of(home: &Home) -> Result<Self, Failure> {
        let agent = home.name().to_owned();
        let Some(snapshot) = home.read()? else {
            return Ok(Self { agent, ..Self::default() });
        };
        let view = snapshot.view();
        Ok(Self {
            agent,
            policy: view.policy()?,
            instructions: view.instructions()?,
            description: view.body()?,
        })
    }

    fn text(&self) -> String {
        let mut text = self.policy.as_ref().map_or("no policy is set\n".into(), allowed);
        for (heading, table) in
            [("Instructions", &self.instructions), ("Description", &self.description)]
        {
            if !table.is_empty() {
                let _ = writeln!(text, "{BOLD}{heading}{BOLD:#}");
            }
            for (name, said) in table {
                let _ = writeln!(text, "  {DIM}{}{DIM:#} {}", line(name), line(said));
            }
        }
        if self.policy.is_none() && self.agent == "wake" {
            text + &render::hint(how_to_turn_on())
        } else {
            text
        }
    }
}

fn allowed(policy: &Standing) -> String {
    let mut text = "each wake may:\n".to_owned();
    for (kind, what) in Job::ALL.map(|job| (job.name(), job.description())) {
        if let Some(limit) = policy.kinds.get(kind) {
            let _ = writeln!(text, "  {kind:<8} {limit:>3}  {what}");
        }
    }
    text + &format!("and may ask {} a day\n", counted(policy.messages, "question", "questions"))
}

fn describe(home: &Home, call: &Call) -> String {
    let agent = home.name();
    match call {
        Call::StandingPolicy { policy: Some(policy) } => allowed(policy),
        Call::ReasoningMutation { name, text: Some(text) } => {
            format!("instruct {agent}, under {}: {}\n", quote(name), quote(text))
        }
        Call::ReasoningMutation { name, text: None } => {
            format!("remove {agent}'s instruction {}\n", quote(name))
        }
        _ => format!("withdraw {agent}'s policy\n"),
    }
}

fn limit(text: &str) -> Result<(Job, u32), String> {
    let parsed =
        text.split_once('=').and_then(|(name, limit)| Job::named(name).zip(limit.parse().ok()));
    let kinds = Job::ALL.map(Job::name).join(", ");
    parsed.ok_or_else(|| format!("expected KIND=N, where the kinds are {kinds}"))
}
