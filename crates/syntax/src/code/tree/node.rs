//! A node of a syntax tree, with methods for moving to its neighbours.

use std::iter::successors;
use std::ops::Range;

use super::{Link, Slot, Tree};

#[derive(Clone, Copy)]
pub(in crate::code) struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: usize,
}

impl<'t> Node<'t> {
    /// Its position in [`Tree::nodes`].
    pub(in crate::code) fn id(self) -> usize {
        self.id
    }

    /// The grammar's name for it. For a keyword or punctuation, that is its text.
    pub(in crate::code) fn kind(self) -> &'t str {
        self.slot().kind
    }

    pub(in crate::code) fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// Whether it is more than a keyword or punctuation.
    pub(in crate::code) fn is_operand(self) -> bool {
        self.slot().named
    }

    /// The field of its parent that it fills, or "".
    pub(in crate::code) fn role(self) -> &'t str {
        self.slot().field
    }

    pub(in crate::code) fn bytes(self) -> Range<usize> {
        self.slot().bytes.clone()
    }

    pub(in crate::code) fn source(self) -> &'t str {
        self.tree.source
    }

    pub(in crate::code) fn text(self) -> &'t str {
        self.source().get(self.bytes()).unwrap_or_default()
    }

    pub(in crate::code) fn parent(self) -> Option<Self> {
        self.follow(self.slot().parent)
    }

    pub(in crate::code) fn previous(self) -> Option<Self> {
        self.follow(self.slot().previous)
    }

    pub(in crate::code) fn next(self) -> Option<Self> {
        self.follow(self.slot().next)
    }

    pub(in crate::code) fn first(self) -> Option<Self> {
        self.follow(self.slot().first)
    }

    pub(in crate::code) fn is_in(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    pub(in crate::code) fn follows(self, kinds: &[&str]) -> bool {
        self.previous().is_some_and(|previous| previous.is(kinds))
    }

    pub(in crate::code) fn precedes(self, kinds: &[&str]) -> bool {
        self.next().is_some_and(|next| next.is(kinds))
    }

    /// The siblings before it, nearest first.
    pub(in crate::code) fn before(self) -> impl Iterator<Item = Self> {
        successors(self.previous(), |node| node.previous())
    }

    /// The siblings after it, nearest first.
    pub(in crate::code) fn later(self) -> impl Iterator<Item = Self> {
        successors(self.next(), |node| node.next())
    }

    pub(in crate::code) fn is_sibling_of(self, other: Self) -> bool {
        self.slot().parent == other.slot().parent
    }

    /// The nodes that start before it, nearest first.
    pub(in crate::code) fn preceding(self) -> impl Iterator<Item = Self> {
        (0..self.id).rev().map(move |id| Self { id, ..self })
    }

    /// The nodes that start after its end, in order.
    pub(in crate::code) fn following(self) -> impl Iterator<Item = Self> {
        (self.last_leaf().id + 1..self.tree.slots.len()).map(move |id| Self { id, ..self })
    }

    pub(in crate::code) fn children(self) -> impl Iterator<Item = Self> {
        successors(self.first(), |child| child.next())
    }

    /// Its children, keywords and punctuation aside.
    pub(in crate::code) fn operands(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_operand())
    }

    /// Its operand, if it has exactly one.
    pub(in crate::code) fn only(self) -> Option<Self> {
        let mut operands = self.operands();
        operands.next().filter(|_| operands.next().is_none())
    }

    pub(in crate::code) fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    /// Its first child of one of these kinds.
    pub(in crate::code) fn child(self, kinds: &[&str]) -> Option<Self> {
        self.children().find(|child| child.is(kinds))
    }

    /// The child that comes after this keyword or punctuation.
    pub(in crate::code) fn after(self, token: &str) -> Option<Self> {
        self.child(&[token])?.next()
    }

    pub(in crate::code) fn has(self, kind: &str) -> bool {
        self.children().any(|child| child.kind() == kind)
    }

    /// The leaves below it, in order.
    pub(in crate::code) fn leaves(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.id..=self.last_leaf().id)
            .map(move |id| Self { id, ..self })
            .filter(|node| node.first().is_none())
    }

    /// The operator of a binary expression, or "".
    pub(in crate::code) fn operator(self) -> &'t str {
        self.first().and_then(Self::next).filter(|n| n.role() == "operator").map_or("", Self::text)
    }

    /// What it holds, if it is an expression in parentheses; else itself.
    pub(in crate::code) fn bare(self) -> Self {
        let inner = |node: &Self| node.is(PARENTHESES).then(|| node.only()).flatten();
        successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The outermost parentheses around it; else itself.
    pub(in crate::code) fn wrapped(self) -> Self {
        self.outermost(PARENTHESES)
    }

    /// The outermost of the unbroken run of ancestors of these kinds; else itself.
    pub(in crate::code) fn outermost(self, kinds: &[&str]) -> Self {
        let outer = |node: &Self| node.parent().filter(|parent| parent.is(kinds));
        successors(Some(self), outer).last().unwrap_or(self)
    }

    fn last_leaf(self) -> Self {
        successors(Some(self), |node| node.follow(node.slot().last)).last().unwrap_or(self)
    }

    fn slot(self) -> &'t Slot<'t> {
        &self.tree.slots[self.id]
    }

    fn follow(self, link: Link) -> Option<Self> {
        link.map(|id| Self { id: id as usize, ..self })
    }
}

const PARENTHESES: &[&str] = &["parenthesized_expression", "parenthesized_type"];
