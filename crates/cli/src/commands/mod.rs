//! The commands. Each is a struct of its arguments, documented with its help, that has a `run`.

mod adapter;
mod apply;
mod attest;
mod chat;
mod check;
mod converge;
mod cycles;
mod demo;
mod doctor;
mod documents;
mod episode;
mod export;
mod fixed_point;
mod guard;
mod head;
mod hook;
mod idx;
mod import;
mod inbox;
mod key;
mod lucidity;
mod mcp;
mod observe;
mod permit;
mod policy;
mod proposal;
mod question;
mod read;
mod receipt;
mod recheck;
mod reference;
mod research;
mod resume;
mod review;
mod run;
mod seal;
mod self_test;
mod serve;
mod setup;
mod spine;
mod summary;
mod sync;
mod trust;
mod upkeep;
mod wake;
mod write;

use clap::Subcommand;

use crate::context::{Context, Outcome};

macro_rules! commands {
    ($($heading:literal: $($module:ident::$name:ident),+;)+) => {
        #[derive(Subcommand)]
        pub(crate) enum Command {
            $($($name($module::$name),)+)+
        }

        /// The headings of `holo --help`, with the variants listed under each.
        pub(crate) const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($name)),+])),+];

        impl Command {
            pub(crate) fn run(self, context: &Context) -> Outcome {
                match self {
                    $($(Self::$name(command) => command.run(context),)+)+
                }
            }
        }
    };
}

commands! {
    "Remember":
        upkeep::Init, write::Remember, write::Correct, write::Confirm, write::Retract,
        write::Contradict, write::Pin, write::Erase, question::Ask, question::Answer;
    "Recall":
        resume::Resume, resume::Handoff, read::Search, read::Show, read::List, read::Replay;
    "Keep it current":
        review::Review, check::Check, recheck::Recheck, recheck::Allow;
    "Connect":
        demo::Demo, setup::Setup, import::Import, sync::Sync, serve::Serve;
    "Other tools":
        mcp::Mcp, hook::Hook, export::Export, apply::Apply, reference::Completions,
        reference::Manual;
    "The store":
        upkeep::Verify, upkeep::Health, doctor::Doctor, upkeep::Index, upkeep::Repair;
    "Authority":
        key::Key, trust::Trust, permit::Permit, guard::Guard, run::Run, proposal::Proposal,
        seal::Seal, attest::Attest, adapter::Adapter;
    "Observe":
        episode::Episode, receipt::Receipt, observe::Observe;
    "holo's own agent":
        wake::Wake, inbox::Inbox, policy::Policy, cycles::Cycles, converge::Converge, chat::Chat;
    "Research":
        research::Probe, research::Benchmark, research::Experiment, research::Budget, research::Soak;
    "From holosim":
        summary::ServiceStatus, summary::OperatorSummary, self_test::Test, idx::IdxCheck, idx::Idx,
        spine::Spine, spine::CheckSpines, lucidity::Lucidity, head::Head, fixed_point::FixedPoint;
}
