//! A check's results as workflow commands, which GitHub shows beside the lines.

use holo_ledger::ClaimView;
use holo_notes::Finding;

use super::pull_request::PullRequest;
use super::results::{CheckResults, explain, explain_claim};

pub(super) fn annotations(
    checked: &CheckResults,
    with_doubts: bool,
    pull_request: Option<&PullRequest<'_>>,
) -> String {
    let of_finding = |level, title, finding: &Finding| {
        let line = pull_request.map_or(Some(finding.line), |request| request.line(finding));
        at_line(level, title, finding, line)
    };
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

/// Without a line, it is about the whole file.
fn at_line(level: &str, title: &str, finding: &Finding, line: Option<usize>) -> String {
    let Finding { file, column, .. } = finding;
    let end = column + finding.term.chars().count();
    let span = line.map(|line| format!("line={line},col={column},endColumn={end},"));
    // A job's log shows only the message.
    let place = line.map_or_else(
        || format!("{file}:{} after the merge", finding.line),
        |line| format!("{file}:{line}"),
    );
    let text = message(&format!("{place}: {}", explain(finding)));
    let (file, span) = (property(file.as_str()), span.unwrap_or_default());
    format!("::{level} file={file},{span}title={title} {}::{text}\n", finding.kind.name())
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
