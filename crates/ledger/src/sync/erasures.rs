//! Decides which of the erasures that arrive from another copy must wait for a person.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use holo_chain::{ERASURE, Entry, EntryId};
use holo_claims::{Clearance, Event};
use holo_receipts::Kind;
use holo_store::{Cursor, Snapshot, Spared, Tag, Writer};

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

/// Which of the erasures that would wait a person has agreed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Accepted {
    None,
    /// A person at another copy cannot give up this one's own text.
    OfOthersText,
    All,
}

/// What a store's erasures cover, in a form that needs no lock to ask.
pub(super) struct Erased {
    roots: HashSet<EntryId>,
    spared: Spared,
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
        accepted: Accepted,
        ledger: &Ledger,
    ) -> Result<Settled> {
        let mut settled = Settled::default();
        if self.0.is_empty() && accepted == Accepted::None {
            return Ok(settled);
        }
        let (held, mut stakes) = (writer.held()?, stakes(writer, ledger)?);
        let mut warrants = self.warrants(writer, &held, ledger)?;
        if accepted != Accepted::None {
            let roots = warrants.keys().chain(&held);
            warrants = roots.map(|&root| (root, Warrant::Granted)).collect();
        }
        warrants.retain(|root, _| stakes.contains_key(root) || held.contains(root));
        let arriving = warrants.values().filter(|&&warrant| warrant != Warrant::Granted).count();
        let waiting = held.iter().filter(|root| !warrants.contains_key(root)).count();

        for (root, warrant) in warrants {
            let Stake { mut own, is_authors_wish } = stakes.remove(&root).unwrap_or_default();
            if accepted == Accepted::All {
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
        snapshot: &Snapshot,
        held: &BTreeSet<EntryId>,
        ledger: &Ledger,
    ) -> Result<BTreeMap<EntryId, Warrant>> {
        let new: BTreeSet<_> = self.0.iter().flat_map(|(_, roots)| roots).collect();
        let (vetting, mut warrants) = (ledger.vetting(snapshot)?, BTreeMap::new());
        for (erasure, _) in &self.0 {
            let vetted = vetting.as_ref().zip(snapshot.event(erasure.id())?);
            let found =
                match vetted.map(|(vetting, event)| vetting.clearance(&event)).transpose()? {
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

impl Erased {
    pub(super) fn of(snapshot: &Snapshot) -> Result<Self> {
        let erasures = all(snapshot, Tag::Kind(Kind::Erasure))?;
        let roots = erasures.iter().flat_map(|erasure| &erasure.header().refs.roots);
        Ok(Self { roots: roots.copied().collect(), spared: snapshot.spared()? })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// An erased root that `entry` lies under.
    pub(super) fn root_of(&self, entry: &Entry) -> Option<EntryId> {
        entry.erased_by().find(|root| self.roots.contains(root))
    }

    /// The same, unless the text of `entry` waits for a person here.
    pub(super) fn due(&self, entry: &Entry) -> Option<EntryId> {
        self.spared.due(entry, |root| self.roots.contains(&root))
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
    for entry in all(snapshot, Tag::Doomed)? {
        let (strand, event) = (entry.header().strand, Event::new(&entry, 0));
        for root in snapshot.erased_roots(&entry)? {
            let erasures = all(snapshot, Tag::Erased(root))?;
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

fn all(snapshot: &Snapshot, tag: Tag<'_>) -> Result<Vec<Entry>> {
    Ok(snapshot.raw_page(tag, &mut Cursor::default(), usize::MAX)?)
}
