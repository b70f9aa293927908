//! `holo benchmark`: measures what a memory system or a model recalls after corrections.

mod continuity;
mod handoff;
mod reach;
mod run;

use clap::{Args, Subcommand};
use holo_holosim::json::Escape;
use holo_lab::scenario::Scenario;

use crate::context::{Context, Outcome};

/// Measure what a memory system, or a model, recovers after corrections
#[derive(Args)]
pub(crate) struct Benchmark {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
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
        match self.action {
            Action::Run(command) => command.run(context),
            Action::Continuity(command) => command.run(context),
            Action::Fixture => {
                let fixture = holo_harness::score::fixture_of(&Scenario::standard(0))?;
                context
                    .reply(fixture.document(), |document| document.indented(Escape::Ascii) + "\n")
            }
            Action::Handoff(command) => command.run(context),
            Action::Rescore(command) => command.run(context),
            Action::Reach(command) => command.run(context),
        }
    }
}
