//! The many ways in which a script gives something a name.

use std::iter::successors;

use super::{Definition, Node};

const DECLARATIONS: &[&str] = &[
    "abstract_class_declaration",
    "class_declaration",
    "enum_declaration",
    "function_declaration",
    "function_signature",
    "generator_function_declaration",
    "interface_declaration",
    "internal_module",
    "module",
    "type_alias_declaration",
];

const FUNCTIONS: &[&str] =
    &["arrow_function", "class", "function_expression", "generator_function"];

pub(super) fn define(node: Node<'_>, local: bool) -> Vec<Definition<'_>> {
    if node.kind() == "variable_declarator" {
        return variables(node, local);
    }
    Vec::from_iter(match node.kind() {
        "method_definition" | "field_definition" | "public_field_definition" => member(node),
        "method_signature" | "abstract_method_signature" | "property_signature"
            if !node.is_in(&["object_type"]) =>
        {
            member(node)
        }
        "pair" if function(node.field("value")).is_some() => member(node),
        "assignment_expression" => assignment(node, local),
        "export_statement" => node.field("value").map(|value| {
            let own = function(Some(value)).and_then(|function| function.field("name"));
            Definition::new(own.map_or("default", Node::text), node).with_body(body(Some(value)))
        }),
        kind if DECLARATIONS.contains(&kind) => node
            .field("name")
            .map(|name| Definition::new(key(name), exported(node)).with_body(node.field("body"))),
        _ => None,
    })
}

/// The declaration with its `export` and `declare`.
fn exported(declaration: Node<'_>) -> Node<'_> {
    let outward = successors(declaration.parent(), |node| node.parent());
    let wrappers = outward.take_while(|n| n.is(&["export_statement", "ambient_declaration"]));
    wrappers.last().unwrap_or(declaration)
}

fn function(value: Option<Node<'_>>) -> Option<Node<'_>> {
    value.map(Node::bare).filter(|value| value.is(FUNCTIONS))
}

fn body(value: Option<Node<'_>>) -> Option<Node<'_>> {
    function(value)?.field("body")
}

fn key(name: Node<'_>) -> String {
    name.leaves().map(Node::text).filter(|&text| text != "'" && text != "\"").collect()
}

fn member(node: Node<'_>) -> Option<Definition<'_>> {
    let name = ["name", "property", "key"].iter().find_map(|field| node.field(field))?;
    let body = node.field("body").or_else(|| body(node.field("value")));
    Some(Definition::new(key(name), node).with_body(body).with_leading(node, &["decorator"]))
}

/// Each name that `const a = 1, { b, c } = d` binds. Within a function, only functions count.
fn variables(declarator: Node<'_>, local: bool) -> Vec<Definition<'_>> {
    let value = declarator.field("value");
    let Some(declaration) = declarator.parent().filter(|_| !local || function(value).is_some())
    else {
        return Vec::new();
    };
    let statement = exported(declaration);
    let wrappers = successors(Some(declaration), |node| node.parent());
    let keywords = wrappers.take_while(|node| node.id() >= statement.id()).filter_map(Node::first);
    let keywords: Vec<_> = keywords.collect();
    let define = |name: Node<'_>| {
        Definition::new(name.text(), declarator)
            .with_body(body(value))
            .with_context(keywords.iter().rev().copied())
            .shown_in(declarator, statement)
    };
    bindings(declarator.field("name")).map(define).collect()
}

fn bindings(pattern: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    let (mut names, mut pending) = (Vec::new(), Vec::from_iter(pattern));
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => names.push(node),
            "pair_pattern" => pending.extend(node.field("value")),
            "assignment_pattern" | "object_assignment_pattern" => pending.extend(node.first()),
            _ => pending.extend(node.operands()),
        }
    }
    names.into_iter().rev()
}

/// `exports.a = 1` defines `a`, and `A.prototype.b = function () {}` defines `A.b`.
fn assignment(node: Node<'_>, local: bool) -> Option<Definition<'_>> {
    let (target, value) = (node.field("left")?, node.field("right"));
    if target.kind() != "member_expression" || local && function(value).is_none() {
        return None;
    }
    let path = target.leaves().map(|leaf| leaf.is(PATH).then(|| leaf.text()));
    let path = path.collect::<Option<String>>()?.replace(".prototype.", ".");
    let name = ["module.exports.", "exports.", "this."].iter().find_map(|p| path.strip_prefix(p));
    let definition = Definition::new(name.unwrap_or(&path), node).with_body(body(value));
    Some(Definition { encloses: path != "module.exports", ..definition })
}

const PATH: &[&str] = &["identifier", "property_identifier", "this", "."];
