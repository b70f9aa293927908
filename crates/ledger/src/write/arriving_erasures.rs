//! Decides which of the erasures that arrive from another copy must wait for a person.

use std::collections::{BTreeMap, BTreeSet};

use holo_chain::EntryId;
use holo_claims::{Clearance, Event};
use holo_store::{AcceptedErasures, Snapshot, Tag, Writer};

use crate::error::Result;
use crate::{Ledger, MAX_UNASKED_ERASURES};

#[derive(Default)]
pub(crate) struct Settled {
    /// The roots whose text the commit will destroy.
    pub(crate) erased: BTreeSet<EntryId>,
    /// How many wait instead.
    pub(crate) held: usize,
}

/// What an erasure of one root would destroy here.
#[derive(Default)]
struct Stake {
    /// The entries with text of this copy's own.
    own: Vec<EntryId>,
    /// Whether the copy that wrote the root is the one that erased it.
    is_authors_wish: bool,
}

/// What the user's guards make of an erasure, from the least welcome to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Warrant {
    Lacking,
    NotNeeded,
    Granted,
}

impl Ledger {
    /// Of the erasures that `writer` has merged, holds those that must wait and releases the rest.
    pub(crate) fn settle_erasures(
        &self,
        writer: &mut Writer,
        accepted: AcceptedErasures,
    ) -> Result<Settled> {
        let mut settled = Settled::default();
        if writer.merged_erasures().is_empty() && accepted == AcceptedErasures::None {
            return Ok(settled);
        }
        let (held, mut stakes) = (writer.held()?, stakes(writer, self)?);
        let mut warrants = self.warrants(writer, &held)?;
        if accepted != AcceptedErasures::None {
            let roots = warrants.keys().chain(&held);
            warrants = roots.map(|&root| (root, Warrant::Granted)).collect();
        }
        warrants.retain(|root, _| stakes.contains_key(root) || held.contains(root));
        let arriving = warrants.values().filter(|&&warrant| warrant != Warrant::Granted).count();
        let waiting = held.iter().filter(|root| !warrants.contains_key(root)).count();

        for (root, warrant) in warrants {
            let Stake { mut own, is_authors_wish } = stakes.remove(&root).unwrap_or_default();
            if accepted == AcceptedErasures::All {
                own.clear();
            }
            // What waits already must not keep an author from taking back a secret.
            let unasked = if is_authors_wish { arriving } else { arriving + waiting };
            let enough =
                if unasked > MAX_UNASKED_ERASURES { Warrant::Granted } else { Warrant::NotNeeded };
            let waits_whole = warrant < enough || own.contains(&root);
            if waits_whole {
                writer.hold(root);
            } else {
                writer.release(root);
                settled.erased.insert(root);
            }
            settled.held += usize::from(waits_whole || !own.is_empty());
            for id in own {
                writer.hold(id);
            }
        }
        Ok(settled)
    }

    /// The best warrant for each root that is newly erased. Of those that are `held`, only the ones
    /// that now have a permit: saying it again does not end a wait.
    fn warrants(
        &self,
        writer: &Writer,
        held: &BTreeSet<EntryId>,
    ) -> Result<BTreeMap<EntryId, Warrant>> {
        let new: BTreeSet<_> =
            writer.merged_erasures().iter().flat_map(|(_, roots)| roots).collect();
        let (guard_check, mut warrants) = (self.guard_check(writer)?, BTreeMap::new());
        for (erasure, _) in writer.merged_erasures() {
            let vetted = guard_check.as_ref().zip(writer.event(erasure.id())?);
            let found = match vetted
                .map(|(guard_check, event)| guard_check.clearance(&event))
                .transpose()?
            {
                Some(Clearance::Given) => Warrant::Granted,
                Some(Clearance::Lacking) => Warrant::Lacking,
                _ => Warrant::NotNeeded,
            };
            for root in &erasure.header().refs.roots {
                if new.contains(root) || held.contains(root) && found == Warrant::Granted {
                    let best = warrants.entry(*root).or_insert(found);
                    *best = found.max(*best);
                }
            }
        }
        Ok(warrants)
    }
}

/// What is at stake under each erased root that still has any body here.
///
/// Text is this copy's own if it was written here. Names prove nothing, so they can only add to
/// that: what the user wrote in another clone counts too, if someone else erases it.
fn stakes(snapshot: &Snapshot, ledger: &Ledger) -> Result<BTreeMap<EntryId, Stake>> {
    let strands = ledger.store.own_strands();
    let user = ledger.provenance().email.filter(|_| !ledger.store.is_mirror());
    let is_by_user = |event: &Event| {
        let author = event.by().and_then(|by| by.email.as_deref());
        author.zip(user.as_deref()).is_some_and(|(author, user)| author.eq_ignore_ascii_case(user))
    };
    let mut stakes: BTreeMap<_, Stake> = BTreeMap::new();
    for entry in snapshot.raw_tagged(Tag::AwaitingErasure)? {
        let (strand, event) = (entry.header().strand, Event::new(&entry, 0));
        for root in snapshot.erased_roots(&entry)? {
            let erasures = snapshot.raw_tagged(Tag::Erased(root))?;
            let is_taken_back = erasures.iter().any(|erasure| erasure.header().strand == strand);
            let is_users_wish = erasures.iter().any(|erasure| is_by_user(&Event::new(erasure, 0)));
            let is_own = strands.contains(&strand)
                || event.private
                || is_by_user(&event) && !is_taken_back && !is_users_wish;
            let stake = stakes.entry(root).or_default();
            stake.is_authors_wish |= entry.id() == root && is_taken_back;
            stake.own.extend((is_own && event.text().is_some()).then_some(entry.id()));
        }
    }
    Ok(stakes)
}
