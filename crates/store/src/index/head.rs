//! Finds the head of the log from the indexed segments, and tells whether their files have changed.

use holo_chain::{Anchor, EntryId};

use super::Index;
use super::segment::IndexedSegment;
use super::tag::Tag;
use crate::error::{During, Result};
use crate::files::Layout;
use crate::files::log::{LogFile, Stamp};

impl Index {
    /// The heads of both logs, by ascending id. Each is the last of its segment.
    pub(crate) fn head(&self) -> Vec<Anchor> {
        let anchor = |segment: &IndexedSegment| Anchor {
            file: segment.name.clone(),
            id: segment.last_id,
            line: segment.lines,
        };
        let mut head: Vec<_> =
            self.segments.iter().filter(|segment| segment.head).map(anchor).collect();
        head.sort_by_key(|anchor| anchor.id);
        head
    }

    /// Whether the index describes exactly these files, and holds what is anchored.
    pub(crate) fn is_current(&self, files: &[LogFile], anchors: &[Anchor]) -> bool {
        let mut known: Vec<_> =
            self.segments.iter().map(|segment| (&segment.name, segment.stamp)).collect();
        known.sort_by_key(|&(name, _)| name);
        known.into_iter().eq(files.iter().map(|file| (&file.name, file.stamp)))
            && self.holds(anchors)
    }

    /// Notes that these files have been indexed as they are now.
    pub(super) fn stamp(&mut self, files: &[LogFile]) {
        for (id, segment) in self.segments.iter_mut().enumerate() {
            if let Ok(at) = files.binary_search_by(|file| file.name.cmp(&segment.name))
                && segment.stamp != files[at].stamp
            {
                segment.stamp = files[at].stamp;
                self.changed.insert(id);
            }
        }
    }

    /// The same for the segments that a writer has just grown or mended.
    pub(crate) fn restamp(&mut self, layout: &Layout) -> Result<()> {
        let segments = self.segments.iter_mut().enumerate();
        for (id, segment) in segments.filter(|(_, segment)| segment.stamp.len != segment.bytes) {
            let path = layout.segment(&segment.name);
            segment.stamp = Stamp::of(&path.metadata().during("read", &path)?);
            self.changed.insert(id);
        }
        Ok(())
    }

    pub(super) fn holds(&self, anchors: &[Anchor]) -> bool {
        anchors.iter().all(|anchor| self.knows_of(anchor.id).unwrap_or(false))
    }

    /// Whether the entry is indexed, or is named as lost.
    pub(super) fn knows_of(&self, id: EntryId) -> Result<bool> {
        Ok(self.find(id)?.is_some() || self.has(Tag::Lost(id))?)
    }
}
