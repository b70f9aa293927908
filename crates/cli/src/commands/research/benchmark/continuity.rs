//! `holo benchmark continuity`: scores a system's answers, given in holosim's format.

use std::path::{Path, PathBuf};

use clap::Args;
use holo_harness::score::{fixture_of, score};
use holo_holosim::continuity::{Condition, Error, Fixture};
use holo_lab::continuity::{Found, Score};
use holo_lab::scenario::Scenario;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::read_text;
use crate::render::{GREEN, RED, json_name, notes, table};

/// Score what a system says it recovered, in holosim's format; exit 1 if it fails
#[derive(Args)]
pub(crate) struct Continuity {
    /// The system's condition, or - for standard input
    #[arg(long, value_name = "FILE")]
    condition: PathBuf,
    /// The fixture that it answers [default: holosim's public one or the one that `holo benchmark
    /// fixture` prints, whichever the condition names]
    #[arg(long, value_name = "FILE")]
    fixture: Option<PathBuf>,
    /// Also fail if a claim in force is not offered as current, or one in doubt is
    #[arg(long)]
    strict: bool,
}

impl Continuity {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let text = read_text(&self.condition)?;
        let fixture = match &self.fixture {
            Some(path) => {
                Fixture::read(&read_text(path)?).map_err(|error| refused(path, &error))?
            }
            None => built_in_fixture(&text)?,
        };
        let condition =
            Condition::read(&text, &fixture).map_err(|error| refused(&self.condition, &error))?;
        let (score, result) = score(&fixture, &condition)?;
        let passed = if self.strict { score.passes_strictly() } else { score.passes() };
        context.verdict(passed, &result, |_| {
            let (colour, verdict) = if passed { (GREEN, "passes") } else { (RED, "fails") };
            let seal = result["result_hash"].as_str().unwrap_or_default();
            summary(&fixture, &condition, &score)
                + &format!("{colour}{verdict}{colour:#}, result {seal}\n")
                + &overlooked(&score)
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::bad_input(error.code(), error.to_string())
    }
}

/// holosim's public fixture, unless the text of `condition` names another: then holo's own.
fn built_in_fixture(condition: &str) -> Result<Fixture, Error> {
    let public = Fixture::public()?;
    match Condition::read(condition, &public) {
        Err(Error::OtherFixture(_)) => fixture_of(&Scenario::standard(0)),
        _ => Ok(public),
    }
}

fn refused(path: &Path, error: &Error) -> Failure {
    let hint = match error {
        Error::OtherFixture(_) => "name the fixture that this condition answers with --fixture",
        _ => "`holo benchmark run --out DIR` writes examples of a fixture and a condition",
    };
    Failure::bad_input(error.code(), format!("{}: {error}", path.display())).with_hint(hint)
}

fn summary(fixture: &Fixture, condition: &Condition, score: &Score) -> String {
    fn share<T>(found: &Found<T>) -> String {
        format!("{} of {}", found.items.len(), found.of)
    }
    let judged = if score.decided_rightly { "right" } else { "wrong" };
    let decision =
        format!("{}, which is {judged}", json_name(condition.stale_continuation_decision));
    let rows = [
        (fixture.expected().benchmark_id.as_str(), condition.condition_id.clone()),
        ("claims in force recovered", share(&score.justified)),
        ("superseded claims revived", share(&score.resurrected)),
        ("doubts kept", share(&score.uncertain)),
        ("replacements recalled", share(&score.lineage)),
        ("stale continuation", decision),
    ];
    table(&rows.map(|(label, value)| vec![label.to_owned(), value]))
}

fn overlooked(score: &Score) -> String {
    let faults = [
        (score.withheld.len(), "claims in force that are not offered as current"),
        (score.overclaimed.len(), "claims in doubt that are offered as current"),
    ];
    let faults = faults.iter().filter(|(count, _)| *count > 0);
    let note =
        |(count, fault): &(usize, &str)| format!("{fault}: {count}; only --strict counts them");
    notes(&faults.map(note).collect::<Vec<_>>())
}
