//! Walks a tree and qualifies each definition by those around it.

use super::copy_limit::CopyLimit;
use super::dialect::{Definition, Dialect, Owner};
use super::tree::{Node, Tree};
use crate::{Kind, SyntaxError};

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'t> {
    /// Whether a variable declared here is local to a function.
    pub(super) local: bool,
    /// The index of the prefix that qualifies names declared here.
    qualifier: usize,
    /// The index of the nearest type's prefix.
    type_qualifier: usize,
    /// The initializer of the nearest definition.
    value: Option<Node<'t>>,
}

impl Scope<'_> {
    /// Whether `node` is a direct entry of the literal that initializes a non-local definition.
    pub(super) fn is_entry(self, node: Node<'_>) -> bool {
        let list = node.parent().map(Node::id);
        !self.local && self.value.is_some_and(|value| Some(value.id()) == list)
    }
}

/// Everything that `define` finds, in the order of the file and under its qualified name.
pub(super) fn qualified<'t>(
    tree: &'t Tree<'t>,
    dialect: &dyn Dialect,
    mut define: impl FnMut(Node<'t>, Scope<'t>) -> Vec<Definition<'t>>,
) -> Result<Vec<Definition<'t>>, SyntaxError> {
    let mut copy_limit = CopyLimit::new(tree.root().source());
    let mut scopes = Vec::<Scope<'t>>::with_capacity(tree.nodes().len());
    let mut qualifiers = vec![String::new()];
    let mut found = Vec::new();
    for node in tree.nodes() {
        let outer = node.parent().map(|parent| scopes[parent.id()]).unwrap_or_default();
        let mut inner = outer;
        inner.local = dialect.has_locals(node).unwrap_or(outer.local);
        for mut definition in define(node, outer) {
            let qualifier = match definition.owner {
                Owner::Enclosing => outer.qualifier,
                Owner::Type => outer.type_qualifier,
                Owner::File => 0,
            };
            definition.name.insert_str(0, &qualifiers[qualifier]);
            copy_limit
                .charge(definition.name.len() + definition.nodes.len(), node.bytes().start)?;
            inner.value = definition.value;
            if definition.encloses {
                inner.qualifier = qualifiers.len();
                qualifiers.push(format!("{}.", definition.name));
                if definition.kind == Kind::Type {
                    inner.type_qualifier = inner.qualifier;
                }
            }
            if !definition.nodes.is_empty() {
                found.push(definition);
            }
        }
        scopes.push(inner);
    }
    Ok(found)
}
