//! A check's results in SARIF 2.1.0, the format that code scanning services take.

use std::collections::BTreeSet;

use holo_ledger::ClaimView;
use holo_notes::Finding;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::results::{CheckResults, explain, explain_claim};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn log(checked: &CheckResults, with_doubts: bool) -> Value {
    let CheckResults { claims, unknown, report, .. } = checked;
    let findings = report.findings.iter().map(|finding| result("outdated", "error", finding));
    let doubts =
        report.doubts.iter().filter(|_| with_doubts).map(|doubt| result("doubtful", "note", doubt));
    let claims = claims.iter().map(|claim| of_claim("stale-claim", "error", claim));
    let unknown = unknown.iter().map(|claim| of_claim("unexamined-claim", "warning", claim));
    let results: Vec<_> = findings.chain(doubts).chain(claims).chain(unknown).collect();
    let rules: BTreeSet<_> =
        results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
    let rules = rules
        .iter()
        .map(|id| json!({"id": id, "shortDescription": {"text": id.replace('-', " ")}}));
    let warnings = report
        .warnings
        .iter()
        .map(|warning| json!({"level": "warning", "message": {"text": warning}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "holo",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": warnings.collect::<Vec<_>>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn result(rule: &str, level: &str, finding: &Finding) -> Value {
    let artifact = artifact(finding.file.as_str());
    let region = json!({
        "startLine": finding.line,
        "startColumn": finding.column,
        "endColumn": finding.column + finding.term.chars().count(),
    });
    let fixes = finding.suggestion.iter().filter(|_| finding.is_fixable).map(|new| {
        let replacement = json!({"deletedRegion": region, "insertedContent": {"text": new}});
        json!({"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]})
    });
    json!({
        "ruleId": format!("{rule}-{}", finding.kind.name()),
        "level": level,
        "message": {"text": explain(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "fixes": fixes.collect::<Vec<_>>(),
    })
}

fn of_claim(rule: &str, level: &str, claim: &ClaimView) -> Value {
    let (text, path) = explain_claim(claim);
    let location = |path| json!({"physicalLocation": {"artifactLocation": artifact(path)}});
    json!({
        "ruleId": rule,
        "level": level,
        "message": {"text": text},
        "locations": Vec::from_iter(path.map(location)),
    })
}

fn artifact(path: &str) -> Value {
    json!({"uri": utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string(), "uriBaseId": "%SRCROOT%"})
}
