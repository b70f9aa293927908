//! Keeps the content of files that git does not carry out of the shared log.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_evidence::Unshared;
use holo_receipts::{Citation, Finding, Kind, Mention, Record, Subject, WorkspacePath};
use holo_store::{Cursor, Tag};
use serde::Serialize;

use crate::Ledger;
use crate::error::Result;

/// How many entries are in memory at a time.
const PAGE: usize = 1 << 11;

/// A shared claim or episode that holds something of a file that git ignores.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exposure {
    /// Its first entry. Erasing that removes the content.
    pub id: EntryId,
    /// The file that it cites, or was imported from.
    pub path: WorkspacePath,
}

impl Ledger {
    /// What the shared log holds of ignored files, latest first: it was written by an earlier
    /// release, or before the file was ignored. This reads every claim.
    pub fn exposures(&self) -> Result<Vec<Exposure>> {
        let (snapshot, mut unshared) = (self.store.read()?, self.workspace.unshared());
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for kind in
            [Kind::Claim, Kind::Correction, Kind::Confirmation, Kind::Proposal, Kind::Episode]
        {
            let mut cursor = Cursor::default();
            while let page @ [_, ..] = &snapshot.page(Tag::Kind(kind), &mut cursor, PAGE)?[..] {
                for event in page.iter().filter(|event| !event.private) {
                    let cited =
                        event.record().and_then(|record| ignored_file(record, &mut unshared));
                    let path =
                        cited.or_else(|| source(event).filter(|path| unshared.contains(path)));
                    let id = event.roots()[0];
                    found
                        .extend(path.filter(|_| seen.insert(id)).map(|path| Exposure { id, path }));
                }
            }
        }
        Ok(found)
    }
}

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

/// The file of this workspace that `event` was imported from.
fn source(event: &Event) -> Option<WorkspacePath> {
    let (document, line) = event.place()?;
    line.parse::<usize>().ok().and(document.to_owned().try_into().ok())
}
