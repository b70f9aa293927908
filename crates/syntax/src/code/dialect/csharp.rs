//! The rules for C#. What `dotnet format` and `CSharpier` may change is ignored.

use super::common::{dedented, enumerators, lexed};
use super::{Definition, Dialect, Kind, Kinds, Node, Scope, Writer, kind_of, record_member};
use crate::code::directive::Directive;

pub(super) struct CSharp;

const DECLARATIONS: Kinds = &[
    ("class_declaration", Kind::Type),
    ("constructor_declaration", Kind::Function),
    ("delegate_declaration", Kind::Type),
    ("destructor_declaration", Kind::Function),
    ("enum_declaration", Kind::Type),
    ("event_declaration", Kind::Member),
    ("indexer_declaration", Kind::Member),
    ("interface_declaration", Kind::Type),
    ("local_function_statement", Kind::Function),
    ("method_declaration", Kind::Function),
    ("operator_declaration", Kind::Function),
    ("property_declaration", Kind::Member),
    ("record_declaration", Kind::Type),
    ("struct_declaration", Kind::Type),
];

const NAMESPACES: &[&str] = &["file_scoped_namespace_declaration", "namespace_declaration"];

impl Dialect for CSharp {
    fn define<'t>(&self, node: Node<'t>, _local: bool) -> Vec<Definition<'t>> {
        match node.kind() {
            "enum_member_declaration_list" => enumerators(node),
            "variable_declarator" => Vec::from_iter(field(node)),
            _ => Vec::from_iter(match namespace(node) {
                Some(name) => Some(Definition::qualifier(name, node)),
                None => declaration(node),
            }),
        }
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        let declared = namespace(node).map(|name| Definition::namespace(name, node));
        Vec::from_iter(declared.or_else(|| record_member(node, "parameter")))
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        let text = node.text();
        match node.kind() {
            "," if node.precedes(&["}"]) => {}
            "," if node.precedes(&["]"]) && node.is_in(&["collection_expression"]) => {}
            "raw_string_literal" => out.word(dedented(text)),
            "interpolated_string_expression"
                if text.trim_start_matches('$').starts_with(r#"""""#) =>
            {
                out.word(dedented(text));
            }
            "character_literal"
            | "interpolated_string_expression"
            | "string_literal"
            | "verbatim_string_literal" => out.word(text),
            _ => lexed(node, out),
        }
    }

    fn is_significant(&self, _kind: &str, text: &str) -> bool {
        Directive::is_significant(text)
    }
}

fn namespace(node: Node<'_>) -> Option<String> {
    let name = node.is(NAMESPACES).then(|| node.field("name")).flatten()?;
    Some(name.leaves().map(Node::text).collect())
}

fn declaration(node: Node<'_>) -> Option<Definition<'_>> {
    let kind = kind_of(node, DECLARATIONS)?;
    let name = match node.kind() {
        "destructor_declaration" => format!("~{}", node.field("name")?.text()),
        "indexer_declaration" => "this".to_owned(),
        "operator_declaration" => format!("operator{}", node.field("operator")?.text()),
        _ => node.field("name")?.text().to_owned(),
    };
    let value = node.field("value");
    let arrow = value.filter(|value| value.kind() == "arrow_expression_clause");
    let body = node.field("body").or(arrow);
    Some(Definition::new(kind, name, node).with_body(body).with_value(value))
}

fn field(declarator: Node<'_>) -> Option<Definition<'_>> {
    let variables = declarator.parent()?;
    let field =
        variables.parent().filter(|n| n.is(&["event_field_declaration", "field_declaration"]))?;
    let modifiers: Vec<_> = field.children().take_while(|n| n.id() < variables.id()).collect();
    let has = |word| modifiers.iter().any(|modifier| modifier.text() == word);
    let is_constant = has("const") || has("static") && has("readonly");
    let kind = if is_constant { Kind::Constant } else { Kind::Member };
    let definition = Definition::named(kind, declarator, declarator)?
        .with_value(declarator.after("="))
        .with_context(variables.field("type"))
        .with_context(modifiers);
    Some(definition.shown_in(declarator, field))
}
