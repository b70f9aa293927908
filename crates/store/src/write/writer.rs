//! A [`Writer`] holds the write lock, and collects the entries that are appended or merged until
//! they are committed.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;

use holo_chain::{Anchor, Draft, Entry, EntryError, EntryId, MAX_SEEN, Position, Refs, Strand};
use holo_claims::Event;
use holo_identity::Digest;
use holo_receipts::{Body, Kind, Merge, Provenance, Record};

use crate::error::Result;
use crate::files::log::{LogFile, SEGMENT_BYTES};
use crate::files::{HeadFile, log, set_aside};
use crate::index::{IndexedSegment, LinkError, Tag};
use crate::read::Snapshot;
use crate::segment_name::is_private;
use crate::{Error, Session, Store, segment_name};

/// The write lock on a store, and a view that includes what has been added so far.
///
/// Nothing reaches the log until [`commit`](Self::commit); dropping it writes nothing.
pub struct Writer {
    /// Holds the upstream lock, if there is an upstream. Dropped first, as others wait for it.
    pub(super) session: Option<Box<dyn Session>>,
    pub(crate) view: Snapshot,
    /// This copy's strand, while it alone writes there.
    pub(super) strand: Option<Strand>,
    fresh: Strand,
    next: Option<Position>,
    pub(super) recorded: (Vec<Anchor>, Option<Strand>),
    pub(super) mended: Vec<Mended>,
    /// Merged entries that lack a body, with the roots whose erasure would explain that.
    bodiless: Vec<(EntryId, Vec<EntryId>)>,
    merged_erasures: Vec<(Entry, Vec<EntryId>)>,
    /// Whether something arrived that entries already here had been indexed without.
    pub(super) refilled: bool,
    pub(crate) erased: BTreeSet<EntryId>,
    /// The ids to hold (true) or release (false), in the order asked.
    pub(crate) holds: Vec<(EntryId, bool)>,
}

/// A problem that a commit repaired or worked around, to be shown as a warning.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mended {
    /// An unfinished last line, never acknowledged, was moved to this file.
    Torn(PathBuf),
    /// A whole last line of this segment was given its newline.
    Newline(String),
    /// The entries are durable, but the record of the head lags behind them, for this reason.
    HeadNotRecorded(String),
    /// The entries are durable upstream, but the mirror lags behind them, for this reason.
    MirrorBehind(String),
}

impl Store {
    pub(crate) fn write_files(&self, fresh: Strand) -> Result<Writer> {
        let (view, files) = self.exclusive()?;
        Writer::new(view, &files, fresh)
    }
}

impl Writer {
    fn new(view: Snapshot, files: &[LogFile], fresh: Strand) -> Result<Self> {
        let head_file = HeadFile::read(&view.store.layout).unwrap_or_default();
        let mut writer = Self {
            session: None,
            view,
            strand: head_file.strand,
            fresh,
            next: None,
            recorded: (head_file.head, head_file.strand),
            mended: Vec::new(),
            bodiless: Vec::new(),
            merged_erasures: Vec::new(),
            refilled: false,
            erased: BTreeSet::new(),
            holds: Vec::new(),
        };
        writer.store.layout.disk.remove(&writer.store.layout.staging())?;
        writer.mend(files)?;
        Ok(writer)
    }

    /// Adds an entry to this copy's strand, linked to the whole head.
    ///
    /// One that speaks of a private entry is private itself. One that depends on it is refused.
    pub fn append(&mut self, draft: Draft) -> Result<Event> {
        let Refs { about, depends, replaces, roots, .. } = &draft.refs;
        if self.first_private([roots, replaces, about].into_iter().flatten())?.is_some() {
            return self.append_private(draft);
        }
        if let Some(id) = self.first_private(depends)? {
            return Err(Error::Private(id));
        }
        let (event, next) = self.extend(draft, self.position()?, self.head())?;
        (self.strand, self.next) = (Some(next.strand()), Some(next));
        Ok(event)
    }

    /// Adds an entry to the private log, which no other copy is ever sent.
    pub fn append_private(&mut self, draft: Draft) -> Result<Event> {
        if self.session.is_some() {
            return Err(Error::NoPrivateLog);
        }
        let head = self.index.head();
        let tip = head.iter().find(|anchor| is_private(&anchor.file));
        let tip = tip.map(|anchor| self.entry(anchor.id)).transpose()?.flatten();
        let at = tip.map_or(Position::start(self.fresh.private()), |tip| tip.next());
        Ok(self.extend(draft, at, head.iter().map(|anchor| anchor.id).collect())?.0)
    }

    /// The name of this copy, which no other copy shares. It lasts from the commit until the store
    /// is copied, repaired or found forked. A database has one name from every host.
    pub fn identity(&mut self) -> Result<Strand> {
        if let Some(session) = &self.session {
            return Ok(session.identity());
        }
        Ok(*self.strand.insert(self.position()?.strand()))
    }

    /// Adds an entry from another copy, unless it is here already. Returns whether it was new.
    ///
    /// What it links to must have been added before, or be `lost`: named by a loss entry that is
    /// here or will be merged before the commit.
    pub fn merge(&mut self, entry: &Entry, lost: &BTreeSet<EntryId>) -> Result<bool> {
        if entry.header().strand.is_private() {
            return Err(Error::Private(entry.id()));
        }
        if self.contains(entry.id())? {
            return Ok(false);
        }
        let is_erasure = entry.header().kind == holo_chain::ERASURE;
        let mut newly_erased = Vec::new();
        for &root in entry.header().refs.roots.iter().filter(|_| is_erasure) {
            if !self.has(Tag::Erased(root))? {
                newly_erased.push(root);
            }
        }
        self.add(entry, lost)?;
        if is_erasure {
            self.merged_erasures.push((entry.clone(), newly_erased));
        }
        if self.strand == Some(entry.header().strand) {
            (self.strand, self.next) = (None, None);
        }
        if entry.body().is_none() {
            self.bodiless.push((entry.id(), entry.erased_by().collect()));
        }
        for link in entry.header().links().filter(|link| lost.contains(link)) {
            if !self.contains(link)? {
                self.bodiless.push((link, Vec::new()));
            }
        }
        self.refilled |= self.index.has(Tag::Lost(entry.id()))?;
        Ok(true)
    }

    /// The erasures that were merged, each with the roots that it is the first to erase.
    pub fn merged_erasures(&self) -> &[(Entry, Vec<EntryId>)] {
        &self.merged_erasures
    }

    /// Keeps text on disk, though an erasure that is being merged hides it: all that is under
    /// `id` if that is a root, and otherwise that one entry's.
    pub fn hold(&mut self, id: EntryId) {
        self.holds.push((id, true));
    }

    /// Lets the commit destroy the text under `root`. Appending an erasure of it does the same.
    pub fn release(&mut self, root: EntryId) {
        self.holds.push((root, false));
    }

    /// From here on, what is added goes upstream too.
    pub(crate) fn with_session(self, session: Box<dyn Session>) -> Self {
        Self { session: Some(session), ..self }
    }

    fn has_forked(&self, strand: Strand) -> bool {
        self.segments_of(strand).windows(2).any(|pair| pair[0].seqs().end != pair[1].first_seq)
    }

    /// Whatever is missing from the merged entries must be explained by now.
    pub(crate) fn check_gaps(&self) -> Result<()> {
        for (id, roots) in &self.bodiless {
            let explanations = roots.iter().copied().map(Tag::Erased).chain([Tag::Lost(*id)]);
            let mut found = explanations.map(|tag| self.index.has(tag));
            if !found.try_fold(false, |any, found| found.map(|found| any || found))? {
                return Err(Error::Unsound(*id));
            }
        }
        Ok(())
    }

    /// All hosts continue one strand, so that the strands do not grow in number with the fleet.
    fn common_strand(&self, identity: Strand) -> Strand {
        let successor = |strand: &Strand| {
            let digest = Digest::tagged("holo/strand", strand.to_string().as_bytes());
            Some(Strand::from_bytes(*digest.as_bytes().first_chunk()?))
        };
        let mut candidates = std::iter::successors(Some(identity), successor);
        candidates
            .find(|&strand| !strand.is_private() && !self.has_forked(strand))
            .unwrap_or(identity)
    }

    fn extend(
        &mut self,
        draft: Draft,
        at: Position,
        head: Vec<EntryId>,
    ) -> Result<(Event, Position)> {
        let (merges, entry) = seal(draft, at, head)?;
        merges.iter().try_for_each(|merge| self.add(merge, &BTreeSet::new()).map(drop))?;
        let event = self.add(&entry, &BTreeSet::new())?;
        if event.is(Kind::Erasure) {
            event.refs.roots.iter().for_each(|&root| self.release(root));
        }
        Ok((event, entry.next()))
    }

    fn first_private<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a EntryId>,
    ) -> Result<Option<EntryId>> {
        for &id in ids {
            if self.is_private(id)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn add(&mut self, entry: &Entry, lost: &BTreeSet<EntryId>) -> Result<Event> {
        self.store.progress.heartbeat.beat();
        let is_lost = |id| lost.contains(&id) || self.index.has(Tag::Lost(id)).unwrap_or(false);
        let parents = self.index.parents(entry, is_lost)?.map_err(|error| match error {
            LinkError::Unlinked(link) => Error::Unlinked { entry: entry.id(), link },
            LinkError::Misplaced => Error::Unsound(entry.id()),
        })?;
        let header = entry.header();
        let open =
            self.index.segments().iter().rfind(|segment| Some(segment.last_id) == header.prev);
        let (name, offset) = match open.filter(|segment| segment.bytes < SEGMENT_BYTES) {
            Some(segment) => (segment.name.clone(), segment.bytes),
            None => (self.new_segment(entry)?, 0),
        };
        self.view.batch.push(&name, offset, entry.line())?;
        if let Some(session) = &mut self.session {
            session.push(self.view.entries() + 1, entry)?;
        }
        if header.kind == holo_chain::ERASURE {
            self.erased.extend(&header.refs.roots);
        }
        self.view.index.insert(entry, &name, &parents)
    }

    fn new_segment(&self, first: &Entry) -> Result<String> {
        // A fork branches off inside a segment, where only the entry itself knows its place.
        let prev = first.header().prev.map(|prev| self.entry(prev)).transpose()?.flatten();
        if prev.is_some_and(|prev| prev.next() != first.header().position()) {
            return Err(Error::Unsound(first.id()));
        }
        Ok(segment_name::name_for(first, |name| self.index.segment_named(name).is_some()))
    }

    /// The end of this copy's strand, or the start of a fresh one if that has forked.
    fn position(&self) -> Result<Position> {
        if let Some(next) = self.next {
            return Ok(next);
        }
        let common = self.session.as_ref().map(|session| self.common_strand(session.identity()));
        let Some(strand) = common.or(self.strand).filter(|&strand| !self.has_forked(strand)) else {
            return Ok(Position::start(self.fresh));
        };
        let tip = self.segments_of(strand).last().map(|last| self.entry(last.last_id));
        Ok(tip.transpose()?.flatten().map_or(Position::start(strand), |tip| tip.next()))
    }

    fn segments_of(&self, strand: Strand) -> Vec<&IndexedSegment> {
        let name = strand.to_string();
        let mut segments: Vec<_> =
            self.index.segments().iter().filter(|segment| segment.strand == name).collect();
        segments.sort_by_key(|segment| segment.first_seq);
        segments
    }

    /// Clears up after a writer that died.
    fn mend(&mut self, files: &[LogFile]) -> Result<()> {
        let layout = self.store.layout.clone();
        let is_head_unrecorded = self.index.head() != self.recorded.0;
        for file in files {
            let whole = self.index.segment_named(&file.name).map_or(0, |segment| segment.bytes);
            if file.stamp.len < whole {
                layout.disk.append(&file.path, b"\n")?;
                self.mended.push(Mended::Newline(file.name.clone()));
            } else if file.stamp.len > whole {
                let bytes = holo_disk::read(&file.path)?;
                let torn = log::last_line(&bytes);
                self.mended.push(Mended::Torn(set_aside::keep(&layout, &file.name, torn)?));
                layout.disk.truncate(&file.path, whole)?;
            }
            if whole == 0 {
                layout.disk.remove(&file.path)?;
            } else if is_head_unrecorded || file.stamp.len < whole {
                // What it wrote may not be durable yet, and we are about to build on it.
                layout.disk.sync(&file.path)?;
            }
        }
        Ok(())
    }
}

impl Deref for Writer {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.view
    }
}

impl fmt::Display for Mended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Torn(path) => write!(
                f,
                "a torn last line, which was never acknowledged, was moved aside to {}",
                path.display()
            ),
            Self::HeadNotRecorded(why) => write!(f, "it is written, but head.json lags: {why}"),
            Self::MirrorBehind(why) => {
                write!(f, "it is written, but this host's mirror lags: {why}")
            }
            Self::Newline(name) => write!(f, "the last line of log/{name} was given its newline"),
        }
    }
}

/// Seals `draft` on top of `head`, after as many merge entries as it takes to link all of it.
pub(crate) fn seal(
    draft: Draft,
    mut at: Position,
    mut head: Vec<EntryId>,
) -> Result<(Vec<Entry>, Entry), EntryError> {
    head.retain(|&id| Some(id) != at.prev());
    let mut merges = Vec::new();
    while head.len() > MAX_SEEN {
        // A merge entry has no text, and so no need of a salt.
        let body = Body::new(Provenance::default(), Record::Merge(Merge {}), [0; 16]);
        let seen = head.split_off(head.len() - MAX_SEEN);
        let merge = Entry::seal(body.draft(Refs::default(), draft.time)?, at, seen)?;
        at = merge.next();
        merges.push(merge);
    }
    Ok((merges, Entry::seal(draft, at, head)?))
}
