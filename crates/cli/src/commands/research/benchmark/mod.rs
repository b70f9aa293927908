//! `holo benchmark`: measures what a memory system or a model recalls after corrections.

mod continuity;
mod handoff;
mod reach;
mod run;

use clap::Subcommand;
use holo_holosim::json::Escape;
use holo_lab::scenario::Scenario;

use crate::context::{Context, Outcome};

/// Measure what a memory system, or a model, recovers after corrections
#[derive(Subcommand)]
pub(crate) enum Benchmark {
    Run(run::Run),
    Continuity(continuity::Continuity),
    /// Print the built-in fixture
    Fixture,
    Handoff(Box<handoff::Handoff>),
    Rescore(handoff::Rescore),
    Reach(reach::Reach),
}

impl Benchmark {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Run(command) => command.run(context),
            Self::Continuity(command) => command.run(context),
            Self::Fixture => {
                let fixture = holo_harness::score::fixture_of(&Scenario::standard(0))?;
                context
                    .reply(fixture.document(), |document| document.indented(Escape::Ascii) + "\n")
            }
            Self::Handoff(command) => command.run(context),
            Self::Rescore(command) => command.run(context),
            Self::Reach(command) => command.run(context),
        }
    }
}
