//! A definition that a dialect found: its name, and the nodes that make up its digest.

use std::ops::Range;

use super::Node;
use crate::Kind;

pub(in crate::code) struct Definition<'t> {
    pub(in crate::code) kind: Kind,
    /// Its own name, without those of the definitions around it.
    pub(in crate::code) name: String,
    /// The nodes that its digest covers. If empty, it only qualifies the names inside it.
    pub(in crate::code) nodes: Vec<Node<'t>>,
    /// How many of the first `nodes` are conditions that stand around it.
    pub(in crate::code) conditions: usize,
    /// Its body, which the signature leaves out.
    pub(in crate::code) body: Option<Node<'t>>,
    /// What it is initialized with.
    pub(in crate::code) value: Option<Node<'t>>,
    /// Its place in a list, where that decides its value.
    pub(in crate::code) place: Option<usize>,
    /// The byte range of the text to show for it.
    pub(in crate::code) written: Range<usize>,
    /// Whether definitions within the node are qualified by its name.
    pub(in crate::code) encloses: bool,
    pub(in crate::code) owner: Owner,
}

/// What qualifies the name of a definition.
#[derive(Clone, Copy)]
pub(in crate::code) enum Owner {
    /// The nearest definition around it.
    Enclosing,
    /// The nearest type, though it is written in a method.
    Type,
    /// Nothing, wherever it is written.
    File,
}

impl<'t> Definition<'t> {
    pub(super) fn new(kind: Kind, name: impl Into<String>, node: Node<'t>) -> Self {
        Self {
            kind,
            name: name.into(),
            nodes: vec![node],
            conditions: 0,
            body: None,
            value: None,
            place: None,
            written: node.bytes(),
            encloses: true,
            owner: Owner::Enclosing,
        }
    }

    /// A block that only qualifies the names inside it, such as Rust's `impl`.
    pub(super) fn qualifier(name: impl Into<String>, node: Node<'t>) -> Self {
        Self { nodes: Vec::new(), ..Self::new(Kind::Type, name, node) }
    }

    /// The name of a namespace, which is declared and does not qualify.
    pub(super) fn namespace(name: impl Into<String>, node: Node<'t>) -> Self {
        Self { encloses: false, ..Self::new(Kind::Type, name, node) }
    }

    /// One `key: value` of a literal.
    pub(super) fn entry(key: impl Into<String>, pair: Node<'t>) -> Self {
        Self::new(Kind::Member, key, pair).with_value(pair.field("value"))
    }

    /// A member that a method or a constructor's parameter adds to its type.
    pub(super) fn attribute(name: impl Into<String>, node: Node<'t>) -> Self {
        Self { owner: Owner::Type, encloses: false, ..Self::new(Kind::Member, name, node) }
    }

    /// The usual shape: a node with a `name` and perhaps a `body`, shown as `whole`.
    pub(super) fn named(kind: Kind, node: Node<'t>, whole: Node<'t>) -> Option<Self> {
        let definition = Self::new(kind, node.field("name")?.text(), whole);
        Some(definition.with_body(node.field("body")).with_value(node.field("value")))
    }

    pub(super) fn with_body(self, body: Option<Node<'t>>) -> Self {
        Self { body, ..self }
    }

    pub(super) fn with_value(self, value: Option<Node<'t>>) -> Self {
        Self { value, ..self }
    }

    /// Extends it over the siblings of these kinds that come right before `node`.
    pub(super) fn with_leading(mut self, node: Node<'t>, kinds: &[&str]) -> Self {
        let leading: Vec<_> = node.before().take_while(|node| node.is(kinds)).collect();
        self.written.start = leading.last().map_or(self.written.start, |node| node.bytes().start);
        self.nodes.splice(..0, leading.into_iter().rev());
        self
    }

    /// Makes the digest also cover nodes that are outside the definition.
    pub(super) fn with_context(mut self, context: impl IntoIterator<Item = Node<'t>>) -> Self {
        self.nodes.splice(..0, context);
        self
    }

    /// Makes the digest, if it has one, cover the conditions under which it is made.
    pub(in crate::code) fn under(self, conditions: impl IntoIterator<Item = Node<'t>>) -> Self {
        let own = self.nodes.len();
        let whole = if own == 0 { self } else { self.with_context(conditions) };
        Self { conditions: whole.nodes.len() - own, ..whole }
    }

    /// Shows the whole statement, if `node` is the only one of its kind there.
    pub(super) fn shown_in(mut self, node: Node<'t>, statement: Node<'t>) -> Self {
        let shares = |node: Node<'t>| node.follows(&[","]) || node.precedes(&[","]);
        if !shares(node) {
            self.written = statement.bytes();
        }
        self
    }
}
