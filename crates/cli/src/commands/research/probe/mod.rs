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

use clap::Subcommand;
use method::Method;

use crate::context::{Context, Outcome};

/// Measure which changes to its input a model ignores
#[derive(Subcommand)]
pub(crate) enum Probe {
    /// Probe five small built-in models, and compare four of them
    Demo(Method),
    /// Probe a command, or a model on a server
    Run(Box<run::Run>),
    /// Compare the signatures in saved reports
    Compare(compare::Compare),
}

impl Probe {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Demo(method) => demo::run(context, &method),
            Self::Run(run) => run.run(context),
            Self::Compare(compare) => compare.run(context),
        }
    }
}
