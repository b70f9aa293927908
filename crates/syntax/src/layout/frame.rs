//! Frames: ranges of a file that each fall under one heading, such as a section or an `if`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;
use std::iter::successors;
use std::ops::Range;

/// Frames further out than this are ignored, which keeps the work linear in any file.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone)]
pub(crate) struct Frame {
    pub(super) bytes: Range<usize>,
    pub(super) heading: String,
    pub(super) role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A definition, a section or a key. Two of one name in one place are the same.
    Name,
    /// One of a series, such as a list item or a YAML document. A key within it may name it.
    Item,
    /// A code block inside prose.
    Listing,
    /// Text that applies only under the condition in its heading.
    Condition,
    /// A setting or definition that a later one replaces.
    Overridden,
}

/// The frames of a file, in the order that they start. They need not nest.
#[derive(Debug, Clone)]
pub(super) struct Frames {
    pub(super) list: Vec<Frame>,
    /// For each frame, the latest one that was still open when it started.
    outer: Vec<Option<usize>>,
}

impl Frame {
    pub(crate) fn name(bytes: Range<usize>, name: &str) -> Self {
        Self { bytes, heading: name.trim().replace(['"', '\''], ""), role: Role::Name }
    }

    pub(crate) fn item(bytes: Range<usize>, heading: impl Into<String>) -> Self {
        Self { bytes, heading: heading.into(), role: Role::Item }
    }

    pub(crate) fn condition(bytes: Range<usize>, heading: impl Into<String>) -> Self {
        Self { bytes, heading: heading.into(), role: Role::Condition }
    }

    pub(super) fn listing(bytes: Range<usize>) -> Self {
        Self { bytes, heading: "```".to_owned(), role: Role::Listing }
    }

    pub(crate) fn size(&self) -> usize {
        self.heading.len()
    }

    pub(super) fn ending(self, end: usize) -> Self {
        Self { bytes: self.bytes.start..end, ..self }
    }
}

/// A frame for each binding whose key is bound again further down.
pub(crate) fn overrides<K: Hash + Eq>(mut bindings: Vec<(K, Range<usize>)>) -> Vec<Frame> {
    bindings.sort_by_key(|(_, bytes)| Reverse(bytes.start));
    let mut seen = HashMap::new();
    let frames = bindings.into_iter().filter_map(|(key, bytes)| {
        let later = *seen.entry(key).and_modify(|later| *later += 1).or_insert(0_usize);
        let heading = (later > 0).then(|| format!("overridden {later}"))?;
        Some(Frame { bytes, heading, role: Role::Overridden })
    });
    frames.collect()
}

impl Frames {
    pub(super) fn new(mut list: Vec<Frame>) -> Self {
        list.retain(|frame| !frame.bytes.is_empty());
        list.sort_by_key(|frame| (frame.bytes.start, Reverse(frame.bytes.end)));
        let mut outer = Vec::with_capacity(list.len());
        let mut open: Vec<usize> = Vec::new();
        for (index, frame) in list.iter().enumerate() {
            while open.pop_if(|last| list[*last].bytes.end <= frame.bytes.start).is_some() {}
            outer.push(open.last().copied());
            open.push(index);
        }
        Self { list, outer }
    }

    /// The indices of the frames around one byte, innermost first.
    pub(super) fn indices_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let started = self.list.partition_point(|frame| frame.bytes.start <= offset);
        let outward = successors(started.checked_sub(1), |&index| self.outer[index]);
        outward.take(MAX_DEPTH).filter(move |&index| offset < self.list[index].bytes.end)
    }

    pub(super) fn around(&self, offset: usize) -> impl Iterator<Item = &Frame> {
        self.indices_around(offset).map(|index| &self.list[index])
    }

    /// The frames that share a byte with `place`: names from the outside in, then the others in
    /// the order of their headings.
    pub(super) fn overlapping(&self, place: &Range<usize>) -> Vec<&Frame> {
        let mut found: Vec<_> = self.around(place.start).collect();
        found.reverse();
        let later = &self.list[self.list.partition_point(|f| f.bytes.start <= place.start)..];
        found.extend(later.iter().take_while(|frame| frame.bytes.start < place.end));
        found.sort_by_key(|&frame| {
            matches!(frame.role, Role::Condition | Role::Overridden).then_some(&frame.heading)
        });
        found
    }
}
