//! Tells whether a record or a finding has content from a file that git does not carry.

use holo_evidence::Unshared;
use holo_receipts::{Citation, Finding, Mention, Record, Subject, WorkspacePath};

/// The first ignored file whose content `record` rests on.
pub(crate) fn ignored_file(record: &Record, unshared: &mut Unshared<'_>) -> Option<WorkspacePath> {
    let first = |citations: &mut dyn Iterator<Item = &Citation>, unshared: &mut Unshared<'_>| {
        citations.filter_map(content_read).find(|path| unshared.contains(path)).cloned()
    };
    match record {
        Record::Proposal(proposal) => ignored_file(&proposal.change.record()?, unshared),
        Record::Episode(episode) => first(&mut episode.citations.values(), unshared),
        other => first(&mut other.citations().iter(), unshared),
    }
}

/// Takes out of `finding` what it quotes of an ignored file, or of a command that may print one.
pub(crate) fn withhold_local(
    finding: &mut Finding,
    citation: &Citation,
    unshared: &mut Unshared<'_>,
) {
    let mut is_ignored = || citation.path().is_some_and(|path| unshared.contains(path));
    let withheld = || "(in an ignored file, not shown)".to_owned();
    match finding {
        Finding::Changed { now, .. } if matches!(citation, Citation::Check { .. }) => {
            now.truncate(now.find(": ").unwrap_or(now.len()));
        }
        Finding::Changed { was, now } if is_ignored() => (*was, *now) = (withheld(), withheld()),
        Finding::Gone { was, .. } if is_ignored() => *was = withheld(),
        Finding::Unavailable { why } | Finding::Unreadable { why } if is_ignored() => {
            *why = withheld();
        }
        _ => {}
    }
}

/// The path that `citation` looks into. That a path exists gives nothing of it away.
fn content_read(citation: &Citation) -> Option<&WorkspacePath> {
    match citation {
        Citation::Exists(Subject::Path(_))
        | Citation::Absent(Subject::Path(_))
        | Citation::Mention(Mention { declared: None, .. }) => None,
        other => other.path(),
    }
}
