//! The commands, in a folder for each heading of the help.
//!
//! Each is a struct of its arguments, whose doc comments are its help, with a `run` method. One
//! that is marked `[subcommand]` is an enum of its own subcommands instead.

mod agent;
mod authority;
mod connect;
mod holosim;
mod maintain;
mod observe;
mod recall;
mod remember;
mod research;
mod store;
mod tools;

use clap::{CommandFactory, Parser, Subcommand};
pub(crate) use holosim::{ChainCli, ChainCommand, SHARED};

use crate::context::{Context, Global, Outcome};

/// Memory for AI agents that can be checked, and that remembers having been wrong.
#[derive(Parser)]
#[command(name = "holo", version, arg_required_else_help = true, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) global: Global,
    #[command(subcommand)]
    pub(crate) command: Command,
}

macro_rules! commands {
    ($($heading:literal: $($module:ident::$name:ident $([$kind:ident])? $(($($extra:expr),+))?),+;)+) => {
        #[derive(Subcommand)]
        pub(crate) enum Command {
            $($($(#[command($kind)])? $name($module::$name),)+)+
        }

        /// The headings of `holo help --all`, with the variants listed under each.
        pub(crate) const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($name)),+])),+];

        impl Command {
            pub(crate) fn run(self, context: &Context) -> Outcome {
                match self {
                    $($(Self::$name(command) => command.run(context $($(, $extra)+)?),)+)+
                }
            }
        }
    };
}

commands! {
    "Remember":
        remember::Remember, remember::Correct, remember::Confirm, remember::Retract,
        remember::Contradict, remember::Pin, remember::Erase, remember::Ask, remember::Answer;
    "Recall":
        recall::Resume, recall::Handoff, recall::Search, recall::Show, recall::List, recall::Replay;
    "Maintain":
        maintain::Review, maintain::Check, maintain::Recheck, maintain::Allow;
    "Connect":
        connect::Demo, connect::Setup, connect::Import, connect::Sync, connect::Serve;
    "Tools":
        tools::Mcp, tools::Hook, tools::Export, tools::Apply,
        tools::Completions(Cli::command()), tools::Manual(Cli::command(), GROUPS);
    "Store":
        store::Init, store::Verify, store::Health, store::Doctor, store::Index, store::Repair;
    "Authority":
        authority::Key[subcommand], authority::Trust[subcommand], authority::Permit[subcommand],
        authority::Guard[subcommand], authority::Run, authority::Proposal[subcommand],
        authority::Seal, authority::Attest, authority::Adapter[subcommand];
    "Observe":
        observe::Episode[subcommand], observe::Receipt[subcommand], observe::Observe;
    "holo's own agent":
        agent::Wake, agent::Inbox, agent::Policy, agent::Cycles, agent::Converge, agent::Chat;
    "Research":
        research::Probe[subcommand], research::Benchmark[subcommand], research::Experiment,
        research::Budget[subcommand], research::Soak;
    "From holosim":
        holosim::ServiceStatus, holosim::OperatorSummary, holosim::Test, holosim::IdxCheck,
        holosim::Idx[subcommand], holosim::Spine[subcommand], holosim::CheckSpines,
        holosim::Lucidity, holosim::Head[subcommand], holosim::FixedPoint;
}
