//! What `holo check` found, and the sentences that its output formats share.

use holo_ledger::{ClaimView, Status};
use holo_notes::{Finding, Report};
use holo_receipts::WorkspacePath;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct CheckResults {
    pub(super) claims: Vec<ClaimView>,
    /// The claims that could not be examined here. They fail nothing.
    pub(super) unknown: Vec<ClaimView>,
    #[serde(flatten)]
    pub(super) report: Report,
    /// The findings that `--fix` fixed, which are no longer among the others.
    pub(super) fixed: Vec<Finding>,
    #[serde(skip)]
    pub(super) has_store: bool,
}

/// A finding's message, with the change behind it and what to write instead.
pub(crate) fn explain(finding: &Finding) -> String {
    let mut text = finding.message.clone();
    text.extend(finding.change.iter().map(|change| format!(". Changed by {change}")));
    text.extend(finding.suggestion.iter().map(|new| format!(". Write `{new}`")));
    text
}

/// A claim's trouble in one text, and the file that it lies in.
pub(crate) fn explain_claim(claim: &ClaimView) -> (String, Option<&str>) {
    let mut failing = claim.citations.iter().filter(|cite| cite.status != Some(Status::Holds));
    let path = failing.find_map(|citation| citation.path.as_ref());
    // These formats end up in logs and dashboards that other people read.
    let text = if claim.private {
        format!("the private note {:.8} is {}", claim.id, claim.status)
    } else {
        let (text, reasons) = (claim.text.as_deref().unwrap_or_default(), claim.reasons.join("; "));
        format!("the claim {:.8} is {}: \"{text}\" ({reasons})", claim.id, claim.status)
    };
    (text, path.filter(|_| !claim.private).map(WorkspacePath::as_str))
}
