//! `holo budget`: the budget kernel on its own. Neither command needs a store.

mod demo;
mod replay;

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::context::{Context, Outcome};

/// Try the kernel that decides what is worth an interruption
#[derive(Args)]
pub(crate) struct Budget {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Run six self-checking demonstrations
    Demo,
    /// Run recorded scenarios, and exit 1 if any answer differs
    Replay {
        /// One budget-trace/1 scenario on each line, or - for standard input
        file: PathBuf,
    },
}

impl Budget {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Demo => demo::run(context),
            Action::Replay { file } => replay::run(context, &file),
        }
    }
}
