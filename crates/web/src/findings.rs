//! The reply of `/api/findings`: what `holo check` finds in the instruction files.

use holo_ledger::Ledger;
use holo_notes::{Finding, Report, Resolver};
use holo_receipts::WorkspacePath;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Findings {
    files: Vec<WorkspacePath>,
    outdated: Vec<Line>,
    doubts: Vec<Line>,
    warnings: Vec<String>,
}

/// A finding, with the line that it is in.
#[derive(Serialize)]
struct Line {
    text: String,
    #[serde(flatten)]
    finding: Finding,
}

impl Findings {
    pub(crate) fn of(ledger: &Ledger) -> Result<Self, holo_notes::Error> {
        let resolver = Resolver::new(ledger.workspace());
        let Report { files, findings, doubts, warnings, .. } =
            resolver.check(&resolver.instruction_files(), None)?;
        Ok(Self { files, outdated: lines(findings), doubts: lines(doubts), warnings })
    }
}

fn lines(findings: Vec<Finding>) -> Vec<Line> {
    let line = |finding: Finding| Line { text: finding.source_line.to_string(), finding };
    findings.into_iter().map(line).collect()
}
