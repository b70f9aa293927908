//! The rules for Kotlin. What ktlint and ktfmt may change is ignored.

use super::{Definition, Dialect, Kind, Node, Scope, Writer, is_trailing};
use crate::code::lexer::tokens;

pub(super) struct Kotlin;

/// Lists whose items end with a semicolon or a newline.
const LINES: &[&str] =
    &["block", "class_body", "enum_class_body", "lambda_literal", "when_expression"];

const BODIES: &[&str] = &["block", "class_body", "enum_class_body", "function_body"];

impl Dialect for Kotlin {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        let named = |kind| Some(definition(kind, name(node)?, node));
        Vec::from_iter(match node.kind() {
            "class_declaration" | "object_declaration" | "type_alias" => named(Kind::Type),
            "function_declaration" => named(Kind::Function),
            "enum_entry" => named(Kind::Member),
            "secondary_constructor" => Some(definition(Kind::Function, "constructor".into(), node)),
            "property_declaration" if !local => property(node),
            _ => None,
        })
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        let name = || node.child(&["identifier"]).map(Node::text);
        Vec::from_iter(match node.kind() {
            "class_parameter" if node.has("val") || node.has("var") => {
                name().map(|name| Definition::attribute(name, node).with_value(node.after("=")))
            }
            "companion_object" => name().map(|name| Definition::namespace(name, node)),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            ";" => {}
            "," if is_trailing(node) || node.precedes(&["->", ";"]) => {}
            "character_literal" | "multiline_string_literal" | "string_literal" => {
                out.word(node.text());
            }
            // A sign that opens a line opens a statement, which the grammar overlooks.
            "+" | "-" | "++" | "--" if opens_line(node) => out.grouped(node),
            "" => hidden(node.text(), out),
            _ if node.is_in(LINES) && node.is_operand() && !is_declaration(node) => {
                out.grouped(node);
            }
            _ => out.plain(node),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        match node.kind() {
            "block" | "lambda_literal" => Some(true),
            "class_body" | "enum_class_body" => Some(false),
            _ => None,
        }
    }

    /// The grammar can take a declaration for an expression, and its keyword for a name.
    fn faults<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let is_keyword = |word: Node<'_>| {
            matches!(word.text(), "class" | "fun" | "interface" | "object" | "val" | "var")
        };
        let is_misread = node.kind() == "infix_expression" && node.children().any(is_keyword);
        Vec::from_iter(is_misread.then_some(node))
    }
}

/// These start with a keyword and need no group, so they read the same in any scope.
fn is_declaration(node: Node<'_>) -> bool {
    node.kind().ends_with("_declaration")
}

/// Whether a line break separates this operator from the operand before it.
fn opens_line(operator: Node<'_>) -> bool {
    let gap = operator.previous().map(|operand| operand.bytes().end..operator.bytes().start);
    gap.and_then(|gap| operator.source().get(gap)).is_some_and(|gap| gap.contains('\n'))
}

/// Writes text that was hidden from the grammar: semicolons and annotations.
fn hidden<'t>(text: &'t str, out: &mut Writer<'t>) {
    let mut tokens = tokens(text).filter(|&token| token != ";").peekable();
    while let Some(token) = tokens.next() {
        if token != "," || !matches!(tokens.peek(), Some(&(")" | "]"))) {
            out.word(token);
        }
    }
}

fn definition(kind: Kind, name: String, node: Node<'_>) -> Definition<'_> {
    let definition = Definition::new(kind, name, node).with_body(node.child(BODIES));
    let is_annotated = node.previous().is_some_and(|before| before.text() != ";");
    if is_annotated { definition.with_leading(node, &[""]) } else { definition }
}

fn property(node: Node<'_>) -> Option<Definition<'_>> {
    let is_constant = node.is_in(&["source_file"])
        || node.child(&["modifiers"]).is_some_and(|words| words.leaves().any(|w| w.is(&["const"])));
    let kind = if is_constant { Kind::Constant } else { Kind::Member };
    Some(definition(kind, name(node)?, node).with_value(node.after("=")))
}

/// `String.f` for the extension `fun String.f()`.
fn name(node: Node<'_>) -> Option<String> {
    let is_property = node.kind() == "property_declaration";
    let name = node.child(&[if is_property { "variable_declaration" } else { "identifier" }])?;
    let own = name.leaves().next()?.text().trim_matches('`');
    let receiver = name.previous().filter(|dot| dot.kind() == ".").and_then(Node::previous);
    Some(match receiver.and_then(|ty| ty.leaves().find(|leaf| leaf.kind() == "identifier")) {
        Some(receiver) => format!("{}.{own}", receiver.text()),
        None => own.to_owned(),
    })
}
