//! The rules for Go. What gofmt may change is ignored.

use std::iter::{repeat, successors};

use super::{Definition, Dialect, Kind, Node, Scope, Writer, is_trailing};

pub(super) struct Go;

/// Lists whose items may end with either a semicolon or a newline.
const LINES: &[&str] = &[
    "const_declaration",
    "field_declaration_list",
    "interface_type",
    "statement_list",
    "type_declaration",
    "var_declaration",
    "var_spec_list",
];

/// The only comments left in the tree are directives.
const DIRECTIVES: &[&str] = &["comment"];

impl Dialect for Go {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        match node.kind() {
            "function_declaration" | "method_declaration" => Vec::from_iter(function(node)),
            "method_elem" if node.parent().is_some_and(|ty| ty.is_in(&["type_spec"])) => {
                Vec::from_iter(Definition::named(Kind::Function, node, node))
            }
            "type_spec" | "type_alias" => {
                let ty = node.field("type").filter(|ty| ty.kind() == "struct_type");
                let fields = ty.and_then(Node::only);
                specs(Kind::Type, node).map(|spec| spec.with_body(fields)).collect()
            }
            "var_spec" if !local => specs(Kind::Constant, node).collect(),
            "const_declaration" if !local => constants(node),
            _ => Vec::new(),
        }
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        if node.kind() != "field_declaration" {
            return Vec::new();
        }
        let names = node.operands().filter(|name| name.role() == "name" && name.text() != "_");
        names.map(|name| Definition::new(Kind::Member, name.text(), node)).collect()
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            ";" if !node.is_in(&["for_clause"]) && !ends_initializer(node) => {}
            "," if is_trailing(node) => {}
            "empty_statement" => {}
            "comment" => out.word(node.text().trim_end()),
            "interpreted_string_literal" | "raw_string_literal" => out.word(node.text()),
            "int_literal" | "float_literal" | "imaginary_literal" => {
                out.word(node.text().replace('_', "").to_ascii_lowercase());
            }
            // `for ; x; {` is `for x {`.
            "for_clause" if node.operands().all(|part| part.role() == "condition") => {
                out.nodes(node.operands());
            }
            "parameter_list" if node.role() == "result" && is_bare_result(node) => {
                out.nodes(node.operands());
            }
            "parenthesized_expression" => out.without(node, &["(", ")"]),
            "parenthesized_type" if node.is_in(&["parameter_declaration"]) => {
                out.nodes([node.bare()]);
            }
            "binary_expression" | "unary_expression" | "function_type" => out.grouped(node),
            _ if node.is_in(LINES) && node.is_operand() => out.grouped(node),
            _ => out.plain(node),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        (node.kind() == "block").then_some(true)
    }

    fn is_significant(&self, _kind: &str, comment: &str) -> bool {
        // `go:generate` and `go:build` speak of the file, not of the declaration below them.
        let about_file = comment.starts_with("//go:generate") || comment.starts_with("//go:build");
        comment.starts_with("//go:") && !about_file
    }
}

fn function(node: Node<'_>) -> Option<Definition<'_>> {
    let mut function =
        Definition::named(Kind::Function, node, node)?.with_leading(node, DIRECTIVES);
    if let Some(receiver) = node.field("receiver") {
        let ty = receiver.leaves().find(|leaf| leaf.kind() == "type_identifier")?;
        function.name = format!("{}.{}", ty.text(), function.name);
    }
    Some(function)
}

/// One definition for each name in a spec. It reads the same alone or in a parenthesised list.
fn specs(kind: Kind, spec: Node<'_>) -> impl Iterator<Item = Definition<'_>> {
    let mut outward = successors(spec.parent(), |node| node.parent());
    let declaration = outward.find(|node| node.kind() != "var_spec_list").unwrap_or(spec);
    let alone = spec.follows(&["const", "type", "var"]);
    let names = spec.children().filter(|name| name.role() == "name" && name.kind() != ",");
    let values = spec.field("value").into_iter().flat_map(Node::operands);
    let names = names.zip(values.map(Some).chain(repeat(None)));
    names.filter(|(name, _)| name.text() != "_").map(move |(name, value)| {
        let whole = if alone { declaration } else { spec };
        let written = whole.bytes();
        Definition { value, written, ..Definition::new(kind, name.text(), spec) }
            .with_context(declaration.first())
            .with_leading(whole, DIRECTIVES)
    })
}

/// A constant without a value repeats the last one given, and `iota` is its place in the list.
fn constants(declaration: Node<'_>) -> Vec<Definition<'_>> {
    let mut constants = Vec::new();
    let (mut repeated, mut counts) = (None, false);
    for (place, spec) in declaration.operands().filter(|n| n.kind() == "const_spec").enumerate() {
        let value = spec.field("value");
        if let Some(value) = value {
            repeated = Some([spec.field("type"), Some(value)]);
            counts = value.leaves().any(|leaf| leaf.text() == "iota");
        }
        let implied = repeated.filter(|_| value.is_none()).into_iter().flatten().flatten();
        constants.extend(specs(Kind::Constant, spec).map(|constant| Definition {
            place: counts.then_some(place),
            encloses: false,
            ..constant.with_context(implied.clone())
        }));
    }
    constants
}

fn ends_initializer(semicolon: Node<'_>) -> bool {
    semicolon.previous().is_some_and(|previous| previous.role() == "initializer")
}

/// `()` and `(T)`, from which gofmt strips the parentheses.
fn is_bare_result(list: Node<'_>) -> bool {
    list.operands().nth(1).is_none() && list.operands().all(|only| only.field("name").is_none())
}
