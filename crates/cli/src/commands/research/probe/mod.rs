//! `holo probe`: which changes to its input a model ignores. None of it needs a store.

mod compare;
mod demo;
mod files;
mod inputs;
mod method;
mod run;
mod samples;
mod subject;
mod table;
mod text;

use clap::{Args, Subcommand};
use method::Method;

use crate::context::{Context, Outcome};

/// Measure which changes to its input a model ignores
#[derive(Args)]
pub(crate) struct Probe {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Probe five small built-in models, and compare four of them
    Demo(Method),
    /// Probe a command, or a model on a server
    Run(Box<run::Run>),
    /// Compare the signatures in saved reports
    Compare(compare::Compare),
}

impl Probe {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Demo(method) => demo::run(context, &method),
            Action::Run(run) => run.run(context),
            Action::Compare(compare) => compare.run(context),
        }
    }
}
