//! Puts a boundary's cases to an implementation, and lists its wrong answers.

use std::path::Path;

use anyhow::{Context, Result};
use holo_identity::to_canonical;
use serde_json::Value;

use super::Boundary;
use super::manifest::{Case, Manifest, Rule};

/// An inner error from `ask` fails one case. An outer one means that no more can be asked.
pub(super) fn grade(
    boundary: &dyn Boundary,
    fixtures: &Path,
    manifest: &Manifest,
    outside: &[Case],
    mut ask: impl FnMut(&Value) -> Result<Result<Value>>,
) -> Result<Vec<String>> {
    let mut failures = boundary.gaps(manifest);
    if manifest.cases().next().is_none() {
        failures.push("its manifest has no case".into());
    }
    failures.extend(manifest.rules.iter().filter_map(Rule::gap));
    for case in manifest.cases().chain(outside) {
        let Case { name, expect, .. } = case;
        let answer = match case.self_contained(fixtures) {
            Ok(input) => ask(&input)
                .with_context(|| name.clone())?
                .and_then(|answer| with_schema(boundary, &input, answer)),
            Err(error) => Err(error),
        };
        match answer {
            Ok(answer) if is_same(&answer, expect) => {}
            Ok(answer) => {
                let rule =
                    manifest.rule_of(case).map(|rule| format!(" ({rule})")).unwrap_or_default();
                failures.push(format!("{name}{rule}\n  expected {expect}\n  answered {answer}"));
            }
            Err(error) => failures.push(format!("{name} could not run: {error:#}")),
        }
    }
    Ok(failures)
}

/// The schemas are ours, so no implementation is asked what they say.
fn with_schema(boundary: &dyn Boundary, input: &Value, mut answer: Value) -> Result<Value> {
    if let Some(accepts) = boundary.schema_accepts(input)? {
        answer.as_object_mut().context("not an object")?.insert("schema".into(), accepts.into());
    }
    Ok(answer)
}

/// As JSON values: many languages cannot tell `1.0` from `1`.
fn is_same(answer: &Value, expect: &Value) -> bool {
    matches!([answer, expect].map(to_canonical), [Ok(answer), Ok(expect)] if answer == expect)
}
