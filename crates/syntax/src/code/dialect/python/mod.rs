//! The rules for Python. What black and ruff may change is ignored.

mod definitions;

use std::mem::take;

use super::{Definition, Dialect, Node, Scope, Writer, is_only_comma, is_trailing};
use crate::code::escape::Escapes;
use crate::number;

pub(super) struct Python;

const TUPLES: &[&str] = &["tuple", "tuple_pattern", "expression_list", "pattern_list"];

/// Where a tuple without parentheses has no node of its own, so that one with them must not either.
const BARE_LISTS: &[&str] =
    &["case_clause", "except_clause", "expression_statement", "match_statement", "subscript"];

const OPERATORS: &[&str] = &[
    "await",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "conditional_expression",
    "lambda",
    "named_expression",
    "not_operator",
    "unary_operator",
    "yield",
];

impl Dialect for Python {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        definitions::define(node, local)
    }

    fn declare<'t>(&self, node: Node<'t>, scope: Scope<'t>) -> Vec<Definition<'t>> {
        definitions::declare(node, scope)
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        let only = |kind| node.only().is_some_and(|only| only.bare().kind() == kind);
        match node.kind() {
            ";" => {}
            "," if is_optional(node) => {}
            "expression_statement" if is_docstring(node) => {}
            "argument_list" if node.role() == "superclasses" && node.operands().count() == 0 => {}
            "argument_list" if only("generator_expression") => out.nodes(node.operands()),
            "(" | ")" if node.is_in(&["with_clause", "import_from_statement"]) => {}
            "string" | "concatenated_string" => string(node, out),
            "format_specifier" => format_specifier(node, out),
            "integer" | "float" => match node.text().strip_suffix(['j', 'J']) {
                Some(imaginary) => out.word(number::by_value(imaginary) + "j"),
                None => out.word(number::by_type_and_value(node.text())),
            },
            "parenthesized_expression" => out.without(node, &["(", ")"]),
            "tuple_pattern" if node.only().is_some() && !node.has(",") => {
                out.nodes(node.operands());
            }
            kind if TUPLES.contains(&kind) => tuple(node, out),
            "binary_operator" if is_union(node) => out.plain(node),
            "binary_operator" | "named_expression" if is_misread(node) => out.plain(node),
            "as_pattern" if node.is_in(&["case_pattern"]) => out.grouped(node),
            "is not" | "not in" => out.words(node.kind().split(' ')),
            kind if OPERATORS.contains(&kind) => out.grouped(node),
            "block" => out.grouped(node),
            _ if node.is_in(&["block"]) && !node.is(DEFINITIONS) => out.grouped(node),
            "decorator" => out.grouped(node),
            _ => out.plain(node),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        match node.kind() {
            "function_definition" => Some(true),
            "class_definition" => Some(false),
            _ => None,
        }
    }

    /// The grammar accepts a missing block and stray indentation, and guesses what was meant.
    fn faults<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        match node.kind() {
            "block" if node.operands().next().is_none() => vec![node],
            "block" | "module" => {
                let mut lines = node.operands().filter_map(|s| Some((s, indentation(s)?)));
                let first = if node.kind() == "module" { None } else { lines.next() };
                let expected = first.map_or("", |(_, indentation)| indentation);
                lines.filter(|&(_, found)| found != expected).map(|(line, _)| line).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// These end with a block, which is a group already; so a function reads the same in any scope.
const DEFINITIONS: &[&str] = &["function_definition", "class_definition", "decorated_definition"];

/// The white space before a statement, if it is the first on its line.
fn indentation(statement: Node<'_>) -> Option<&str> {
    let before = statement.source().get(..statement.bytes().start)?;
    let margin = before.trim_end_matches([' ', '\t']);
    let starts_line = margin.is_empty() || margin.ends_with('\n') && !margin.ends_with("\\\n");
    starts_line.then(|| &before[margin.len()..])
}

/// A string on its own does nothing, wherever it stands: tools read it as documentation.
fn is_docstring(statement: Node<'_>) -> bool {
    let text = statement.only().map(Node::bare).filter(|_| !statement.has(","));
    text.is_some_and(|text| {
        text.is(&["string", "concatenated_string"])
            && literals(text).all(|literal| !prefix(literal).contains(['f', 't']))
    })
}

fn is_optional(comma: Node<'_>) -> bool {
    // `x[a,]` indexes with a tuple, in an annotation too; `def f[T,]` and `type X[T,]` do not.
    let indexes = |list: Node<'_>| match list.parent().filter(|n| n.kind() == "generic_type") {
        Some(generic) => generic.parent().is_some_and(|ty| ty.role() != "left"),
        None => list.is(&["subscript", "expression_statement"]),
    };
    is_trailing(comma) && !(comma.parent().is_some_and(indexes) && is_only_comma(comma))
}

fn tuple<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let whole = node.parent().filter(|n| n.kind() == "case_pattern").unwrap_or(node.wrapped());
    let alone = !whole.follows(&[","]) && !whole.precedes(&[","]);
    let indexed = whole.is_in(&["subscript"]) && whole.role() == "value";
    let bare = whole.is_in(BARE_LISTS) && alone && !indexed && node.operands().next().is_some();
    if bare || whole.is_in(&["delete_statement"]) {
        out.without(node, &["(", ")"]);
        if bare && node.only().is_some() {
            out.word(",");
        }
        return;
    }
    out.group(|out| {
        for item in node.operands() {
            out.nodes([item]);
            out.word(",");
        }
    });
}

/// The grammar shapes `A | B` one way in an annotation and another in parentheses there. So a
/// union goes ungrouped, unless something that binds more tightly would take an operand from it.
fn is_union(node: Node<'_>) -> bool {
    let whole = node.wrapped();
    node.operator() == "|"
        && whole.parent().is_none_or(|parent| match parent.kind() {
            "binary_operator" => parent.operator() == "|" && whole.role() == "left",
            "subscript" => whole.role() != "value",
            _ => !parent.is(&["attribute", "await", "call", "unary_operator"]),
        })
}

/// The grammar takes `a & b ^ c` for `a & (b ^ c)`, and errs likewise on `await a ** b` and
/// `a := b if c else d`. Left ungrouped, these cannot pass for what they were mistaken for.
fn is_misread(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| match node.kind() {
        "named_expression" => parent.kind() == "conditional_expression",
        _ => parent.kind() == "await" || parent.operator() == "&" && node.operator() == "^",
    })
}

fn literals(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    [node].into_iter().chain(node.children()).filter(|node| node.kind() == "string")
}

fn prefix(literal: Node<'_>) -> String {
    literal.first().map_or("", Node::text).trim_end_matches(['"', '\'']).to_ascii_lowercase()
}

/// Writes the value that adjacent literals make together, whatever their quotes and escapes.
fn string<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let prefixes: String = literals(node).map(prefix).collect();
    out.group(|out| {
        out.word("bft".replace(|c| !prefixes.contains(c), ""));
        let mut content = Vec::new();
        for literal in literals(node) {
            let prefix = prefix(literal);
            let Some(opening) = literal.first() else { continue };
            let (mut start, quote) = (opening.bytes().end, opening.text().len() - prefix.len());
            for stop in literal.children().filter(|n| n.is(&["interpolation", "string_end"])) {
                // The grammar counts escapes that end a raw string as part of its closing quote.
                let closes = stop.kind() == "string_end";
                let end = if closes {
                    stop.bytes().end.saturating_sub(quote)
                } else {
                    stop.bytes().start
                };
                decode(&prefix, node.source().get(start..end).unwrap_or_default(), &mut content);
                start = stop.bytes().end;
                if stop.kind() == "interpolation" {
                    out.string(take(&mut content));
                    interpolation(stop, out);
                }
            }
        }
        out.string(content);
    });
}

fn decode(prefix: &str, text: &str, content: &mut Vec<u8>) {
    let text = if prefix.contains(['f', 't']) {
        &text.replace("{{", "{").replace("}}", "}")
    } else {
        text
    };
    match (prefix.contains('r'), prefix.contains('b')) {
        (true, _) => content.extend(text.bytes()),
        (false, true) => Escapes::PythonBytes.decode(text, content),
        (false, false) => Escapes::PythonText.decode(text, content),
    }
}

fn interpolation<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    // `{x = }` prints its own source, spaces and all.
    if node.has("=") { out.word(node.text()) } else { out.nodes([node]) }
}

/// In `{x: >{width}}` a space is the character to fill with.
fn format_specifier<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let text = |start, end| node.source().get(start..end).unwrap_or_default();
    let mut start = node.bytes().start;
    for nested in node.operands() {
        out.string(text(start, nested.bytes().start));
        interpolation(nested, out);
        start = nested.bytes().end;
    }
    out.string(text(start, node.next().map_or(node.bytes().end, |brace| brace.bytes().start)));
}
