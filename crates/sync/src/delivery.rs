//! Merges a parcel into a store, all of it or none.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use holo_chain::{Entry, EntryId, LOSS};
use holo_store::{AcceptedErasures, Store, Tag, Writer};

use crate::error::Result;
use crate::parcel::Parcel;
use crate::{Owner, SyncError};

/// A parcel on its way into a store.
pub(super) struct Delivery<'a> {
    pub(super) parcel: &'a mut Parcel,
    /// Where it comes from, to take the blame if it does not fit.
    pub(super) from: &'a str,
    /// What the sender says that it holds, so that a parcel that was cut short shows.
    pub(super) head: &'a [EntryId],
    pub(super) accepted: AcceptedErasures,
}

#[derive(Default)]
pub(super) struct Delivered {
    pub(super) new: u64,
    /// The roots whose text was destroyed.
    pub(super) erased: BTreeSet<EntryId>,
    /// The claims that gained a version.
    pub(super) revised: BTreeSet<EntryId>,
    pub(super) warnings: Vec<String>,
}

/// A merge under way.
struct Merge<'a> {
    writer: Writer,
    parcel: &'a mut Parcel,
    /// What is left of each chunk that cannot go on, by the entry that it waits for.
    waiting: HashMap<EntryId, Vec<Range<u64>>>,
    lost: BTreeSet<EntryId>,
    revised: BTreeSet<EntryId>,
    new: u64,
}

impl Delivery<'_> {
    pub(super) fn merge_into(self, store: &Store, owner: &dyn Owner) -> Result<Delivered> {
        let Self { parcel, from, head, accepted } = self;
        let damaged = |why| SyncError::Damaged { place: from.to_owned(), why };
        let blame = |error| match error {
            SyncError::Store(error) if error.is_caused_by_entry() => damaged(error.to_string()),
            other => other,
        };
        let writer = store.write(owner.fresh_strand())?;
        let forks = writer.forks();
        let mut merge = Merge::new(writer, parcel);
        merge.run().map_err(blame)?;
        for &id in head {
            if !merge.writer.contains(id)? && !merge.writer.has(Tag::Lost(id))? {
                return Err(damaged(format!("it is cut short, and lacks its own head {id:.8}")));
            }
        }
        let erased = owner.settle_erasures(store, &mut merge.writer, accepted)?;

        let fork = |(strand, seq): &(String, u64)| {
            format!("strand {strand} forks at entry {seq}, as after a restore; both sides are kept")
        };
        let mut warnings: Vec<_> = merge.writer.forks().difference(&forks).map(fork).collect();
        let mended = merge.writer.commit().map_err(|error| blame(error.into()))?;
        warnings.extend(mended.iter().map(ToString::to_string));
        if !merge.lost.is_empty() {
            // Only a rebuild bridges a gap from the same entry on every copy.
            store.reindex()?;
        }
        Ok(Delivered { new: merge.new, erased, revised: merge.revised, warnings })
    }
}

impl<'a> Merge<'a> {
    fn new(writer: Writer, parcel: &'a mut Parcel) -> Self {
        let (waiting, lost, revised) = Default::default();
        Self { writer, parcel, waiting, lost, revised, new: 0 }
    }

    fn run(&mut self) -> Result<()> {
        let mut chunks = Vec::new();
        for chunk in &self.parcel.chunks {
            chunks.extend((!self.writer.holds(chunk.run)?).then_some(chunk));
        }
        chunks.sort_by_key(|chunk| std::cmp::Reverse(chunk.run));
        self.advance(chunks.into_iter().map(|chunk| chunk.bytes.clone()).collect())?;
        if self.waiting.is_empty() {
            return Ok(());
        }
        // A loss entry comes after the gap that it explains, so it is among those that wait.
        let stuck: Vec<_> = self.waiting.drain().flat_map(|(_, rests)| rests).collect();
        self.lost = self.admitted_gone(&stuck)?;
        self.advance(stuck)?;
        self.unlinked()?.map_or(Ok(()), |error| Err(error.into()))
    }

    /// If chunks still wait, a link of theirs that leads nowhere.
    fn unlinked(&mut self) -> Result<Option<holo_store::Error>> {
        let mut waiting: BTreeMap<_, _> = self.waiting.drain().collect();
        let stuck: Vec<_> = waiting.values().flatten().cloned().collect();
        // Hashes cannot form a ring, so some link is left once those between the waiting are gone.
        self.for_each(&stuck, |entry| drop(waiting.remove(&entry.id())))?;
        let Some((link, mut rests)) = waiting.pop_first() else { return Ok(None) };
        let entry = self.parcel.next(&mut rests[0])?.map_or(link, |entry| entry.id());
        Ok(Some(holo_store::Error::Unlinked { entry, link }))
    }

    /// Strands link to each other, so each chunk goes as far as it can, and then waits its turn.
    fn advance(&mut self, mut ready: Vec<Range<u64>>) -> Result<()> {
        while let Some(mut rest) = ready.pop() {
            let mut unmerged = rest.clone();
            while let Some(entry) = self.parcel.next(&mut rest)? {
                match self.add(&entry) {
                    Err(holo_store::Error::Unlinked { link, .. }) => {
                        self.waiting.entry(link).or_default().push(unmerged);
                        break;
                    }
                    added => added?,
                }
                ready.extend(self.waiting.remove(&entry.id()).into_iter().flatten());
                unmerged = rest.clone();
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &Entry) -> Result<(), holo_store::Error> {
        if self.writer.merge(entry, &self.lost)? {
            let refs = &entry.header().refs;
            self.revised.extend(refs.roots.iter().filter(|_| !refs.replaces.is_empty()));
            self.new += 1;
        }
        Ok(())
    }

    /// What the loss entries in `rests` name, less what is there after all.
    fn admitted_gone(&mut self, rests: &[Range<u64>]) -> Result<BTreeSet<EntryId>> {
        let mut lost = BTreeSet::new();
        self.for_each(rests, |entry| {
            lost.extend(entry.header().refs.lost.iter().filter(|_| entry.header().kind == LOSS));
        })?;
        self.for_each(rests, |entry| {
            lost.remove(&entry.id());
        })?;
        Ok(lost)
    }

    fn for_each(&mut self, rests: &[Range<u64>], mut visit: impl FnMut(&Entry)) -> Result<()> {
        for rest in rests {
            self.parcel.entries_in(rest.clone())?.iter().for_each(&mut visit);
        }
        Ok(())
    }
}
