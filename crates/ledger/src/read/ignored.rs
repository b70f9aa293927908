//! Tells whether a record or a finding has content from a file that git does not carry.

use std::collections::BTreeMap;

use holo_evidence::Unshared;
use holo_receipts::{Citation, Finding, Mention, Record, Subject, WorkspacePath};

/// The first ignored file whose content `record` rests on.
pub(crate) fn ignored_file(record: &Record, unshared: &mut Unshared<'_>) -> Option<WorkspacePath> {
    if let Record::Proposal(proposal) = record {
        return ignored_file(&proposal.change.record()?, unshared);
    }
    let watched =
        if let Record::Episode(episode) = record { Some(&episode.citations) } else { None };
    let citations = record.citations().iter().chain(watched.into_iter().flat_map(BTreeMap::values));
    citations.filter_map(content_read).find(|path| unshared.contains(path)).cloned()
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
    let is_only_a_path = matches!(
        citation,
        Citation::Exists(Subject::Path(_))
            | Citation::Absent(Subject::Path(_))
            | Citation::Mention(Mention { declared: None, .. })
    );
    citation.path().filter(|_| !is_only_a_path)
}
