//! Writes JavaScript and TypeScript as tokens, ignoring the style of quotes and punctuation.

use std::iter::successors;

use super::{Node, Writer, jsx, precedence};
use crate::code::dialect::is_trailing;
use crate::code::escape::Escapes;
use crate::number;

const OPERATORS: &[&str] = &[
    "arrow_function",
    "assignment_expression",
    "augmented_assignment_expression",
    "await_expression",
    "binary_expression",
    "conditional_type",
    "constructor_type",
    "function_type",
    "index_type_query",
    "infer_type",
    "intersection_type",
    "readonly_type",
    "sequence_expression",
    "ternary_expression",
    "type_assertion",
    "unary_expression",
    "union_type",
    "update_expression",
    "yield_expression",
];

const MEMBERS: &[&str] = &["class_body", "interface_body", "object_type"];
const LISTS: &[&str] = &["program", "statement_block", "switch_case", "switch_default"];
const CHAINS: &[&str] = &["call_expression", "member_expression", "subscript_expression"];

pub(super) fn spell<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    if precedence::is_misread(node) {
        // No real token is empty.
        out.word("");
    }
    match node.kind() {
        // The grammar takes `static` at the end of a line for a field of that name.
        ";" if node.previous().is_none_or(|field| field.text() != "static") => {}
        // In `[a,,]` the last comma makes a hole.
        "," if node.is_in(MEMBERS) || is_trailing(node) && !node.follows(&[",", "["]) => {}
        "|" | "&" if node.previous().is_none() => {}
        "empty_statement" if node.is_in(LISTS) => {}
        "string" if node.is_in(&["jsx_attribute"]) => jsx::attribute(node, out),
        "string" => string(node, out),
        "template_string" | "template_literal_type" => template(node, out),
        "number" if is_key(node) => out.word(node.text().to_ascii_lowercase()),
        "number" => out.word(number::by_value(node.text())),
        "regex_flags" => {
            let mut flags: Vec<_> = node.text().chars().collect();
            flags.sort_unstable();
            out.word(String::from_iter(flags));
        }
        "identifier" if node.role() == "parameter" && node.is_in(&["arrow_function"]) => {
            out.words(["(", node.text(), ")"]);
        }
        "new_expression" => out.group(|out| {
            out.plain(node);
            if node.field("arguments").is_none() {
                out.words(["(", ")"]);
            }
        }),
        "for_statement" => out.group(|out| {
            out.word("for");
            for role in ["initializer", "condition", "increment", "body"] {
                let part = node.field(role).filter(|part| part.kind() != "empty_statement");
                out.group(|out| out.nodes(part));
            }
        }),
        "jsx_element" => jsx::element(node, out),
        "parenthesized_expression" if ends_optional_chain(node) => out.grouped(node.bare()),
        "parenthesized_expression" if precedence::tells_apart(node) => out.plain(node),
        "parenthesized_expression" | "parenthesized_type" => out.without(node, &["(", ")"]),
        "as_expression" | "satisfies_expression" => precedence::cast(node, out),
        kind if OPERATORS.contains(&kind) && !is_associated(node) => out.grouped(node),
        kind if kind.ends_with("_statement") || kind.ends_with("_declaration") => out.grouped(node),
        // `() => {}` returns nothing, and `() => ({})` an object.
        "statement_block" | "function_signature" => out.grouped(node),
        "{" | "}" | "{|" | "|}" | "decorator" => out.plain(node),
        _ if node.is_in(MEMBERS) => out.grouped(node),
        _ => out.plain(node),
    }
}

/// Whether this is `b && c` in `a && (b && c)`, or `| A` alone: grouping it would say nothing.
fn is_associated(node: Node<'_>) -> bool {
    let outer = node.wrapped().parent().filter(|outer| outer.kind() == node.kind());
    match node.kind() {
        "binary_expression" => {
            ["&&", "||", "??"].contains(&node.operator())
                && outer.is_some_and(|outer| outer.operator() == node.operator())
        }
        "union_type" | "intersection_type" => outer.is_some() || is_single(node),
        "sequence_expression" => outer.is_some(),
        _ => false,
    }
}

fn is_single(union: Node<'_>) -> bool {
    union.only().is_some_and(|only| only.bare().kind() != union.kind())
}

/// `(a?.b).c` throws where `a?.b.c` does not.
fn ends_optional_chain(parentheses: Node<'_>) -> bool {
    parentheses.is_in(CHAINS)
        && ["object", "function"].contains(&parentheses.role())
        && !parentheses.precedes(&["optional_chain", "?."])
        && successors(Some(parentheses.bare()), |link| link.first())
            .take_while(|link| link.is(CHAINS) || link.kind() == "non_null_expression")
            .any(|link| link.has("optional_chain") || link.has("?."))
}

fn is_key(node: Node<'_>) -> bool {
    ["key", "name", "property"].contains(&node.role()) && !node.is_in(&["module"])
}

fn string<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let text = node.text();
    let literal = text.get(1..text.len().saturating_sub(1)).unwrap_or(text);
    let is_word = |c: char| c.is_alphanumeric() || ['_', '$', '.'].contains(&c);
    // `{ "a": 1 }` is `{ a: 1 }`; and `{ "1": 1 }` is `{ 1: 1 }`, but not so for "1e3" or "01".
    let numeric = literal.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let exact = !numeric || literal.parse::<f64>().is_ok_and(|n| n.to_string() == literal);
    if is_key(node) && !literal.is_empty() && literal.chars().all(is_word) && exact {
        return out.word(literal);
    }
    let mut content = Vec::new();
    Escapes::Script.decode(literal, &mut content);
    out.string(content);
}

/// A tag can read a template's text as written, so escapes stay as they are.
fn template<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let text = |start, end| node.source().get(start..end).unwrap_or_default();
    let mut start = node.bytes().start;
    for hole in node.children().filter(|n| n.is(&["template_substitution", "template_type"])) {
        out.word(text(start, hole.bytes().start));
        out.nodes([hole]);
        start = hole.bytes().end;
    }
    out.word(text(start, node.bytes().end));
}
