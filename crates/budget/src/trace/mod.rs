//! Replays `budget-trace/1` scenarios: a configuration, steps, and what each step should answer.

mod config;
mod diff;
mod step;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::config::Config;
use self::step::Step;
use crate::{Kernel, PolicyError};

/// One scenario. A trace file has one on each line.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// A description of what it tests.
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    config: Config,
    #[serde(default, rename = "final")]
    end: Value,
    #[serde(rename = "format")]
    _format: Format,
    /// Its name in mismatches.
    pub name: String,
    steps: Vec<StepWithExpectation>,
}

/// What the kernel answered, in the shape of a scenario's expectations.
#[derive(Debug, PartialEq, Serialize)]
pub struct Answers {
    /// The counters and deliveries after the last step.
    #[serde(rename = "final")]
    pub end: Value,
    /// One for each step.
    pub steps: Vec<Value>,
}

/// One value on which a scenario and the kernel disagree. A missing value is `null`.
#[derive(Debug, PartialEq, Serialize)]
pub struct Mismatch {
    /// What the kernel answered.
    pub actual: Value,
    /// Where in the scenario, such as `steps[2].expect.status`.
    pub at: String,
    /// What the scenario says.
    pub expected: Value,
    /// The scenario's name.
    pub scenario: String,
}

#[derive(Debug, Deserialize)]
enum Format {
    #[serde(rename = "budget-trace/1")]
    V1,
}

#[derive(Debug, Deserialize)]
struct StepWithExpectation {
    #[serde(default)]
    expect: Value,
    #[serde(flatten)]
    step: Step,
}

impl Scenario {
    /// Runs the steps from an empty state.
    pub fn run(&self) -> Result<Answers, PolicyError> {
        let (config, pack) = (&self.config, self.config.pack()?);
        let mut kernel = Kernel::in_memory(&pack).with_router(config).with_out_of_band(config);
        let steps = self.steps.iter().map(|entry| entry.step.answer(&mut kernel, config)).collect();
        let delivered: Vec<_> = kernel.transport.iter().map(|ask| &ask.id).collect();
        let spent: BTreeMap<_, _> = kernel.store.counters().collect();
        Ok(Answers { end: json!({"delivered": delivered, "spent": spent}), steps })
    }

    /// Runs the steps, and lists each answer that is not the expected one.
    pub fn replay(&self) -> Result<Vec<Mismatch>, PolicyError> {
        let answers = self.run()?;
        let mut mismatches = Vec::new();
        let mut note = |at, expected: &Value, actual: &Value| {
            let (expected, actual) = (expected.clone(), actual.clone());
            mismatches.push(Mismatch { actual, at, expected, scenario: self.name.clone() });
        };
        for (index, (step, answer)) in self.steps.iter().zip(&answers.steps).enumerate() {
            diff::differences(format!("steps[{index}].expect"), &step.expect, answer, &mut note);
        }
        diff::differences("final".into(), &self.end, &answers.end, &mut note);
        Ok(mismatches)
    }
}
