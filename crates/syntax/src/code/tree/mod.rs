//! A syntax tree without comments, in which a step to any neighbour takes constant time.
//!
//! Every other character that is not white space lies in a leaf, including those that a grammar
//! hides. So a digest can only miss what a dialect drops on purpose.

mod node;

use std::ops::Range;

pub(super) use node::Node;

use super::dialect::Dialect;

pub(super) struct Tree<'t> {
    source: &'t str,
    /// In source order, each parent before its children.
    slots: Vec<Slot<'t>>,
}

#[derive(Default)]
struct Slot<'t> {
    kind: &'t str,
    field: &'t str,
    named: bool,
    bytes: Range<usize>,
    parent: Link,
    previous: Link,
    next: Link,
    first: Link,
    last: Link,
}

/// Four bytes suffice: tree-sitter itself counts in 32 bits.
type Link = Option<u32>;

impl<'t> Tree<'t> {
    pub(super) fn new(parsed: &'t tree_sitter::Tree, source: &'t str, rules: &dyn Dialect) -> Self {
        let slots = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut tree = Self { source, slots };
        let mut cursor = parsed.walk();
        let mut ancestors = Vec::new();
        let mut covered = parsed.root_node().start_byte();
        loop {
            let node = cursor.node();
            let (bytes, parent) = (node.byte_range(), ancestors.last().copied());
            tree.push_hidden(parent, covered..bytes.start);
            covered = bytes.end;
            let text = source.get(bytes.clone()).unwrap_or_default();
            if !node.is_extra() || node.is_error() || rules.is_significant(node.kind(), text) {
                let (kind, named) = (node.kind(), node.is_named());
                let field = cursor.field_name().unwrap_or_default();
                let id = tree.push(Slot { kind, field, named, bytes, parent, ..Slot::default() });
                if cursor.goto_first_child() {
                    covered = if parent.is_some() { node.start_byte() } else { 0 };
                    ancestors.push(id);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = ancestors.pop() else { return tree };
                cursor.goto_parent();
                let end = cursor.node().end_byte();
                tree.push_hidden(Some(finished), covered..end);
                tree.shrink(finished);
                covered = end;
            }
        }
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { tree: self, id: 0 }
    }

    pub(super) fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.slots.len()).map(|id| Node { tree: self, id })
    }

    fn push(&mut self, mut slot: Slot<'t>) -> u32 {
        let id = u32::try_from(self.slots.len()).unwrap_or(u32::MAX);
        if let Some(parent) = slot.parent {
            let parent = &mut self.slots[parent as usize];
            parent.first.get_or_insert(id);
            slot.previous = parent.last.replace(id);
        }
        if let Some(previous) = slot.previous {
            self.slots[previous as usize].next = Some(id);
        }
        self.slots.push(slot);
        id
    }

    /// Adds a leaf with an empty kind for any text that the grammar skipped between two nodes.
    fn push_hidden(&mut self, parent: Link, gap: Range<usize>) {
        let text = self.source.get(gap.clone()).unwrap_or_default();
        let blank = |c: char| c.is_whitespace() || c == '\\';
        let start = gap.end.saturating_sub(text.trim_start_matches(blank).len());
        let bytes = start..start + text.trim_matches(blank).len();
        if !bytes.is_empty() {
            self.push(Slot { bytes, parent, ..Slot::default() });
        }
    }

    /// Trims a node to its last child, since Python's blocks include the comments that follow them.
    fn shrink(&mut self, id: u32) {
        let slot = &self.slots[id as usize];
        if let Some(last) = slot.last
            && (slot.kind == "block" || self.slots[last as usize].last.is_some())
        {
            self.slots[id as usize].bytes.end = self.slots[last as usize].bytes.end;
        }
    }
}
