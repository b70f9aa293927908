//! Finds text in the shared log that should not be there, or that an erasure would not fully hide.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::{Kind, WorkspacePath};
use holo_store::{Cursor, Tag};
use serde::Serialize;

use super::handle::Upkeep;
use crate::error::Result;
use crate::import::confirms_a_guess;
use crate::read::{history_of, ignored_file, resolve};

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

impl Upkeep<'_> {
    /// What the shared log holds of ignored files, latest first: it was written by an earlier
    /// release, or before the file was ignored. This reads every claim.
    pub fn exposures(&self) -> Result<Vec<Exposure>> {
        let (snapshot, mut unshared) =
            (self.ledger.store.read()?, self.ledger.workspace.unshared());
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

    /// Whether erasing `id` would leave a digest that confirms an exact guess at its text. Release
    /// 0.1.0 put one in the header of each note that it imported, and a header cannot be changed.
    pub fn stays_guessable(&self, id: &str) -> Result<bool> {
        let snapshot = self.ledger.store.read()?;
        Ok(confirms_a_guess(&history_of(&snapshot, &resolve(&snapshot, id)?)?))
    }
}

/// The file of this workspace that `event` was imported from.
fn source(event: &Event) -> Option<WorkspacePath> {
    let (document, line) = event.place()?;
    line.parse::<usize>().ok().and(document.to_owned().try_into().ok())
}
