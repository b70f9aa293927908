//! The rules for Rust. What rustfmt may change is ignored.

mod imports;
mod macros;

use std::iter::successors;

use super::{
    Definition, Dialect, Kind, Kinds, Node, Scope, Writer, is_only_comma, is_trailing, kind_of,
};

pub(super) struct Rust;

const ITEMS: Kinds = &[
    ("associated_type", Kind::Type),
    ("const_item", Kind::Constant),
    ("enum_item", Kind::Type),
    ("function_item", Kind::Function),
    ("function_signature_item", Kind::Function),
    ("macro_definition", Kind::Function),
    ("mod_item", Kind::Type),
    ("static_item", Kind::Constant),
    ("struct_item", Kind::Type),
    ("trait_item", Kind::Type),
    ("type_item", Kind::Type),
    ("union_item", Kind::Type),
];

const OPERATORS: &[&str] = &[
    "assignment_expression",
    "binary_expression",
    "break_expression",
    "closure_expression",
    "compound_assignment_expr",
    "let_condition",
    "range_expression",
    "reference_expression",
    "return_expression",
    "type_cast_expression",
    "unary_expression",
    "yield_expression",
];

const JUMPS: &[&str] = &["break_expression", "continue_expression", "return_expression"];

impl Dialect for Rust {
    fn define<'t>(&self, node: Node<'t>, _local: bool) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "impl_item" => node.field("type").map(|ty| Definition::qualifier(type_name(ty), node)),
            _ => item(node),
        })
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "field_declaration" | "enum_variant" => Definition::named(Kind::Member, node, node),
            "use_as_clause" => renamed_export(node),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            "token_tree" => macros::tree(node, out),
            "string_literal" => out.word(without_continuations(node.text())),
            "raw_string_literal" => out.word(node.text()),
            _ if node.is_in(&["token_tree", "token_repetition"]) => macros::token(node, out),
            ";" if node.is_in(&["macro_definition"]) => {}
            "," if is_optional(node) => {}
            ";" if node.follows(JUMPS) => {}
            ";" if node.follows(&["for_expression", "while_expression"]) => {}
            "|" if node.is_in(&["or_pattern"]) && node.previous().is_none() => {}
            "in" if node.is_in(&["visibility_modifier"]) => {}
            "empty_statement" if is_stray(node) => {}
            "where_clause" if node.operands().next().is_none() => {}
            "attribute_item" | "inner_attribute_item" => attribute(node, out),
            "extern_modifier" if node.operands().next().is_none() => out.words(["extern", "\"C\""]),
            // `(a.f)()` calls a field, and `a.f()` a method.
            "field_expression" if node.role().is_empty() && node.wrapped().role() == "function" => {
                out.grouped(node);
            }
            "parenthesized_expression" => out.without(node, &["(", ")"]),
            "block" if is_arm_or_closure_body(node) && sole_expression(node).is_some() => {
                out.without(node, &["{", "}"]);
            }
            "block" | "declaration_list" => out.nodes(imports::in_order(node)),
            "use_list" => imports::list(node, out),
            "match_arm" => out.grouped(node),
            kind if OPERATORS.contains(&kind) => out.grouped(node),
            _ => out.plain(node),
        }
    }
}

fn item(node: Node<'_>) -> Option<Definition<'_>> {
    let item = Definition::named(kind_of(node, ITEMS)?, node, node)?;
    // Which trait it implements is all that tells one `fmt` from another.
    let block = node.parent().and_then(Node::parent).filter(|n| n.is(&["impl_item"]));
    let implemented = block.and_then(|block| block.field("trait"));
    // A leaf of no kind is a keyword that the grammar was not shown.
    Some(item.with_leading(node, &["attribute_item", ""]).with_context(implemented))
}

/// `pub use a::B as C` is where `C` gets its name.
fn renamed_export(clause: Node<'_>) -> Option<Definition<'_>> {
    // Real lists nest less deeply than this, and the bound keeps the work linear.
    let mut outward = successors(clause.parent(), |node| node.parent()).take(8);
    let declaration = outward.find(|node| node.kind() == "use_declaration")?;
    let alias = clause.field("alias")?.text();
    let kind = if alias.starts_with(char::is_uppercase) { Kind::Type } else { Kind::Function };
    (declaration.has("visibility_modifier") && alias != "_")
        .then(|| Definition::new(kind, alias, clause))
}

/// `Vec` for `&'a std::vec::Vec<T>`.
fn type_name<'t>(ty: Node<'t>) -> String {
    let inner = |ty: &Node<'t>| ["type", "name", "trait"].iter().find_map(|field| ty.field(field));
    let ty = successors(Some(ty), inner).last().unwrap_or(ty);
    ty.leaves().map(Node::text).collect()
}

fn is_optional(comma: Node<'_>) -> bool {
    let in_tuple = comma.is_in(&["tuple_expression", "tuple_pattern", "tuple_type"]);
    // A macro's own rules match commas one for one.
    let in_rule = comma.is_in(&["token_tree_pattern", "token_repetition_pattern"]);
    is_trailing(comma) && !in_rule && !(in_tuple && is_only_comma(comma))
}

/// After a block that could be the value of its own block, a semicolon discards that value.
fn is_stray(semicolon: Node<'_>) -> bool {
    semicolon.previous().is_none_or(|previous| {
        let looped =
            previous.first().is_some_and(|n| n.is(&["for_expression", "while_expression"]));
        let expression = previous.is(&["expression_statement", "macro_invocation"]);
        !expression || looped || previous.text().ends_with(';')
    })
}

fn is_arm_or_closure_body(block: Node<'_>) -> bool {
    let outer = block.parent().filter(|parent| parent.kind() == "expression_statement");
    let nested = outer.and_then(Node::parent).filter(|outer| outer.is_in(&["match_arm"]));
    block.is_in(&["match_arm", "closure_expression"]) || nested.and_then(sole_expression).is_some()
}

/// The expression that is all there is to a block.
fn sole_expression(block: Node<'_>) -> Option<Node<'_>> {
    let only = block.only()?;
    let jumps = only.first().is_some_and(|first| first.is(JUMPS));
    (!only.text().ends_with(';') || jumps).then_some(only)
}

/// Drops `#[doc = "..."]`, and gives each derive a word of its own, as rustfmt merges the lists.
fn attribute<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let Some(attribute) = node.only() else { return out.plain(node) };
    match (attribute.first().map(Node::text), attribute.field("arguments")) {
        (Some("doc"), None) => {}
        (Some("derive"), Some(list)) => {
            let names: String = list.leaves().map(Node::text).collect();
            for name in names.split(['(', ',', ')']).filter(|name| !name.is_empty()) {
                out.word(format!("derive {name}"));
            }
        }
        _ => out.plain(node),
    }
}

/// A backslash at the end of a line swallows the indentation of the next.
fn without_continuations(literal: &str) -> String {
    let (mut kept, mut rest) = (String::new(), literal);
    while let Some((before, escape)) = rest.split_once('\\') {
        kept.push_str(before);
        rest = if escape.starts_with('\n') {
            escape.trim_start_matches([' ', '\t', '\n'])
        } else {
            let mut after = escape.chars();
            kept.extend(['\\'].into_iter().chain(after.next()));
            after.as_str()
        };
    }
    kept + rest
}
