//! `holo budget`: demonstrates the budget kernel, or replays recorded scenarios against it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use holo_budget::trace::{Mismatch, Scenario};
use holo_codes::ErrorCode;
use holo_harness::budget::{Check, Demo, DemoReport, demonstrate};
use holo_text::plain;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{BOLD, DIM, GREEN, RED, counted};

const HINT: &str =
    "give one budget-trace/1 scenario on each line; docs/design/kernel.md has the format";

/// Try the rules that decide when the agent may interrupt a person
#[derive(Subcommand)]
pub(crate) enum Budget {
    /// Run six self-checking demonstrations
    Demo,
    /// Run recorded scenarios, and exit 1 if any answer differs
    Replay {
        /// One budget-trace/1 scenario on each line, or - for standard input
        file: PathBuf,
    },
}

impl Budget {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Demo => {
                let report = demonstrate()?;
                context.verdict(report.ok, &report, describe_demos)
            }
            Self::Replay { file } => replay(context, &file),
        }
    }
}

#[derive(Serialize)]
struct ReplayReport {
    mismatches: Vec<Mismatch>,
    scenarios: usize,
}

fn replay(context: &Context, file: &Path) -> Outcome {
    let mut mismatches = Vec::new();
    let scenarios = input::json_lines(file, 1, ErrorCode::InvalidUtf8, |scenario: Scenario| {
        let replayed = scenario.replay();
        mismatches
            .extend(replayed.map_err(|error| {
                Failure::bad_input(ErrorCode::InvalidPolicy, error.to_string())
            })?);
        Ok(())
    });
    let scenarios = scenarios.map_err(|failure| match failure.code {
        ErrorCode::UnreadableInput => failure,
        _ => failure.with_hint(HINT),
    })?;
    let report = ReplayReport { mismatches, scenarios };
    if report.scenarios == 0 {
        let message = format!("{} holds no scenario", file.display());
        return Err(Failure::bad_input(ErrorCode::Empty, message).with_hint(HINT));
    }
    context.verdict(report.mismatches.is_empty(), &report, ReplayReport::text)
}

impl ReplayReport {
    fn text(&self) -> String {
        let row = |Mismatch { actual, at, expected, scenario }: &Mismatch| {
            plain::line(&format!("{scenario}: {at} is {actual}, expected {expected}")) + "\n"
        };
        let rows: String = self.mismatches.iter().map(row).collect();
        let colour = if self.mismatches.is_empty() { GREEN } else { RED };
        let scenarios = counted(self.scenarios, "scenario", "scenarios");
        let mismatches = counted(self.mismatches.len(), "mismatch", "mismatches");
        format!("{rows}{scenarios}, {colour}{mismatches}{colour:#}\n")
    }
}

fn describe_demos(report: &DemoReport) -> String {
    let mut text = String::new();
    for (number, Demo { checks, name }) in (1..).zip(&report.demos) {
        let _ = writeln!(text, "{BOLD}{number}. {name}{BOLD:#}");
        for Check { actual, expected, reason, subject } in checks {
            let answer = if actual != expected {
                format!("{RED}{actual}, expected {expected}{RED:#}")
            } else if reason.is_empty() {
                actual.clone()
            } else {
                format!("{actual:<14} {DIM}{reason}{DIM:#}")
            };
            let _ = writeln!(text, "   {subject:<28} {answer}");
        }
    }
    let (colour, word) = if report.ok { (GREEN, "OK") } else { (RED, "FAILED") };
    format!("{text}{colour}SMOKE PATH {word}{colour:#}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_answer_fails_the_run() {
        let check = |expected: &str| Check {
            actual: "1".into(),
            expected: expected.into(),
            ..Check::default()
        };
        let report =
            DemoReport::of(vec![Demo { checks: vec![check("1"), check("2")], name: "Sums" }]);
        assert!(!report.ok);
        let text = describe_demos(&report);
        assert!(text.contains("1, expected 2") && text.contains("PATH FAILED"));
    }
}
