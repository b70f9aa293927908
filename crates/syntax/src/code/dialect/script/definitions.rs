//! Finds the names that JavaScript and TypeScript code defines.

use std::iter::successors;

use super::{Definition, Node, Scope};
use crate::Kind;
use crate::code::dialect::{Kinds, kind_of};

const DECLARATIONS: Kinds = &[
    ("abstract_class_declaration", Kind::Type),
    ("class_declaration", Kind::Type),
    ("enum_declaration", Kind::Type),
    ("function_declaration", Kind::Function),
    ("function_signature", Kind::Function),
    ("generator_function_declaration", Kind::Function),
    ("interface_declaration", Kind::Type),
    ("internal_module", Kind::Type),
    ("module", Kind::Type),
    ("type_alias_declaration", Kind::Type),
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
            with_initializer(Kind::Constant, own.map_or("default", Node::text), node, Some(value))
        }),
        _ => kind_of(node, DECLARATIONS).and_then(|kind| {
            let name = key(node.field("name")?);
            let declaration = Definition::new(kind, name, with_export(node));
            Some(declaration.with_body(node.field("body")))
        }),
    })
}

/// Members that are cited through their type or object, and exports under a new name.
pub(super) fn declare<'t>(node: Node<'t>, scope: Scope<'t>) -> Option<Definition<'t>> {
    let holds_function = || function(node.field("value")).is_some();
    match node.kind() {
        "method_signature" | "property_signature" if node.is_in(&["object_type"]) => member(node),
        "enum_assignment" => member(node),
        "property_identifier" | "string" if node.is_in(&["enum_body"]) => {
            Some(Definition::new(Kind::Member, key(node), node))
        }
        "pair" if scope.is_entry(node) && !holds_function() => {
            member(node).filter(|member| !member.name.starts_with('['))
        }
        "shorthand_property_identifier" if scope.is_entry(node) => {
            Some(Definition::new(Kind::Member, node.text(), node))
        }
        "required_parameter" | "optional_parameter"
            if node.has("accessibility_modifier") || node.has("readonly") =>
        {
            Some(Definition::attribute(node.field("pattern")?.text(), node))
        }
        "assignment_expression" if scope.local => {
            let (target, value) = (node.field("left")?, node.field("right"));
            let is_own = target.field("object")?.kind() == "this" && function(value).is_none();
            let name = target.field("property").filter(|_| is_own)?;
            Some(Definition::attribute(name.text(), node).with_value(value))
        }
        "export_specifier" => {
            let alias = key(node.field("alias")?);
            (alias != "default").then(|| Definition::new(Kind::Constant, alias, node))
        }
        "namespace_export" => Some(Definition::new(Kind::Type, key(node.only()?), node)),
        _ => None,
    }
}

/// A name that is given a value. It is of kind `plain`, unless that is a function or a class.
fn with_initializer<'t>(
    plain: Kind,
    name: impl Into<String>,
    node: Node<'t>,
    value: Option<Node<'t>>,
) -> Definition<'t> {
    let kind = match function(value).map(Node::kind) {
        Some("class") => Kind::Type,
        Some(_) => Kind::Function,
        None => plain,
    };
    let unwrapped = successors(value, |&value| wrapped_value(value)).last();
    Definition::new(kind, name, node).with_body(body(value)).with_value(unwrapped)
}

/// The `a` of `(a)`, `a as const`, `a satisfies T` and `Object.freeze(a)`.
fn wrapped_value(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "as_expression" | "satisfies_expression" => node.first(),
        "parenthesized_expression" => node.only(),
        "call_expression" if node.first()?.text() == "Object.freeze" => {
            node.field("arguments")?.only()
        }
        _ => None,
    }
}

/// The declaration with its `export` and `declare`.
fn with_export(declaration: Node<'_>) -> Node<'_> {
    declaration.outermost(&["export_statement", "ambient_declaration"])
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
    let member = if node.kind().contains("method") {
        Definition::new(Kind::Function, key(name), node).with_body(node.field("body"))
    } else {
        let is_constant = node.has("static") && node.has("readonly");
        let plain = if is_constant { Kind::Constant } else { Kind::Member };
        with_initializer(plain, key(name), node, node.field("value"))
    };
    Some(member.with_leading(node, &["decorator"]))
}

/// Each name that `const a = 1, { b, c } = d` binds. Within a function, only functions count.
fn variables(declarator: Node<'_>, local: bool) -> Vec<Definition<'_>> {
    let value = declarator.field("value");
    let Some(declaration) = declarator.parent().filter(|_| !local || function(value).is_some())
    else {
        return Vec::new();
    };
    let statement = with_export(declaration);
    let wrappers = successors(Some(declaration), |node| node.parent());
    let keywords = wrappers.take_while(|node| node.id() >= statement.id()).filter_map(Node::first);
    let keywords: Vec<_> = keywords.collect();
    let define = |name: Node<'_>| {
        let variable = with_initializer(Kind::Constant, name.text(), declarator, value);
        // A pattern gives each name only a piece of the value.
        let value = variable.value.filter(|_| name.role() == "name");
        variable
            .with_value(value)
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
    let definition = with_initializer(Kind::Member, name.unwrap_or(&path), node, value);
    Some(Definition { encloses: path != "module.exports", ..definition })
}

/// Whether this is `const a = require("a")`, or takes names out of such a module.
pub(super) fn is_import<'t>(node: Node<'t>) -> bool {
    let inner = |value: &Node<'t>| {
        value.operands().next().filter(|_| value.is(&["member_expression", "await_expression"]))
    };
    let value = node.field("value").filter(|_| node.kind() == "variable_declarator");
    let callee = successors(value, inner).last().and_then(|call| call.field("function"));
    callee.is_some_and(|callee| matches!(callee.text(), "require" | "import"))
}

const PATH: &[&str] = &["identifier", "property_identifier", "this", "."];
