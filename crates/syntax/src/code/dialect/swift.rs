//! The rules for Swift. What swift-format and `SwiftFormat` may change is ignored.

use super::common::{dedented, lexed};
use super::{Definition, Dialect, Kind, Kinds, Node, Scope, Writer, is_trailing, kind_of};
use crate::code::directive::Directive;

pub(super) struct Swift;

const DECLARATIONS: Kinds = &[
    ("associatedtype_declaration", Kind::Type),
    ("class_declaration", Kind::Type),
    ("deinit_declaration", Kind::Function),
    ("function_declaration", Kind::Function),
    ("init_declaration", Kind::Function),
    ("macro_declaration", Kind::Function),
    ("protocol_declaration", Kind::Type),
    ("protocol_function_declaration", Kind::Function),
    ("subscript_declaration", Kind::Function),
    ("typealias_declaration", Kind::Type),
];

impl Dialect for Swift {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        match node.kind() {
            "property_declaration" | "protocol_property_declaration" if !local => properties(node),
            "class_declaration" if node.has("extension") => Vec::from_iter(extension(node)),
            _ => Vec::from_iter(declaration(node)),
        }
    }

    /// A case's raw value can depend on those before it, so it is cited through its enum.
    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        let is_case = node.role() == "name" && node.is_in(&["enum_entry"]);
        let entry = node.parent().filter(|_| is_case);
        Vec::from_iter(entry.map(|entry| {
            Definition::new(Kind::Member, unquoted(node), entry).with_value(initializer(node))
        }))
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            ";" | "" if node.text() == ";" => {}
            "," if is_trailing(node) => {}
            "line_string_literal" | "regex_literal" => out.word(node.text()),
            "multi_line_string_literal" | "raw_string_literal" => out.word(dedented(node.text())),
            _ if node.is_in(&["statements"]) && node.first().is_some() => out.grouped(node),
            _ => lexed(node, out),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        match node.kind() {
            "statements" => Some(true),
            "class_body" | "enum_class_body" => Some(false),
            _ => None,
        }
    }

    fn is_significant(&self, _kind: &str, text: &str) -> bool {
        Directive::is_significant(text)
    }

    /// An extension's `where` clause says when its members exist.
    fn guards<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let is_extension = node.kind() == "class_declaration" && node.has("extension");
        let guards = is_extension.then(|| node.children()).into_iter().flatten();
        guards.filter(|part| part.is(&["modifiers", "type_constraints"])).collect()
    }
}

fn declaration(node: Node<'_>) -> Option<Definition<'_>> {
    let kind = kind_of(node, DECLARATIONS)?;
    let keyword = node.child(&["deinit", "init", "subscript"]);
    let name = keyword.or_else(|| node.after("macro")).or_else(|| node.field("name"))?;
    let body = node.field("body").or_else(|| node.child(&["computed_property"]));
    Some(Definition::new(kind, unquoted(name), node).with_body(body))
}

fn extension(node: Node<'_>) -> Option<Definition<'_>> {
    let ty = node.field("name")?;
    let path: Vec<_> = ty.children().filter(|n| n.is(&["type_identifier"])).map(unquoted).collect();
    let name = if path.is_empty() { ty.leaves().map(Node::text).collect() } else { path.join(".") };
    Some(Definition::qualifier(name, node))
}

/// Each name in `let a = 1, (b, c) = d`.
fn properties(node: Node<'_>) -> Vec<Definition<'_>> {
    let is_static =
        node.child(&["modifiers"]).is_some_and(|m| m.leaves().any(|w| w.is(&["static"])));
    let is_let = node.child(&["value_binding_pattern"]).is_some_and(|binding| binding.has("let"));
    let is_constant = node.is_in(&["source_file"]) || is_static && is_let;
    let kind = if is_constant { Kind::Constant } else { Kind::Member };
    let body = node.field("computed_value");

    let mut found = Vec::new();
    for pattern in node.children().filter(|child| child.kind() == "pattern") {
        let value = initializer(pattern).filter(|_| !pattern.has("("));
        let names = pattern.leaves().filter(|leaf| leaf.kind() == "simple_identifier");
        found.extend(names.map(|name| {
            Definition::new(kind, unquoted(name), node).with_body(body).with_value(value)
        }));
    }
    found
}

/// The `1` of `a = 1` or `a: Int = 1`.
fn initializer(name: Node<'_>) -> Option<Node<'_>> {
    let last = name.next().filter(|next| next.kind() == "type_annotation").unwrap_or(name);
    last.next().filter(|next| next.kind() == "=")?.next()
}

fn unquoted(name: Node<'_>) -> &str {
    name.text().trim_matches('`')
}
