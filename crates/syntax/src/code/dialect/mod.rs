//! What each language counts as a definition, and what as mere formatting.
//!
//! Digests stay in ledgers for ever. A change to any `spell` here turns stored citations stale.

mod go;
mod java;
mod python;
mod rust;
mod script;

use std::ops::Range;

pub(super) use go::Go;
pub(super) use java::Java;
pub(super) use python::Python;
pub(super) use rust::Rust;
pub(super) use script::Script;

use super::scope::Scope;
use super::spelling::Pen;
use super::tree::Node;
use crate::Kind;

pub(super) trait Dialect {
    /// What `node` defines. `local` says that it stands within a function.
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>>;

    /// What else `node` declares: names that a note may use, but that have no digest of their own.
    fn declare<'t>(&self, _node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::new()
    }

    /// Whether what `node` defines only stands for something that another file declares.
    fn is_import(&self, _node: Node<'_>) -> bool {
        false
    }

    /// Writes `node` without what a formatter may change. Whoever drops parentheses must group
    /// every expression that they could have held together.
    fn spell<'t>(&self, node: Node<'t>, pen: &mut Pen<'t>);

    /// Whether variables within `node` are local, if that differs from around it.
    fn has_locals(&self, _node: Node<'_>) -> Option<bool> {
        None
    }

    /// Whether this comment is read by the compiler.
    fn is_directive(&self, _comment: &str) -> bool {
        false
    }

    /// Something in `node` that the grammar accepts and the language does not.
    fn fault<'t>(&self, _node: Node<'t>) -> Option<Node<'t>> {
        None
    }
}

pub(super) struct Definition<'t> {
    pub(super) kind: Kind,
    /// Unqualified by what encloses it.
    pub(super) name: String,
    /// What its digest covers. With none, it only lends its name to those within.
    pub(super) nodes: Vec<Node<'t>>,
    /// What its signature leaves out.
    pub(super) body: Option<Node<'t>>,
    /// What it is initialized with.
    pub(super) value: Option<Node<'t>>,
    /// Its place in a list, where that decides its value.
    pub(super) place: Option<usize>,
    /// The text to show for it.
    pub(super) written: Range<usize>,
    /// Whether definitions within the node are qualified by its name.
    pub(super) encloses: bool,
    /// Whether it belongs to the nearest type, and not to the method in which it is written.
    pub(super) of_type: bool,
}

impl<'t> Definition<'t> {
    fn new(kind: Kind, name: impl Into<String>, node: Node<'t>) -> Self {
        Self {
            kind,
            name: name.into(),
            nodes: vec![node],
            body: None,
            value: node.field("value"),
            place: None,
            written: node.bytes(),
            encloses: true,
            of_type: false,
        }
    }

    /// A block that only lends its name to the definitions within, such as Rust's `impl`.
    fn qualifier(name: impl Into<String>, node: Node<'t>) -> Self {
        Self { nodes: Vec::new(), ..Self::new(Kind::Type, name, node) }
    }

    /// A member that a method or a constructor's parameter adds to its type.
    fn attribute(name: impl Into<String>, node: Node<'t>) -> Self {
        Self { of_type: true, encloses: false, ..Self::new(Kind::Member, name, node) }
    }

    /// The usual shape: a node with a `name` and perhaps a `body`, shown as `whole`.
    fn named(kind: Kind, node: Node<'t>, whole: Node<'t>) -> Option<Self> {
        Some(Self::new(kind, node.field("name")?.text(), whole).with_body(node.field("body")))
    }

    fn with_body(self, body: Option<Node<'t>>) -> Self {
        Self { body, ..self }
    }

    fn with_value(self, value: Option<Node<'t>>) -> Self {
        Self { value, ..self }
    }

    /// Takes in the siblings of these kinds that come right before `node`.
    fn with_leading(mut self, node: Node<'t>, kinds: &[&str]) -> Self {
        let leading: Vec<_> = node.before().take_while(|node| node.is(kinds)).collect();
        self.written.start = leading.last().map_or(self.written.start, |node| node.bytes().start);
        self.nodes.splice(..0, leading.into_iter().rev());
        self
    }

    /// Makes the digest cover nodes that stand elsewhere.
    fn with_context(mut self, context: impl IntoIterator<Item = Node<'t>>) -> Self {
        self.nodes.splice(..0, context);
        self
    }

    /// Shows the whole statement, if `node` is the only one of its kind there.
    fn shown_in(mut self, node: Node<'t>, statement: Node<'t>) -> Self {
        let shares = |node: Node<'t>| node.follows(&[","]) || node.precedes(&[","]);
        if !shares(node) {
            self.written = statement.bytes();
        }
        self
    }
}

/// Kinds of node, and what each defines.
type Kinds = &'static [(&'static str, Kind)];

fn kind_of(node: Node<'_>, kinds: Kinds) -> Option<Kind> {
    kinds.iter().find(|(name, _)| *name == node.kind()).map(|&(_, kind)| kind)
}

/// Whether this comma ends its list.
fn is_trailing(comma: Node<'_>) -> bool {
    comma.next().is_none_or(|next| next.is(&[")", "]", "}", ">", "|"]))
}

/// Whether this trailing comma is the only one in its list, as in a tuple of one.
fn is_lone(comma: Node<'_>) -> bool {
    !comma.before().any(|node| node.kind() == ",")
}
