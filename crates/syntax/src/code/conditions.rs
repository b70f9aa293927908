//! Tracks the conditions around a definition, such as `#if`, that its digest includes.
//!
//! Stored digests depend on this set, so it cannot grow. `frames` finds every condition.

use super::dialect::Dialect;
use super::directive::Directive;
use super::tree::Node;

/// The conditions in force at the current node of a walk in source order.
#[derive(Default)]
pub(super) struct Conditions<'t> {
    /// The `#if`s that are open, each with its `#elif`s and `#else` so far.
    directives: Vec<Node<'t>>,
    /// Where each `#if` starts in `directives`.
    openings: Vec<usize>,
    /// The conditions of the statements around, each with the offset at which its statement ends.
    guards: Vec<(Node<'t>, usize)>,
}

impl<'t> Conditions<'t> {
    pub(super) fn enter(&mut self, node: Node<'t>, dialect: &dyn Dialect) {
        let bytes = node.bytes();
        while self.guards.pop_if(|(_, end)| *end <= bytes.start).is_some() {}
        self.guards.extend(dialect.guards(node).into_iter().map(|guard| (guard, bytes.end)));

        let Some(directive) = Directive::of(node) else { return };
        match directive.keyword() {
            "if" | "ifdef" | "ifndef" => {
                self.openings.push(self.directives.len());
                if !directive.is_include_guard() {
                    self.directives.push(node);
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" | "elseif" => self.directives.push(node),
            "endif" => self.directives.truncate(self.openings.pop().unwrap_or(0)),
            _ => {}
        }
    }

    pub(super) fn in_force(&self) -> impl Iterator<Item = Node<'t>> {
        self.directives.iter().copied().chain(self.guards.iter().map(|&(guard, _)| guard))
    }
}
