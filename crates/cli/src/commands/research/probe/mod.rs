//! `holo probe`: which changes to its input a model ignores. None of it needs a store.

mod compare;
mod demo;
mod driver;
mod files;
mod inputs;
mod process;
mod run;
mod table;
mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, value_parser};
use holo_probe::{Comparator, Transform};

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

/// What `demo` and `run` have in common.
#[derive(Args)]
struct Method {
    /// The similarity at which an output counts as unchanged
    #[arg(long, value_name = "X", default_value_t = 0.9, value_parser = threshold)]
    threshold: f64,
    /// How vectors are compared
    #[arg(long, value_enum, default_value = "cosine")]
    comparator: Measure,
    /// How often each transform is applied to each input
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..))]
    repeats: u16,
    /// What every random draw is derived from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write each report there, as JSON and as an SVG chart
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    Cosine,
    #[value(name = "relative_l1", alias = "relative-l1")]
    RelativeL1,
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

impl Method {
    fn probe<I>(&self, name: &str, transforms: Vec<Transform<I>>) -> holo_probe::Probe<I> {
        holo_probe::Probe::new(name, transforms)
            .threshold(self.threshold)
            .repeats(self.repeats.into())
            .seed(self.seed)
            .comparator(match self.comparator {
                Measure::Cosine => Comparator::Cosine,
                Measure::RelativeL1 => Comparator::RelativeL1,
            })
    }
}

fn threshold(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("give a number from 0 to 1")
}
