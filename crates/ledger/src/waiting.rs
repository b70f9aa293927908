//! The way back from an erasure that waits: reading its text, and remembering that again.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use holo_chain::{EntryId, Refs};
use holo_claims::Event;
use holo_receipts::{Claim, Record};
use holo_store::{Snapshot, Tag};
use serde::Serialize;

use crate::Ledger;
use crate::error::Result;

/// A text that an erasure hides, and has not destroyed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HiddenText {
    /// The first version of its claim.
    pub claim: EntryId,
    /// Who the erasure says that it is by. Names are not authenticated.
    pub erased_by: Option<String>,
    /// The entry that has the text.
    pub id: EntryId,
    /// The reason that the erasure gives.
    pub reason: Option<String>,
    /// What it says.
    pub text: String,
}

impl Ledger {
    /// The texts under the erasures that wait, earliest first within each claim. They may be
    /// secrets, so only a person should be shown them.
    pub fn hidden_texts(&self) -> Result<Vec<HiddenText>> {
        let (snapshot, mut texts) = (self.store.read()?, Vec::new());
        for (claim, events) in hidden(&snapshot)? {
            let erasure = snapshot.tagged(Tag::Erased(claim))?.pop();
            let erased_by = erasure.as_ref().and_then(|erasure| erasure.by()?.author.clone());
            let reason = erasure.as_ref().and_then(Event::reason).map(str::to_owned);
            texts.extend(events.iter().filter_map(|event| {
                let (id, text) = (event.id, event.text()?.to_owned());
                Some(HiddenText {
                    claim,
                    erased_by: erased_by.clone(),
                    id,
                    reason: reason.clone(),
                    text,
                })
            }));
        }
        Ok(texts)
    }

    /// Remembers anew, with its scope and evidence, each claim that was live when an erasure that
    /// waits hid it. That erasure is then carried out. Returns the new claims.
    pub fn restore_erased(&self) -> Result<BTreeSet<EntryId>> {
        let (mut transaction, mut restored) = (self.begin()?, BTreeSet::new());
        for (root, events) in hidden(&transaction)? {
            let history = transaction.tagged(Tag::Root(root))?;
            let replaced: HashSet<_> =
                history.iter().flat_map(|event| &event.refs.replaces).collect();
            let live =
                events.iter().filter(|event| event.is_version() && !replaced.contains(&event.id));
            for version in live {
                let Some(text) = version.text() else { continue };
                let record = Record::Claim(Claim {
                    citations: version.citations().to_vec(),
                    expires: version.expires(),
                    origin: None,
                    scope: version.scope().cloned(),
                    text: text.to_owned(),
                });
                let refs = Refs { depends: version.refs.depends.clone(), ..Refs::default() };
                let written = if version.private {
                    transaction.append_private(record, refs)
                } else {
                    transaction.append(record, refs)
                };
                restored.insert(written.map_err(|error| error.at(format!("claim {root:.8}")))?.id);
                transaction.writer.release(root);
            }
        }
        transaction.commit()?;
        Ok(restored)
    }
}

/// The entries that still have their body under each erasure that waits, earliest first.
fn hidden(snapshot: &Snapshot) -> Result<BTreeMap<EntryId, Vec<Event>>> {
    let (held, mut hidden) = (snapshot.held()?, BTreeMap::<_, Vec<_>>::new());
    for event in snapshot.tagged(Tag::Doomed)?.into_iter().rev() {
        let root = event.roots().iter().copied().chain([event.id]).find(|id| held.contains(id));
        if let Some(root) = root {
            hidden.entry(root).or_default().push(event);
        }
    }
    Ok(hidden)
}
