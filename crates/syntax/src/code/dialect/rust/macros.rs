//! Normalizes the inside of a macro call, which the grammar leaves as tokens but rustfmt formats.

use super::{Node, Writer, is_only_comma};

/// How many tokens back a `match` or `where` is looked for. The bound keeps the work linear.
const MAX_LOOKBEHIND: usize = 64;

/// Writes a token tree, without its brackets where rustfmt may add, remove or change them.
pub(super) fn tree<'t>(tree: Node<'t>, out: &mut Writer<'t>) {
    let inside = || tree.children().skip(1).filter(|token| token.next().is_some());
    let callee = tree.previous().filter(|bang| bang.kind() == "!").and_then(Node::previous);
    let ends_item = tree.next().is_some_and(|next| next.kind() == "," || next.next().is_none());
    let is_body =
        tree.follows(&["|", "||"]) && ends_item || tree.follows(&["=>"]) && in_match(tree);
    let jumps = inside().next().is_some_and(|first| first.is(&["break", "continue", "return"]));
    let ends_statement = |token: Node<'t>| token.kind() == ";" && !(jumps && is_last(token));
    if is_body && is_braced(tree) && inside().next().is_some() && !inside().any(ends_statement) {
        out.nodes(inside().filter(|token| token.kind() != ";"));
    } else if callee.is_some_and(|name| name.text() == "vec") || tree.is_in(&["macro_rule"]) {
        out.group(|out| out.nodes(inside()));
    } else {
        out.plain(tree);
    }
}

pub(super) fn token<'t>(token: Node<'t>, out: &mut Writer<'t>) {
    match token.kind() {
        "," if token.is_in(&["token_tree"]) && is_optional(token) => {}
        // A line break may fall between the two, where they bracket generics.
        "<<" | ">>" => out.words([&token.text()[..1], &token.text()[1..]]),
        _ => out.plain(token),
    }
}

fn is_optional(comma: Node<'_>) -> bool {
    let opens_body = comma.next().is_some_and(is_braced) && comes_after(comma, "where");
    let makes_tuple = || comma.parent().is_some_and(is_tuple) && is_only_comma(comma);
    is_last(comma) && !makes_tuple()
        || comma.precedes(&[">", ">>"])
        || opens_body
        || in_match(comma)
}

/// Whether these are parentheses that follow nothing callable.
fn is_tuple(list: Node<'_>) -> bool {
    let called = list.previous().is_some_and(|callee| {
        callee.is(&["identifier", "metavariable", "!", ">", ">>"]) && callee.text() != "in"
    });
    list.text().starts_with('(') && !called
}

fn is_braced(tree: Node<'_>) -> bool {
    tree.text().starts_with('{')
}

/// Whether only the closing bracket follows.
fn is_last(token: Node<'_>) -> bool {
    token.next().is_some_and(|closer| closer.next().is_none())
}

fn in_match(token: Node<'_>) -> bool {
    token.parent().is_some_and(|arms| is_braced(arms) && comes_after(arms, "match"))
}

/// Whether `keyword` comes earlier in the same statement, with no block between.
fn comes_after(token: Node<'_>, keyword: &str) -> bool {
    let mut head =
        token.before().take(MAX_LOOKBEHIND).take_while(|&n| n.kind() != ";" && !is_braced(n));
    head.any(|earlier| earlier.kind() == keyword)
}
