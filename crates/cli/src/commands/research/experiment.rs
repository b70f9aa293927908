//! `holo experiment`: ablations of a toy self-monitoring loop, against fixed predictions.

use std::iter::once;
use std::path::PathBuf;

use clap::Args;
use holo_codes::ErrorCode;
use holo_identity::Digest;
use holo_lab::experiment::{
    self, Capacity, HYPOTHESES, HYPOTHESES_DIGEST, Hypotheses, Refusal, Report,
};
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::read_json;
use crate::render::{json_name, table};

/// Remove parts of a toy self-monitoring loop, and test the predicted effects
///
/// It exits 1 if a prediction fails. It shows which part causes which behaviour in a deterministic
/// program, and nothing about experience.
#[derive(Args)]
#[command(group = clap::ArgGroup::new("stage"))]
pub(crate) struct Experiment {
    /// Your own predictions: for each condition, the capacities that it loses
    #[arg(long, value_name = "FILE", requires = "stage")]
    hypotheses: Option<PathBuf>,
    /// Run nothing; print the hypotheses and the digest that fixes them
    #[arg(long, group = "stage")]
    plan: bool,
    /// The digest that --plan gave; hypotheses that have changed since are refused
    #[arg(long, value_name = "SHA256", group = "stage")]
    digest: Option<Digest>,
}

#[derive(Serialize)]
struct Plan<'a> {
    digest: Digest,
    hypotheses: &'a Hypotheses,
}

impl Experiment {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (built_in, its_digest) = built_in();
        let hypotheses = self.hypotheses.as_deref().map_or(Ok(built_in), read_json)?;
        if self.plan {
            let plan = Plan { digest: hypotheses.digest(), hypotheses: &hypotheses };
            let text = format!("{}\ndigest {}\n", json!(hypotheses), plan.digest);
            return context.reply(&plan, |_| text);
        }
        let report =
            hypotheses.test(self.digest.unwrap_or(its_digest)).map_err(
                |refusal| match refusal {
                    Refusal::Empty => Failure::bad_input(ErrorCode::Empty, refusal.to_string())
                        .with_hint("`holo experiment --plan` shows the form"),
                    Refusal::Changed { .. } => {
                        Failure::refused(ErrorCode::HypothesesChanged, refusal.to_string())
                            .with_hint(
                                "restore them, or fix the new ones with --plan as a new experiment",
                            )
                    }
                },
            )?;
        context.verdict(report.held, &report, text)
    }
}

fn built_in() -> (Hypotheses, Digest) {
    let hypotheses = holo_identity::parse(HYPOTHESES.as_bytes());
    (hypotheses.expect("built-in hypotheses"), HYPOTHESES_DIGEST.parse().expect("their digest"))
}

fn text(Report { hypotheses, trials, outcomes, .. }: &Report) -> String {
    let line = |first: String, counts: [String; 7], last: String| {
        once(first).chain(counts).chain([last]).collect()
    };
    let mut rows =
        vec![line("condition".into(), Capacity::ALL.map(json_name), "prediction".into())];
    rows.extend(outcomes.iter().map(|outcome| {
        let counts = Capacity::ALL.map(|capacity| format!("{}/{trials}", outcome.shown[&capacity]));
        line(json_name(outcome.condition), counts, verdict(outcome))
    }));
    table(&rows)
        + &format!("hypotheses {hypotheses}\n")
        + "This shows what causes what in a toy program, and nothing about experience.\n"
}

fn verdict(outcome: &experiment::Outcome) -> String {
    let surprises = outcome.lost.symmetric_difference(&outcome.predicted).map(json_name);
    if outcome.held {
        return "held".to_owned();
    }
    format!("failed on {}", surprises.collect::<Vec<_>>().join(", "))
}
