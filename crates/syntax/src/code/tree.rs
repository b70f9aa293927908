//! A syntax tree without comments, in which a step to any neighbour takes constant time.
//!
//! Every other character that is not white space lies in a leaf, including those that a grammar
//! hides. So a digest can only miss what a dialect drops on purpose.

use std::iter::successors;
use std::ops::Range;

use super::dialect::Dialect;

pub(super) struct Tree<'t> {
    source: &'t str,
    /// In source order, each parent before its children.
    slots: Vec<Slot<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'t> {
    tree: &'t Tree<'t>,
    id: usize,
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
            if !node.is_extra() || node.is_error() || rules.is_directive(text) {
                let (kind, named) = (node.kind(), node.is_named());
                let field = cursor.field_name().unwrap_or_default();
                let id = tree.push(Slot { kind, field, named, bytes, parent, ..Slot::default() });
                if cursor.goto_first_child() {
                    covered = node.start_byte();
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

    /// Makes a leaf, of no kind, of whatever the grammar passed over between two nodes.
    fn push_hidden(&mut self, parent: Link, gap: Range<usize>) {
        let text = self.source.get(gap.clone()).unwrap_or_default();
        let blank = |c: char| c.is_whitespace() || c == '\\';
        let start = gap.end.saturating_sub(text.trim_start_matches(blank).len());
        let bytes = start..start + text.trim_matches(blank).len();
        if !bytes.is_empty() {
            self.push(Slot { bytes, parent, ..Slot::default() });
        }
    }

    /// Ends a statement where its code does: Python's blocks take in the comments that follow.
    fn shrink(&mut self, id: u32) {
        let slot = &self.slots[id as usize];
        if let Some(last) = slot.last
            && (slot.kind == "block" || self.slots[last as usize].last.is_some())
        {
            self.slots[id as usize].bytes.end = self.slots[last as usize].bytes.end;
        }
    }
}

impl<'t> Node<'t> {
    /// Its position in [`Tree::nodes`].
    pub(super) fn id(self) -> usize {
        self.id
    }

    /// The grammar's name for it. For a keyword or punctuation, that is its text.
    pub(super) fn kind(self) -> &'t str {
        self.slot().kind
    }

    pub(super) fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// Whether it is more than a keyword or punctuation.
    pub(super) fn is_operand(self) -> bool {
        self.slot().named
    }

    /// The field of its parent that it fills, or "".
    pub(super) fn role(self) -> &'t str {
        self.slot().field
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.slot().bytes.clone()
    }

    pub(super) fn source(self) -> &'t str {
        self.tree.source
    }

    pub(super) fn text(self) -> &'t str {
        self.source().get(self.bytes()).unwrap_or_default()
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.follow(self.slot().parent)
    }

    pub(super) fn previous(self) -> Option<Self> {
        self.follow(self.slot().previous)
    }

    pub(super) fn next(self) -> Option<Self> {
        self.follow(self.slot().next)
    }

    pub(super) fn first(self) -> Option<Self> {
        self.follow(self.slot().first)
    }

    pub(super) fn is_in(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    pub(super) fn follows(self, kinds: &[&str]) -> bool {
        self.previous().is_some_and(|previous| previous.is(kinds))
    }

    pub(super) fn precedes(self, kinds: &[&str]) -> bool {
        self.next().is_some_and(|next| next.is(kinds))
    }

    /// The siblings before it, nearest first.
    pub(super) fn before(self) -> impl Iterator<Item = Self> {
        successors(self.previous(), |node| node.previous())
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        successors(self.first(), |child| child.next())
    }

    /// Its children, keywords and punctuation aside.
    pub(super) fn operands(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_operand())
    }

    /// Its operand, if it has exactly one.
    pub(super) fn only(self) -> Option<Self> {
        let mut operands = self.operands();
        operands.next().filter(|_| operands.next().is_none())
    }

    pub(super) fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    pub(super) fn has(self, kind: &str) -> bool {
        self.children().any(|child| child.kind() == kind)
    }

    /// The leaves below it, in order.
    pub(super) fn leaves(self) -> impl Iterator<Item = Self> {
        let last = successors(Some(self), |node| node.follow(node.slot().last)).last();
        (self.id..=last.map_or(self.id, Self::id))
            .map(move |id| Self { id, ..self })
            .filter(|node| node.first().is_none())
    }

    /// The operator of a binary expression, or "".
    pub(super) fn operator(self) -> &'t str {
        self.first().and_then(Self::next).filter(|n| n.role() == "operator").map_or("", Self::text)
    }

    /// What it holds, if it is an expression in parentheses; else itself.
    pub(super) fn bare(self) -> Self {
        let inner = |node: &Self| node.is(PARENTHESES).then(|| node.only()).flatten();
        successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The outermost parentheses around it; else itself.
    pub(super) fn wrapped(self) -> Self {
        let outer = |node: &Self| node.parent().filter(|parent| parent.is(PARENTHESES));
        successors(Some(self), outer).last().unwrap_or(self)
    }

    fn slot(self) -> &'t Slot<'t> {
        &self.tree.slots[self.id]
    }

    fn follow(self, link: Link) -> Option<Self> {
        link.map(|id| Self { id: id as usize, ..self })
    }
}

const PARENTHESES: &[&str] = &["parenthesized_expression", "parenthesized_type"];
