//! The budget kernel's decisions, as steps of `budget-trace/1`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use holo_budget::trace::Scenario;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Boundary;
use super::manifest::Case;

pub(super) struct Budget;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    /// A whole scenario, with its own expectations.
    Replay(Box<Scenario>),
    Run(Run),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    #[serde(default)]
    config: Map<String, Value>,
    /// JSON pointers to the answers that the case is about.
    show: Vec<String>,
    steps: Vec<Value>,
}

impl Boundary for Budget {
    fn answer(&self, input: &Value) -> Result<Value> {
        match Input::deserialize(input)? {
            Input::Replay(scenario) => {
                let mismatches = scenario.replay()?;
                Ok(json!({"ok": mismatches.is_empty(), "mismatches": mismatches}))
            }
            Input::Run(run) => run.answer(),
        }
    }

    fn vectors(&self, directory: &Path) -> Result<Vec<Case>> {
        let path = directory.join("budget/traces.jsonl");
        let mut cases = Vec::new();
        for (number, line) in (1..).zip(fs_err::read_to_string(&path)?.lines()) {
            let name = format!("traces.jsonl:{number}");
            let scenario: Value = holo_identity::parse(line.as_bytes()).context(name.clone())?;
            let expect = json!({"ok": true, "mismatches": []});
            cases.push(Case { name, input: json!({"replay": scenario}), expect });
        }
        ensure!(!cases.is_empty(), "{} holds no vectors", path.display());
        Ok(cases)
    }
}

impl Run {
    fn answer(self) -> Result<Value> {
        let Self { config, show, steps } = self;
        let scenario =
            json!({"config": config, "format": "budget-trace/1", "name": "", "steps": steps});
        let answers = Scenario::deserialize(scenario)?.run()?;
        let ok = answers.steps.last().is_some_and(goes_ahead);
        let answers = json!(answers);
        let shown: Vec<_> = show.iter().map(|pointer| answers.pointer(pointer)).collect();
        Ok(json!({"ok": ok, "shown": shown}))
    }
}

/// Whether a step's answer is a yes. For a closure, its last stream decides.
fn goes_ahead(answer: &Value) -> bool {
    match answer {
        Value::Bool(yes) => *yes,
        Value::Array(visits) => visits.last().is_some_and(|visit| goes_ahead(&visit["stream"])),
        _ => {
            matches!(answer["status"].as_str(), Some("MODEL_HANDLED" | "ESCALATED"))
                || answer["result"] == "ok"
        }
    }
}
