//! `holo benchmark reach`: a bounded search of a supplied graph.

use std::path::PathBuf;

use clap::Args;
use holo_lab::reach::{self, Graph};
use holo_text::plain;

use crate::context::{Context, Outcome};
use crate::input::read_json;

/// Search a graph of states for a goal; exit 1 unless it is reachable
#[derive(Args)]
pub(crate) struct Reach {
    /// JSON with a start, a goal, and the states that each state leads to; or - for standard input
    file: PathBuf,
    /// The most states to follow the moves of
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    budget: usize,
}

impl Reach {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let found = read_json::<Graph>(&self.file)?.search(self.budget);
        let is_reachable = matches!(found, reach::Reach::Reachable { .. });
        context.verdict(is_reachable, &found, |found| plain::line(&describe(found)) + "\n")
    }
}

fn describe(found: &reach::Reach) -> String {
    match found {
        reach::Reach::Reachable { path } => format!("reachable: {}", path.join(" -> ")),
        reach::Reach::Unreachable => "unreachable: every state on the way was examined".into(),
        reach::Reach::Unknown { budget_exhausted: true, .. } => {
            "unknown: the budget ran out".into()
        }
        reach::Reach::Unknown { undescribed, .. } => {
            format!("unknown: the graph does not describe {}", undescribed.join(", "))
        }
    }
}
