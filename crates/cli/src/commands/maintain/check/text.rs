//! A check's results for a person: each finding as a compiler would show it, then a summary.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use holo_notes::Finding;
use holo_text::plain::line;

use super::results::CheckResults;
use crate::render::{self, GREEN, counted, hint, notes};

/// The flags that change what is printed.
#[derive(Clone, Copy)]
pub(super) struct Flags {
    pub(super) doubts: bool,
    pub(super) fix: bool,
    pub(super) since: bool,
}

pub(super) fn describe(checked: &CheckResults, flags: Flags) -> String {
    let CheckResults { claims, unknown, report, fixed, has_store } = checked;
    let doubts = report.doubts.iter().filter(|_| flags.doubts);
    let mut parts: Vec<_> =
        doubts.map(|doubt| diagnostic(Level::WARNING.with_name("doubt"), doubt)).collect();
    parts.extend(
        report
            .findings
            .iter()
            .map(|finding| diagnostic(Level::ERROR.with_name("outdated"), finding)),
    );
    parts.extend(fixed.iter().map(|Finding { file, line: number, term, suggestion, .. }| {
        let edit =
            format!("{file}:{number}: {term} -> {}", suggestion.as_deref().unwrap_or_default());
        format!("{GREEN}fixed{GREEN:#} {}\n", line(&edit))
    }));
    if *has_store {
        let fine = if flags.since {
            "no claim was broken by these changes"
        } else {
            "no claim is stale or conflicted"
        };
        parts.push(render::rows(claims, fine));
    }
    if !unknown.is_empty() {
        let count = counted(unknown.len(), "claim", "claims");
        parts.push(format!("{count} could not be examined here:\n"));
        parts.extend(unknown.iter().map(render::row));
    }
    if !report.files.is_empty() {
        parts.push(summary(checked, flags));
    } else if !has_store {
        parts
            .push("there is no instruction file here, such as CLAUDE.md or AGENTS.md\n".to_owned());
        parts.push(hint("`holo check README.md` checks any Markdown file"));
    }
    parts.push(notes(&report.warnings));
    let fixable = report.findings.iter().filter(|finding| finding.is_fixable).count();
    if fixable > 0 && !flags.fix {
        parts.push(hint(&format!("`holo check --fix` mends {fixable} of them")));
    }
    if !claims.is_empty() {
        parts.push(hint("`holo review` goes through the claims: confirm, correct or retract each"));
    }
    parts.concat()
}

fn summary(CheckResults { report, .. }: &CheckResults, flags: Flags) -> String {
    let mut lines: Vec<_> =
        report.findings.iter().map(|finding| (&finding.file, finding.line)).collect();
    lines.dedup();
    let outdated = match lines.len() {
        0 => "no outdated line".to_owned(),
        count => counted(count, "outdated line", "outdated lines"),
    };
    let place = match &report.files[..] {
        [only] => line(only.as_str()),
        files => format!("{} files", files.len()),
    };
    let doubts = match counted(report.doubts.len(), "doubt", "doubts") {
        _ if report.doubts.is_empty() => String::new(),
        count if flags.doubts => format!(", and {count}"),
        count => format!(", and {count} (see --doubts)"),
    };
    format!("{outdated} in {place}{doubts}\n")
}

fn diagnostic(level: Level<'_>, finding: &Finding) -> String {
    // One character for one, so that the column still fits.
    let harmless = |c: char| {
        if c == '\t' || line(c.encode_utf8(&mut [0; 4])).chars().count() == 1 {
            c
        } else {
            '\u{fffd}'
        }
    };
    let source: String = finding.source_line.chars().map(harmless).collect();
    let offset = |chars| source.char_indices().nth(chars).map_or(source.len(), |(at, _)| at);
    let term =
        offset(finding.column - 1)..offset(finding.column - 1 + finding.term.chars().count());
    let label = finding.suggestion.as_ref().map(|new| format!("write `{}`", line(new)));
    let snippet = Snippet::source(source.as_str())
        .line_start(finding.line)
        .path(line(finding.file.as_str()))
        .annotation(AnnotationKind::Primary.span(term).label(label));
    let change = finding
        .change
        .iter()
        .map(|change| Level::NOTE.message(format!("changed by {}", line(change))));
    let group = level.primary_title(line(&finding.message)).element(snippet).elements(change);
    Renderer::styled().render(&[group]) + "\n\n"
}
