//! Finds the names that Python statements define.

use std::iter::successors;

use super::{Definition, Node, Scope};
use crate::Kind;
use crate::code::literal::literal;

pub(super) fn define(node: Node<'_>, local: bool) -> Vec<Definition<'_>> {
    let decorated = |kind| {
        let whole = node.parent().filter(|parent| parent.kind() == "decorated_definition");
        Vec::from_iter(Definition::named(kind, node, whole.unwrap_or(node)))
    };
    match node.kind() {
        "function_definition" => decorated(Kind::Function),
        "class_definition" => decorated(Kind::Type),
        "type_alias_statement" if !local => {
            let name = node.field("left").and_then(|left| left.leaves().next());
            let name = name.filter(|name| name.kind() == "identifier");
            Vec::from_iter(name.map(|name| Definition::new(Kind::Type, name.text(), node)))
        }
        "assignment" | "augmented_assignment" if !local && !node.is_in(&["assignment"]) => {
            let (value, bases) = (value(node), bases(node));
            let define = |name| Definition::new(kind(name, bases), name, node).with_value(value);
            targets(node).map(define).collect()
        }
        _ => Vec::new(),
    }
}

/// Attributes of `self`, and the keys of a constant dictionary.
pub(super) fn declare<'t>(node: Node<'t>, scope: Scope<'t>) -> Vec<Definition<'t>> {
    match node.kind() {
        "assignment" if scope.local => {
            let Some(left) = node.field("left") else { return Vec::new() };
            let targets = left.operands().filter(|_| left.is(super::TUPLES)).chain([left]);
            let value = node.field("right").filter(|_| left.kind() == "attribute");
            let declare =
                |name: Node<'_>| Definition::attribute(name.text(), node).with_value(value);
            targets.filter_map(own_attribute).map(declare).collect()
        }
        "pair" if scope.is_entry(node) => {
            let key = node.field("key").filter(|key| key.kind() == "string").and_then(literal);
            Vec::from_iter(key.map(|key| Definition::entry(key, node)))
        }
        _ => Vec::new(),
    }
}

/// The `x` of `self.x`.
fn own_attribute(target: Node<'_>) -> Option<Node<'_>> {
    let is_own = matches!(target.field("object")?.text(), "self" | "cls");
    target.field("attribute").filter(|_| is_own)
}

/// What `a = b = value` gives to every name. Unpacking and `+=` give them something else.
fn value(assignment: Node<'_>) -> Option<Node<'_>> {
    let mut chain = successors(Some(assignment), |link| {
        let is_plain = link.kind() == "assignment" && link.first()?.kind() == "identifier";
        link.field("right").filter(|_| is_plain)
    });
    chain.find(|link| !link.is(&["assignment", "augmented_assignment"]))
}

/// The bases, as written, of the class in whose body this statement stands.
fn bases(assignment: Node<'_>) -> Option<&str> {
    let class = assignment.parent()?.parent()?.parent().filter(|n| n.is(&["class_definition"]))?;
    Some(class.field("superclasses").map_or("", Node::text))
}

fn kind(name: &str, bases: Option<&str>) -> Kind {
    let is_enum = |bases: &str| bases.ends_with("Enum)") || bases.ends_with("Flag)");
    match bases {
        Some(bases) if is_enum(bases) || name.contains(char::is_lowercase) => Kind::Member,
        _ => Kind::Constant,
    }
}

/// The names that `a = b, c = value` binds.
fn targets(assignment: Node<'_>) -> impl Iterator<Item = &str> {
    let (mut names, mut pending) = (Vec::new(), vec![assignment]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" => names.push(node.text()),
            "assignment" | "augmented_assignment" => {
                pending.extend(node.field("left"));
                pending.extend(node.field("right").filter(|right| right.kind() == "assignment"));
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern" => {
                pending.extend(node.operands());
            }
            _ => {}
        }
    }
    names.into_iter().rev()
}
