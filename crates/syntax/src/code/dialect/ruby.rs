//! The rules for Ruby. What the layout rules of `RuboCop` may change is ignored.

use super::common::{branch_head, indentation, quoted, without_margin};
use super::{Definition, Dialect, Kind, Node, Scope, Writer, is_trailing};
use crate::code::literal::literal;

pub(super) struct Ruby;

/// Calls in the body of a class that define a method for each name they are given.
const ACCESSORS: &[&str] = &[
    "attr",
    "attr_accessor",
    "attr_reader",
    "attr_writer",
    "cattr_accessor",
    "cattr_reader",
    "class_attribute",
    "delegate",
    "mattr_accessor",
    "mattr_reader",
];

/// Calls that define a method for their first argument only. Most are from Rails.
const MACROS: &[&str] = &[
    "alias_method",
    "attribute",
    "belongs_to",
    "define_method",
    "enum",
    "has_and_belongs_to_many",
    "has_many",
    "has_many_attached",
    "has_one",
    "has_one_attached",
    "has_rich_text",
    "scope",
];

const BRANCHES: &[&str] = &[
    "case",
    "else",
    "elsif",
    "if",
    "if_modifier",
    "singleton_class",
    "unless",
    "unless_modifier",
    "when",
];

/// How many nodes are searched for the body of a heredoc: more than any real line has.
const MAX_LINE_NODES: usize = 1000;

impl Dialect for Ruby {
    fn define<'t>(&self, node: Node<'t>, _local: bool) -> Vec<Definition<'t>> {
        let found = match node.kind() {
            "class" | "module" => Vec::from_iter(block(Kind::Type, node)),
            "method" | "singleton_method" => Vec::from_iter(block(Kind::Function, node)),
            "assignment" | "operator_assignment" => constants(node),
            _ => return Vec::new(),
        };
        found.into_iter().map(with_heredocs).collect()
    }

    fn declare<'t>(&self, node: Node<'t>, scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "call" if !scope.local && node.field("receiver").is_none() => return accessors(node),
            "alias" => node
                .field("name")
                .and_then(symbol)
                .map(|name| Definition::new(Kind::Function, name, node)),
            "assignment" | "operator_assignment" => {
                let target =
                    node.field("left").filter(|n| n.is(&["class_variable", "instance_variable"]));
                let value = node.field("right").filter(|_| node.kind() == "assignment");
                target.map(|name| {
                    Definition::attribute(name.text().trim_start_matches('@'), node)
                        .with_value(value)
                })
            }
            "pair" if scope.is_entry(node) => node
                .field("key")
                .filter(|key| key.kind() != "identifier")
                .and_then(symbol)
                .map(|key| Definition::entry(key, node)),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        let text = node.text();
        match node.kind() {
            ";" | "empty_statement" => {}
            "then" if !node.is_operand() => {}
            "," if is_trailing(node) && node.is_in(&["argument_list", "array", "hash"]) => {}
            "(" | ")" if node.is_in(&["method_parameters"]) => {}
            "method_parameters" if node.operands().next().is_none() => {}
            "string" => quoted(text, &["#{", "#@", "#$"], out),
            "bare_string" | "bare_symbol" | "delimited_symbol" | "regex" | "subshell" => {
                out.word(text);
            }
            "heredoc_body" => out.string(heredoc(node)),
            "body_statement" | "then" if node.operands().all(|n| n.kind() == "empty_statement") => {
            }
            // Spaces and newlines decide how the same tokens are read: `a -1` is not `a - 1`.
            _ if node.first().is_some() => out.grouped(node),
            _ => out.plain(node),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        node.is(&["method", "singleton_method"]).then_some(true)
    }

    fn is_significant(&self, kind: &str, _text: &str) -> bool {
        kind == "heredoc_body"
    }

    fn guards<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        if node.is(BRANCHES) { branch_head(node) } else { Vec::new() }
    }

    /// The grammar takes one `end` too many for a name, after it has closed some block early.
    fn faults<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let is_stray = |word: Node<'_>| word.kind() == "identifier" && word.text() == "end";
        Vec::from_iter((node.kind() == "program" && node.children().any(is_stray)).then_some(node))
    }
}

/// A class, module or method, with the `private` of `private def`.
fn block(kind: Kind, node: Node<'_>) -> Option<Definition<'_>> {
    let name = node.field("name")?.text().trim_start_matches("::").replace("::", ".");
    let arguments =
        node.parent().filter(|list| list.kind() == "argument_list" && list.only().is_some());
    let whole = arguments.and_then(Node::parent).unwrap_or(node);
    Some(Definition::new(kind, name, whole).with_body(node.field("body")))
}

fn constants(assignment: Node<'_>) -> Vec<Definition<'_>> {
    let Some(left) = assignment.field("left") else { return Vec::new() };
    let is_list = left.kind() == "left_assignment_list";
    let value = assignment.field("right").filter(|_| !is_list).map(|value| {
        let is_frozen = value.field("method").is_some_and(|method| method.text() == "freeze");
        value.field("receiver").filter(|_| is_frozen).unwrap_or(value)
    });
    let targets = left.operands().filter(|_| is_list).chain([left]);
    let names =
        targets.filter(|name| name.is(&["constant", "global_variable", "scope_resolution"]));
    let names = names.map(|name| name.text().trim_start_matches([':', '$']).replace("::", "."));
    names.map(|name| Definition::new(Kind::Constant, name, assignment).with_value(value)).collect()
}

fn accessors(call: Node<'_>) -> Vec<Definition<'_>> {
    let count = match call.field("method").map_or("", Node::text) {
        method if ACCESSORS.contains(&method) => usize::MAX,
        method if MACROS.contains(&method) => 1,
        _ => 0,
    };
    let arguments = call.field("arguments").into_iter().flat_map(Node::operands).take(count);
    let names = arguments.filter(|name| name.kind() != "identifier").filter_map(symbol);
    names.map(|name| Definition::attribute(name, call)).collect()
}

/// The `a` of `:a`, `a:` or `"a"`.
fn symbol(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "hash_key_symbol" | "identifier" | "simple_symbol" => {
            Some(node.text().trim_start_matches(':'))
        }
        "string" => literal(node),
        _ => None,
    }
}

/// Extends a definition over the heredocs that open on its last line, whose bodies follow it.
fn with_heredocs(mut definition: Definition<'_>) -> Definition<'_> {
    let Some(&whole) = definition.nodes.last() else { return definition };
    let last_line = whole.leaves().rev().take(MAX_LINE_NODES);
    if !last_line
        .take_while(|leaf| leaf.kind() != "heredoc_end")
        .any(|leaf| leaf.kind() == "heredoc_beginning")
    {
        return definition;
    }
    let first = whole.following().take(MAX_LINE_NODES).find(|node| node.kind() == "heredoc_body");
    let bodies = first.into_iter().flat_map(|first| [first].into_iter().chain(first.later()));
    for body in bodies.take_while(|node| node.kind() == "heredoc_body") {
        definition.written.end = body.bytes().end;
        definition.nodes.push(body);
    }
    definition
}

/// The text of a heredoc. One that opens with `<<~` loses the margin that its lines share.
fn heredoc(body: Node<'_>) -> String {
    let (content, closing) = body.text().rsplit_once('\n').unwrap_or_default();
    let mut earlier = body.preceding().take(MAX_LINE_NODES);
    let opening = earlier.find(|node| {
        node.kind() == "heredoc_beginning"
            && node.text().trim_matches(['<', '~', '-', '\'', '"', '`']) == closing.trim()
    });
    if !opening.is_some_and(|opening| opening.text().starts_with("<<~")) {
        return content.to_owned();
    }
    let margins = content.lines().filter(|line| !line.trim().is_empty()).map(indentation);
    without_margin(content, margins.min_by_key(|margin| margin.len()).unwrap_or_default())
}
