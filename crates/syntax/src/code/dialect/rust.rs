//! Rust, as rustfmt may rewrite it.

use std::iter::successors;

use super::{Definition, Dialect, Node, Pen, is_lone, is_trailing};

pub(in crate::code) struct Rust;

const ITEMS: &[&str] = &[
    "associated_type",
    "const_item",
    "enum_item",
    "function_item",
    "function_signature_item",
    "macro_definition",
    "mod_item",
    "static_item",
    "struct_item",
    "trait_item",
    "type_item",
    "union_item",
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
            "impl_item" => node
                .field("type")
                .map(|ty| Definition { nodes: Vec::new(), ..Definition::new(type_name(ty), node) }),
            kind if ITEMS.contains(&kind) => Definition::named(node, node).map(|item| {
                // Which trait it implements is all that tells one `fmt` from another.
                let block = node.parent().and_then(Node::parent).filter(|n| n.is(&["impl_item"]));
                item.with_leading(node, &["attribute_item"])
                    .with_context(block.and_then(|block| block.field("trait")))
            }),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, pen: &mut Pen<'t>) {
        match node.kind() {
            "," if is_optional(node) => {}
            ";" if node.follows(JUMPS) => {}
            ";" if node.follows(&["for_expression", "while_expression"]) => {}
            "|" if node.is_in(&["or_pattern"]) && node.previous().is_none() => {}
            "in" if node.is_in(&["visibility_modifier"]) => {}
            "empty_statement" if is_stray(node) => {}
            "where_clause" if node.operands().next().is_none() => {}
            "attribute_item" | "inner_attribute_item" => attribute(node, pen),
            "extern_modifier" if node.operands().next().is_none() => {
                pen.word("extern");
                pen.word("\"C\"");
            }
            "string_literal" => pen.word(without_continuations(node.text())),
            "raw_string_literal" => pen.word(node.text()),
            // `(a.f)()` calls a field, and `a.f()` a method.
            "field_expression" if node.role().is_empty() && node.wrapped().role() == "function" => {
                pen.grouped(node);
            }
            "parenthesized_expression" => pen.without(node, &["(", ")"]),
            "block" if is_arm_or_closure_body(node) && sole_expression(node).is_some() => {
                pen.without(node, &["{", "}"]);
            }
            "block" | "declaration_list" => pen.nodes(imports_in_order(node)),
            "use_list" => use_list(node, pen),
            "token_tree" => token_tree(node, pen),
            "match_arm" => pen.grouped(node),
            kind if OPERATORS.contains(&kind) => pen.grouped(node),
            _ => pen.plain(node),
        }
    }
}

/// `Vec` for `&'a std::vec::Vec<T>`.
fn type_name<'t>(ty: Node<'t>) -> String {
    let inner = |ty: &Node<'t>| ["type", "name", "trait"].iter().find_map(|field| ty.field(field));
    let ty = successors(Some(ty), inner).last().unwrap_or(ty);
    ty.leaves().map(Node::text).collect()
}

fn is_optional(comma: Node<'_>) -> bool {
    let Some(list) = comma.parent() else { return false };
    match list.kind() {
        "tuple_expression" | "tuple_type" | "tuple_pattern" => {
            is_trailing(comma) && !is_lone(comma)
        }
        // A macro's own rules match commas one for one.
        "token_tree_pattern" | "token_repetition_pattern" | "token_repetition" => false,
        "token_tree" => {
            let tuple = || list.text().starts_with('(') && !is_arguments(list) && is_lone(comma);
            comma.next().is_some_and(|closer| closer.next().is_none()) && !tuple()
        }
        _ => is_trailing(comma),
    }
}

/// Whether parentheses within a macro follow something callable.
fn is_arguments(list: Node<'_>) -> bool {
    list.previous().is_some_and(|callee| {
        callee.is(&["identifier", "!", ">"]) && !["in", "else", "move"].contains(&callee.text())
    })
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
fn attribute<'t>(node: Node<'t>, pen: &mut Pen<'t>) {
    let Some(attribute) = node.only() else { return pen.plain(node) };
    match (attribute.first().map(Node::text), attribute.field("arguments")) {
        (Some("doc"), None) => {}
        (Some("derive"), Some(list)) => {
            let names: String = list.leaves().map(Node::text).collect();
            for name in names.split(['(', ',', ')']).filter(|name| !name.is_empty()) {
                pen.word(format!("derive {name}"));
            }
        }
        _ => pen.plain(node),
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

/// The children of a block, with each run of imports sorted. Attributes stay with their item.
fn imports_in_order(block: Node<'_>) -> Vec<Node<'_>> {
    let children: Vec<_> = block.children().collect();
    if !block.has("use_declaration") {
        return children;
    }
    let mut items: Vec<_> =
        children.split_inclusive(|node| node.kind() != "attribute_item").collect();
    let path = |item: &[Node<'_>]| {
        let import = item.last().filter(|node| node.kind() == "use_declaration")?;
        import.field("argument").map(import_key)
    };
    for run in items.chunk_by_mut(|a, b| path(a).is_some() && path(b).is_some()) {
        run.sort_by_cached_key(|item| path(item));
    }
    items.concat()
}

fn use_list<'t>(list: Node<'t>, pen: &mut Pen<'t>) {
    let mut imports: Vec<_> = list.operands().collect();
    imports.sort_by_cached_key(|&import| import_key(import));
    match imports[..] {
        [only] => pen.nodes([only]),
        _ => pen.group(|pen| {
            for import in imports {
                pen.nodes([import]);
                pen.word(",");
            }
        }),
    }
}

/// An import's path, as far as its first list of several.
fn import_key(import: Node<'_>) -> String {
    let tokens = successors(Some(import), |node| node.field("list").and_then(Node::only));
    // Real paths are short, and a bound keeps sorting linear in ones that are not.
    let paths = tokens.take(8).map(|node| node.text().split('{').next().unwrap_or_default());
    paths.flat_map(str::split_whitespace).collect()
}

/// The grammar leaves a macro's arguments as tokens, but rustfmt formats them as expressions.
fn token_tree<'t>(tree: Node<'t>, pen: &mut Pen<'t>) {
    let ends_item = tree.next().is_some_and(|next| next.kind() == "," || next.next().is_none());
    let braced = tree.text().starts_with('{') && !tree.has(";") && tree.children().nth(2).is_some();
    let callee = tree.previous().filter(|bang| bang.kind() == "!").and_then(Node::previous);
    let inside = tree.children().skip(1).filter(|token| token.next().is_some());
    if braced && ends_item && tree.follows(&["|", "||"]) {
        pen.nodes(inside);
    } else if callee.is_some_and(|name| name.text() == "vec") {
        pen.group(|pen| pen.nodes(inside));
    } else {
        pen.plain(tree);
    }
}
