//! Rewrites the terms that have one clear replacement, and no other byte.

use std::io;

use holo_evidence::Workspace;

use super::document::Document;
use super::finding::{Finding, FindingKind, Report};
use crate::Error;
use crate::project::Source;

/// Applies the fixable findings of `report` to their files. Returns them, and leaves the others.
///
/// Each file is replaced whole, or not at all.
pub fn fix(workspace: &Workspace, report: &mut Report) -> Result<Vec<Finding>, Error> {
    let mut fixed = Vec::new();
    for path in &report.files {
        let is_due = |finding: &mut Finding| finding.file == *path && finding.is_fixable;
        let mut due: Vec<_> = report.findings.extract_if(.., is_due).collect();
        if due.is_empty() {
            continue;
        }
        due.sort_by_key(|finding| finding.span.start);
        let document = Document::read(&Source::Disk(workspace), path)?;
        let text = rewrite(&document.text, &due).ok_or_else(|| Error::Edited(path.clone()))?;
        if let Some(bytes) = document.encode(&text) {
            replace(workspace, path.as_str(), &bytes)
                .map_err(|source| Error::Write(path.clone(), source))?;
            fixed.extend(due);
        } else {
            report
                .warnings
                .push(format!("{path} was not fixed, as some of its bytes are not UTF-8"));
            report.findings.extend(due);
        }
    }
    Ok(fixed)
}

/// Leaves a number to a person if its line has the same digits elsewhere too, as in
/// "30 seconds (30000 ms)". Half a fix would pass the next check.
pub(super) fn hold_back_partial(findings: &mut [Finding]) {
    for line in findings.chunk_by_mut(|a, b| (&a.file, a.line) == (&b.file, b.line)) {
        let terms: Vec<_> = line.iter().map(|finding| finding.term.clone()).collect();
        for finding in line.iter_mut().filter(|finding| finding.kind == FindingKind::Value) {
            let found = terms.iter().filter(|term| **term == finding.term).count();
            finding.is_fixable &= finding.source_line.matches(&finding.term).count() == found;
        }
    }
}

/// `None` if a term is no longer where it was found.
fn rewrite(text: &str, findings: &[Finding]) -> Option<String> {
    let (mut rewritten, mut done) = (String::new(), 0);
    for Finding { span, term, suggestion, .. } in findings {
        text.get(span.clone()).filter(|found| found == term)?;
        rewritten.extend([text.get(done..span.start)?, suggestion.as_ref()?]);
        done = span.end;
    }
    Some(rewritten + &text[done..])
}

fn replace(workspace: &Workspace, path: &str, bytes: &[u8]) -> io::Result<()> {
    // `CLAUDE.md` is often a link to `AGENTS.md`, and has to stay one.
    let target = workspace.root().join(path).canonicalize()?;
    holo_disk::Disk::default().write(&target, bytes).map_err(|error| error.source)
}
