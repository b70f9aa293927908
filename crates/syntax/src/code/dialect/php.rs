//! The rules for PHP. What PHP-CS-Fixer and Pint may change is ignored.

use super::common::{branch_head, dedented, quoted};
use super::{Definition, Dialect, Kind, Kinds, Node, Owner, Scope, Writer, is_trailing, kind_of};
use crate::code::literal::literal;

pub(super) struct Php;

const DECLARATIONS: Kinds = &[
    ("class_declaration", Kind::Type),
    ("enum_case", Kind::Member),
    ("enum_declaration", Kind::Type),
    ("function_definition", Kind::Function),
    ("interface_declaration", Kind::Type),
    ("method_declaration", Kind::Function),
    ("trait_declaration", Kind::Type),
];

const FUNCTIONS: &[&str] =
    &["anonymous_function", "arrow_function", "function_definition", "method_declaration"];

impl Dialect for Php {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "const_element" => element(Kind::Constant, node),
            "property_element" => element(Kind::Member, node),
            "function_call_expression" => defined_constant(node),
            "assignment_expression" if !local => {
                node.field("left").filter(|target| target.kind() == "variable_name").map(|name| {
                    Definition::new(Kind::Constant, bare(name), node)
                        .with_value(node.field("right"))
                })
            }
            _ => kind_of(node, DECLARATIONS).and_then(|kind| Definition::named(kind, node, node)),
        })
    }

    fn declare<'t>(&self, node: Node<'t>, scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "namespace_definition" => node
                .field("name")
                .map(|name| Definition::namespace(name.text().replace('\\', "."), node)),
            "property_promotion_parameter" => {
                node.field("name").map(|name| Definition::attribute(bare(name), node))
            }
            "array_element_initializer" if scope.is_entry(node) => entry(node),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            "," if is_trailing(node) => {}
            "encapsed_string" | "string" => quoted(node.text(), &["$"], out),
            "heredoc" | "nowdoc" => out.word(dedented(node.text())),
            "shell_command_expression" | "text_interpolation" => out.word(node.text()),
            "boolean" | "null" => out.word(node.text().to_ascii_lowercase()),
            // `array(1)` is `[1]`.
            "array" if node.is_in(&["array_creation_expression"]) => {}
            "(" if node.is_in(&["array_creation_expression"]) => out.word("["),
            ")" if node.is_in(&["array_creation_expression"]) => out.word("]"),
            _ => out.plain(node),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        node.is(FUNCTIONS).then_some(true)
    }

    /// What stands between `?>` and `<?php` is printed.
    fn is_significant(&self, kind: &str, _text: &str) -> bool {
        kind == "text_interpolation"
    }

    fn guards<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let is_branch = node.is(&["else_clause", "else_if_clause", "if_statement"]);
        if is_branch { branch_head(node) } else { Vec::new() }
    }
}

/// A variable's name without its `$`.
fn bare(name: Node<'_>) -> &str {
    name.text().trim_start_matches(['&', '$'])
}

/// One of the names in `public const A = 1, B = 2;` or `private int $a, $b;`.
fn element(kind: Kind, node: Node<'_>) -> Option<Definition<'_>> {
    let declaration = node.parent()?;
    let shared = declaration.children().take_while(|child| child.kind() != node.kind());
    let hooks = node.next().filter(|next| next.kind() == "property_hook_list");
    let mut element = Definition::new(kind, bare(node.first()?), node).with_value(node.after("="));
    element.nodes.extend(hooks);
    Some(element.with_context(shared).shown_in(node, declaration))
}

/// `define('A', 1)`
fn defined_constant(call: Node<'_>) -> Option<Definition<'_>> {
    call.field("function").filter(|function| matches!(function.text(), "define" | r"\define"))?;
    let mut arguments = call.field("arguments")?.operands().map(Node::only);
    let constant = Definition::new(Kind::Constant, literal(arguments.next()??)?, call);
    Some(Definition { owner: Owner::File, value: arguments.next()?, ..constant })
}

/// `'a' => 1`
fn entry(node: Node<'_>) -> Option<Definition<'_>> {
    let key = node.first().filter(|key| key.kind().ends_with("string")).and_then(literal)?;
    Some(Definition::new(Kind::Member, key, node).with_value(Some(node.after("=>")?)))
}
