//! A check's results as workflow commands, which GitHub shows beside the lines.

use holo_ledger::ClaimView;
use holo_notes::Finding;

use super::results::{CheckResults, explain, explain_claim};

pub(crate) fn annotations(checked: &CheckResults, with_doubts: bool) -> String {
    let CheckResults { claims, unknown, report, .. } = checked;
    let findings = report.findings.iter().map(|finding| of_finding("error", "Outdated", finding));
    let doubts = report.doubts.iter().filter(|_| with_doubts);
    let doubts = doubts.map(|doubt| of_finding("notice", "Doubtful", doubt));
    let claims = claims.iter().map(|claim| of_claim("error", "Stale", claim));
    let unknown = unknown.iter().map(|claim| of_claim("warning", "Unexamined", claim));
    let warnings = report.warnings.iter().map(|text| format!("::warning::{}\n", message(text)));
    findings.chain(doubts).chain(claims).chain(unknown).chain(warnings).collect()
}

fn of_claim(level: &str, title: &str, claim: &ClaimView) -> String {
    let (text, path) = explain_claim(claim);
    let file = path.map(|path| format!("file={},", property(path))).unwrap_or_default();
    format!("::{level} {file}title={title} claim::{}\n", message(&text))
}

fn of_finding(level: &str, title: &str, finding: &Finding) -> String {
    let Finding { line, column, .. } = finding;
    let (file, end) = (property(finding.file.as_str()), column + finding.term.chars().count());
    let (kind, text) = (finding.kind.name(), message(&explain(finding)));
    format!(
        "::{level} file={file},line={line},col={column},endColumn={end},title={title} {kind}::{text}\n"
    )
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
