//! The rules for Java. What google-java-format may change is ignored.

use std::iter::successors;

use super::{
    Definition, Dialect, Kind, Kinds, Node, Scope, Writer, is_trailing, kind_of, record_member,
};

pub(super) struct Java;

const DECLARATIONS: Kinds = &[
    ("annotation_type_declaration", Kind::Type),
    ("annotation_type_element_declaration", Kind::Function),
    ("class_declaration", Kind::Type),
    ("compact_constructor_declaration", Kind::Function),
    ("constructor_declaration", Kind::Function),
    ("enum_constant", Kind::Member),
    ("enum_declaration", Kind::Type),
    ("interface_declaration", Kind::Type),
    ("method_declaration", Kind::Function),
    ("record_declaration", Kind::Type),
];

const OPERATORS: &[&str] = &[
    "array_creation_expression",
    "assignment_expression",
    "binary_expression",
    "cast_expression",
    "instanceof_expression",
    "lambda_expression",
    "ternary_expression",
    "unary_expression",
    "update_expression",
];

/// Bodies in which a lone semicolon means nothing.
const BODIES: &[&str] = &[
    "annotation_type_body",
    "block",
    "class_body",
    "constructor_body",
    "enum_body_declarations",
    "interface_body",
];

impl Dialect for Java {
    fn define<'t>(&self, node: Node<'t>, _local: bool) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "variable_declarator" => field(node),
            _ => kind_of(node, DECLARATIONS).and_then(|kind| Definition::named(kind, node, node)),
        })
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(record_member(node, "formal_parameter"))
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            ";" if node.is_in(BODIES) => {}
            "," if is_trailing(node) || node.precedes(&["enum_body_declarations"]) => {}
            "enum_body_declarations" if node.operands().next().is_some() => out.grouped(node),
            "modifiers" => {
                let mut modifiers: Vec<_> = node.children().collect();
                // Annotations come first, and keep their order.
                modifiers.sort_by_key(|m| Some(m.text()).filter(|text| !text.starts_with('@')));
                out.nodes(modifiers);
            }
            "string_literal" => out.string(content(node)),
            kind if kind.ends_with("_integer_literal") || kind.ends_with("_point_literal") => {
                out.word(node.text().replace('_', "").to_ascii_lowercase());
            }
            "parenthesized_expression" => out.without(node, &["(", ")"]),
            "binary_expression" if node.operator() == "+" => sum(node, out),
            kind if OPERATORS.contains(&kind) => out.grouped(node),
            _ => out.plain(node),
        }
    }
}

fn field(declarator: Node<'_>) -> Option<Definition<'_>> {
    let declaration = declarator.parent()?;
    let shared = declaration.children().take_while(|node| node.role() != "declarator");
    let is_constant = declaration.kind() == "constant_declaration"
        || declaration.first().is_some_and(|words| words.has("static") && words.has("final"));
    let kind = if is_constant { Kind::Constant } else { Kind::Member };
    Definition::named(kind, declarator, declarator)
        .filter(|_| declaration.is(&["field_declaration", "constant_declaration"]))
        .map(|field| field.with_context(shared).shown_in(declarator, declaration))
}

/// A long string is broken into a sum of literals, so adjacent ones are joined again.
fn sum<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let left = |sum: &Node<'t>| (sum.operator() == "+").then(|| sum.first().map(Node::bare))?;
    let right = |sum: Node<'t>| sum.field("right").filter(|_| sum.operator() == "+");
    let mut terms: Vec<_> =
        successors(Some(node), left).map(|sum| right(sum).unwrap_or(sum).bare()).collect();
    terms.reverse();
    let is_text = |term: &Node<'t>| term.kind() == "string_literal";
    let write = |out: &mut Writer<'t>| {
        for (index, run) in terms.chunk_by(|a, b| is_text(a) && is_text(b)).enumerate() {
            if index > 0 {
                out.word("+");
            }
            match run {
                [term] => out.nodes([*term]),
                literals => out.string(literals.iter().map(|&l| content(l)).collect::<String>()),
            }
        }
    };
    if terms.iter().all(is_text) { write(out) } else { out.group(write) }
}

/// What stands between the quotes. A text block loses the margin that the compiler strips.
fn content(literal: Node<'_>) -> String {
    let text = literal.text();
    let Some(block) = text.strip_prefix("\"\"\"").and_then(|t| t.strip_suffix("\"\"\"")) else {
        return text.get(1..text.len().saturating_sub(1)).unwrap_or_default().to_owned();
    };
    let lines: Vec<_> = block.split('\n').skip(1).collect();
    let measured = lines.iter().filter(|line| !line.trim_ascii().is_empty()).chain(lines.last());
    let margin = measured.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    let lines = lines.iter().map(|line| line.get(margin..).unwrap_or_default().trim_ascii_end());
    let content = lines.collect::<Vec<_>>().join("\n");
    // A backslash that is not itself escaped joins two lines.
    let unbroken = content.split(r"\\").map(|piece| piece.replace("\\\n", ""));
    unbroken.collect::<Vec<_>>().join(r"\\")
}
