//! Decides which of the erasures that arrive from another copy must wait for a person.

use std::collections::{BTreeMap, BTreeSet};

use holo_chain::{ERASURE, Entry, EntryId};
use holo_claims::Clearance;
use holo_store::{Cursor, Tag, Writer};

use super::MAX_UNASKED_ERASURES;
use crate::Ledger;
use crate::error::Result;

/// The erasures that have arrived, each with the roots that it is the first to erase.
#[derive(Default)]
pub(crate) struct Erasures(Vec<(Entry, Vec<EntryId>)>);

#[derive(Default)]
pub(crate) struct Settled {
    /// The roots whose text the commit will destroy.
    pub(crate) erased: BTreeSet<EntryId>,
    /// How many wait instead.
    pub(crate) held: usize,
}

/// What the user's guards make of an erasure, from the least welcome to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Warrant {
    Lacking,
    NotNeeded,
    Granted,
}

impl Erasures {
    /// Does [`Writer::merge`], and takes note if `entry` is a new erasure.
    pub(crate) fn merge(
        &mut self,
        writer: &mut Writer,
        entry: &Entry,
        lost: &BTreeSet<EntryId>,
    ) -> Result<bool, holo_store::Error> {
        let is_erasure = entry.header().kind == ERASURE;
        let mut first_to_erase = Vec::new();
        for &root in entry.header().refs.roots.iter().filter(|_| is_erasure) {
            first_to_erase.extend((!writer.has(Tag::Erased(root))?).then_some(root));
        }
        let is_new = writer.merge(entry, lost)?;
        self.0.extend((is_new && is_erasure).then(|| (entry.clone(), first_to_erase)));
        Ok(is_new)
    }

    /// Holds the erasures that must wait, and releases the rest.
    pub(crate) fn settle(
        self,
        writer: &mut Writer,
        accept: bool,
        ledger: &Ledger,
    ) -> Result<Settled> {
        if self.0.is_empty() && !accept {
            return Ok(Settled::default());
        }
        let doomed = writer.raw_page(Tag::Doomed, &mut Cursor::default(), usize::MAX)?;
        let has_text: BTreeSet<_> = doomed.iter().flat_map(Entry::erased_by).collect();
        let held = writer.held()?;
        let first = self.0.iter().flat_map(|(_, roots)| roots);
        let at_stake = first.filter(|root| has_text.contains(root)).chain(&held);

        let mut warrants: BTreeMap<_, _> = at_stake.map(|&it| (it, Warrant::Lacking)).collect();
        let vetting = ledger.vetting(writer)?;
        for (erasure, _) in &self.0 {
            let vetted = vetting.as_ref().zip(writer.event(erasure.id())?);
            let found = match vetted.map(|(it, event)| it.clearance(&event)).transpose()? {
                Some(Clearance::Given) => Warrant::Granted,
                Some(Clearance::Lacking) => Warrant::Lacking,
                _ => Warrant::NotNeeded,
            };
            for root in &erasure.header().refs.roots {
                // Saying it again does not end a wait. A permit does.
                if found == Warrant::Granted || !held.contains(root) {
                    warrants.entry(*root).and_modify(|best| *best = found.max(*best));
                }
            }
        }
        drop(vetting);
        let unasked = warrants.values().filter(|&&it| it != Warrant::Granted).count();
        let enough =
            if unasked > MAX_UNASKED_ERASURES { Warrant::Granted } else { Warrant::NotNeeded };
        let mut settled = Settled::default();
        for (root, warrant) in warrants {
            if accept || warrant >= enough {
                writer.release(root);
                settled.erased.insert(root);
            } else {
                writer.hold(root);
                settled.held += 1;
            }
        }
        Ok(settled)
    }
}
