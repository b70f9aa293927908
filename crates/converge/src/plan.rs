//! A plan: a request broken into steps. Only a plan that a person wrote can name commands.

use std::fmt;

use holo_text::plain::{clip, line};
use serde::{Deserialize, Serialize};

use crate::error::Result;

const MAX_STEPS: usize = 32;

/// Steps in the order they are to be taken. The default has none: the request is one step.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Plan {
    steps: Vec<Step>,
}

/// Why a plan is invalid. Steps are never reordered to make it valid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum PlanError {
    #[error("the plan cannot be read: {0}")]
    Unreadable(String),
    #[error("a plan has 1 to {MAX_STEPS} steps, each with a short id and a requirement")]
    Size,
    #[error("the plan has two steps named {0:?}")]
    Repeated(String),
    #[error("step {step:?} depends on {on:?} twice, or before that step has come")]
    Dependency { step: String, on: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    #[serde(default)]
    depends: Vec<String>,
    id: String,
    requirement: String,
    verify: Option<String>,
}

impl Plan {
    /// Reads `{"steps": [{"id", "requirement", "depends"?, "verify"?}]}`.
    pub fn from_json(bytes: &[u8]) -> Result<Self, PlanError> {
        let unreadable = |error: &dyn fmt::Display| PlanError::Unreadable(error.to_string());
        let json = holo_text::decode(bytes).map_err(|error| unreadable(&error))?;
        let plan: Unchecked = serde_json::from_str(&json).map_err(|error| unreadable(&error))?;
        Self::new(plan.steps)
    }

    /// The plan in a model's reply, as JSON or a numbered list. Its commands are dropped.
    pub(crate) fn from_reply(reply: &str) -> Result<Self, PlanError> {
        if let Ok(Unchecked { steps }) = serde_json::from_str(unfenced(reply)) {
            return Self::new(
                steps.into_iter().map(|step| Step { verify: None, ..step }).collect(),
            );
        }
        let numbered = |line: &str| {
            let (id, requirement) = line.trim().split_once(['.', ')'])?;
            let (id, requirement) = (id.parse::<u8>().ok()?.to_string(), requirement.trim().into());
            Some(Step { id, requirement, ..Step::default() })
        };
        Self::new(reply.lines().filter_map(numbered).collect())
    }

    /// Each step that has a check of its own, with that command.
    pub(crate) fn checks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.steps.iter().filter_map(|step| Some((&*step.id, step.verify.as_deref()?)))
    }

    fn new(steps: Vec<Step>) -> Result<Self, PlanError> {
        let is_filled = |step: &Step| {
            (1..=64).contains(&step.id.trim().len()) && !step.requirement.trim().is_empty()
        };
        if !(1..=MAX_STEPS).contains(&steps.len()) || !steps.iter().all(is_filled) {
            return Err(PlanError::Size);
        }
        for (at, Step { id, depends, .. }) in steps.iter().enumerate() {
            let is_earlier = |id: &String| steps[..at].iter().any(|step| step.id == *id);
            if is_earlier(id) {
                return Err(PlanError::Repeated(id.clone()));
            }
            for (nth, on) in depends.iter().enumerate() {
                if !is_earlier(on) || depends[..nth].contains(on) {
                    return Err(PlanError::Dependency { step: id.clone(), on: on.clone() });
                }
            }
        }
        Ok(Self { steps })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|Step { id, requirement, .. }| {
            writeln!(f, "Step {}: {}\n", line(id), line(&clip(requirement, 1000)))
        })
    }
}

/// The first fenced block of `reply`, or else all of it.
fn unfenced(reply: &str) -> &str {
    let inner = || Some(reply.split("```").nth(1)?.split_once('\n')?.1);
    inner().unwrap_or(reply)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn plan(steps: &[(&str, &[&str])]) -> Result<Plan, PlanError> {
        let step = |(id, depends): &(&str, &[&str])| json!({"id": id, "requirement": "r", "depends": depends, "verify": "true"});
        Plan::from_reply(&json!({"steps": steps.iter().map(step).collect::<Vec<_>>()}).to_string())
    }

    #[test]
    fn steps_are_distinct_and_depend_only_on_earlier_ones() {
        assert!(plan(&[("a", &[]), ("b", &["a"])]).is_ok());
        assert_eq!(plan(&[]), Err(PlanError::Size));
        assert_eq!(plan(&[("a", &[]), ("a", &[])]), Err(PlanError::Repeated("a".into())));
        for depends in [&["a", "a"][..], &["b"], &["c"]] {
            let refused = plan(&[("a", &[]), ("b", depends), ("c", &[])]);
            assert!(matches!(refused, Err(PlanError::Dependency { .. })), "{depends:?}");
        }
    }

    #[test]
    fn a_model_cannot_name_a_command() {
        assert_eq!(plan(&[("a", &[])]).unwrap().checks().count(), 0);
    }
}
