//! Handles the cases in which the TypeScript grammar gets operator precedence wrong.
//!
//! It takes `a + b!` for `(a + b)!`. With parentheses dropped the two would share a digest.

use std::iter::successors;

use super::{Node, Writer};

/// Binary operators, loosest first.
const LEVELS: &[&[&str]] = &[
    &["??", "||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!=", "===", "!=="],
    &["<", ">", "<=", ">=", "in", "instanceof"],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];

const RELATIONAL: usize = 6;
const PREFIX: usize = LEVELS.len();
const POSTFIX: usize = PREFIX + 1;
const CASTS: &[&str] = &["as_expression", "satisfies_expression"];

/// Whether the tree puts `node` where its precedence would need parentheses, and it has none.
pub(super) fn is_misread(node: Node<'_>) -> bool {
    let Some(own) = level(node).filter(|&own| own < POSTFIX) else { return false };
    let Some((parent, outer)) = node.parent().and_then(|p| Some((p, level(p)?))) else {
        return false;
    };
    if node.previous().is_none() {
        // A type cannot take in the operator after it, so `a as T + b` is read rightly.
        own < outer && !node.is(CASTS)
    } else if parent.kind() == "binary_expression" {
        own <= outer && parent.operator() != "**" || own < outer
    } else {
        outer == PREFIX && own < outer
    }
}

/// Whether these parentheses are all that tells two expressions apart, one of them misread:
/// `(a == b!).c` from `a == b!.c`, or `a || (b + c)!` from `a || b + c!`.
pub(super) fn tells_apart(parentheses: Node<'_>) -> bool {
    let Some(outer) = parentheses.parent().and_then(level) else { return false };
    let begun = successors(Some(parentheses.bare()), |node| node.first());
    let mut begun = begun.map_while(|node| Some((node, level(node)?)));
    let ended = successors(Some(parentheses), |node| {
        node.parent().filter(|&parent| node.next().is_none() && level(parent).is_some())
    });
    begun.any(|(node, own)| own < outer && is_misread(node))
        || ended.last().is_some_and(|last| last.is_in(&["non_null_expression"]) && is_misread(last))
}

/// Writes `a && b as T` as `a && (b as T)`, which is how prettier spells it.
pub(super) fn cast<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let after = node.parent().filter(|_| node.previous().is_none()).and_then(level);
    bind(node, node.first(), after.unwrap_or(0), out);
}

/// Each call descends to a tighter level, which bounds the recursion.
fn bind<'t>(cast: Node<'t>, operand: Option<Node<'t>>, loosest: usize, out: &mut Writer<'t>) {
    let loose = operand.and_then(|operand| Some((operand, level(operand)?)));
    out.group(|out| match loose.filter(|(_, level)| (loosest..RELATIONAL).contains(level)) {
        Some((binary, level)) => {
            out.nodes(binary.children().take(2));
            bind(cast, binary.field("right"), level + 1, out);
        }
        None => out.nodes(operand.into_iter().chain(cast.children().skip(1))),
    });
}

/// The precedence of an expression: higher binds more tightly.
fn level(node: Node<'_>) -> Option<usize> {
    match node.kind() {
        "binary_expression" => LEVELS.iter().position(|level| level.contains(&node.operator())),
        kind if CASTS.contains(&kind) => Some(RELATIONAL),
        "await_expression" | "type_assertion" | "unary_expression" | "update_expression" => {
            Some(PREFIX)
        }
        "new_expression" if node.field("arguments").is_none() => Some(PREFIX),
        "call_expression"
        | "member_expression"
        | "non_null_expression"
        | "subscript_expression" => Some(POSTFIX),
        _ => None,
    }
}
