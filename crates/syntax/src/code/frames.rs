//! Finds the frames in a syntax tree: the definitions, conditions, calls and keys around a place.
//!
//! The grammars name these much alike, so one set of rules serves every language.

use std::collections::HashMap;
use std::ops::Range;

use super::copy_limit::CopyLimit;
use super::dialect::Definition;
use super::spelling::Spelling;
use super::tree::{Node, Tree};
use super::{Language, scope};
use crate::layout::{Frame, overrides};
use crate::text::pattern;
use crate::{Kind, SyntaxError};

/// Nodes with a head, and bodies that run or not as the head decides.
const BRANCHES: &[&str] = &[
    "begin",
    "c_style_for_statement",
    "case",
    "case_clause",
    "case_item",
    "case_match",
    "case_statement",
    "catch_block",
    "catch_clause",
    "communication_case",
    "conditional",
    "conditional_expression",
    "default_case",
    "default_statement",
    "do_statement",
    "elif_clause",
    "else",
    "else_clause",
    "else_if_clause",
    "elsif",
    "enhanced_for_statement",
    "ensure",
    "except_clause",
    "expression_case",
    "expression_switch_statement",
    "finally_block",
    "finally_clause",
    "for",
    "for_expression",
    "for_in_statement",
    "for_range_loop",
    "for_statement",
    "foreach_statement",
    "guard_statement",
    "if",
    "if_expression",
    "if_modifier",
    "if_statement",
    "in_clause",
    "match_arm",
    "match_conditional_expression",
    "match_default_expression",
    "match_expression",
    "match_statement",
    "rescue",
    "rescue_modifier",
    "switch_block_statement_group",
    "switch_case",
    "switch_default",
    "switch_entry",
    "switch_expression",
    "switch_expression_arm",
    "switch_rule",
    "switch_section",
    "switch_statement",
    "ternary_expression",
    "try_expression",
    "try_statement",
    "try_with_resources_statement",
    "type_case",
    "type_switch_statement",
    "unless",
    "unless_modifier",
    "until",
    "until_modifier",
    "when",
    "when_entry",
    "when_expression",
    "while",
    "while_expression",
    "while_modifier",
    "while_statement",
    "with_statement",
];
const BODY_ROLES: &[&str] = &[
    "alternative",
    "body",
    "consequence",
    "finalizer",
    "handler",
    "if_false",
    "if_true",
    "return_expression",
];
/// In a grammar that gives a body no role, it comes after one of these.
const BODY_OPENERS: &[&str] = &[")", "->", ":", "=>", "begin", "else", "ensure", "then", "{"];

const CALLS: &[&str] = &[
    "call",
    "call_expression",
    "command",
    "function_call_expression",
    "invocation_expression",
    "macro_invocation",
    "member_call_expression",
    "method_invocation",
    "scoped_call_expression",
];
const ASSIGNMENTS: &[&str] = &["assignment", "assignment_expression", "assignment_statement"];
/// Other nodes that start with a name, and give it the value that they end with.
const BINDINGS: &[&str] = &[
    "array_element_initializer",
    "field_initializer",
    "init_declarator",
    "initializer_pair",
    "keyed_element",
    "keyword_argument",
    "pair",
    "short_var_declaration",
    "variable_declarator",
];
/// Decorators that address tools or add members, and do not change the code under them.
const INERT_DECORATORS: &[&str] = &[
    "Deprecated",
    "Override",
    "Suppress",
    "SuppressWarnings",
    "dataclass",
    "deprecated",
    "final",
    "override",
    "runtime_checkable",
    "total_ordering",
];
const EXITS: &[&str] = &["raise_statement", "return_statement", "throw_statement"];

pub(super) fn of<'t>(
    language: Language,
    tree: &'t Tree<'t>,
    spelling: &Spelling,
) -> Result<Vec<Frame>, SyntaxError> {
    let (dialect, source) = (language.dialect(), tree.root().source());
    let mut bindings = Vec::new();
    let definitions = scope::qualified(tree, dialect, |node, scope| {
        let defined = dialect.define(node, scope.local);
        let key = || node.first().map_or("", Node::text).replace(['"', '\''], "");
        if node.kind() == "pair" {
            bindings.push(((node.parent().map(Node::id), key()), node.bytes()));
        } else if defined.is_empty() && !scope.local && node.is(ASSIGNMENTS) {
            bindings.push(((None, key()), node.bytes()));
        }
        defined
    })?;

    let mut finder = FrameFinder { spelling, frames: Vec::new(), chain_ends: HashMap::new() };
    let names = definitions.iter().map(|found| Frame::name(found.written.clone(), &found.name));
    finder.frames.extend(names);
    if can_redefine(language) {
        let rebinding = definitions.into_iter().filter(|found| rebinds(found, language, source));
        bindings.extend(rebinding.map(|found| ((None, found.name), found.written)));
        finder.frames.extend(overrides(bindings));
    }
    let mut copy_limit = CopyLimit::new(source);
    for node in tree.nodes().filter(|node| node.first().is_some()) {
        let known = finder.frames.len();
        let guards = dialect.guards(node).into_iter().filter(|&guard| spelling.covers(guard));
        let guards = guards.map(|guard| spelling.text(guard));
        finder.frames.extend(guards.map(|guard| Frame::condition(node.bytes(), guard)));
        finder.visit(node);
        copy_limit
            .charge(finder.frames[known..].iter().map(Frame::size).sum(), node.bytes().start)?;
    }
    Ok(finder.frames)
}

struct FrameFinder<'s> {
    spelling: &'s Spelling,
    frames: Vec<Frame>,
    /// For the `a && b` of `a && b && c`, where the whole chain ends.
    chain_ends: HashMap<usize, usize>,
}

impl FrameFinder<'_> {
    fn visit(&mut self, node: Node<'_>) {
        match node.kind() {
            "attribute_item" | "inner_attribute_item" => self.cfg(node),
            "annotation" | "attribute_list" | "decorator" | "marker_annotation" => {
                self.decorator(node);
            }
            "attribute" if node.is_in(&["modifiers"]) => self.decorator(node),
            "impl_item" => self.name(node.bytes(), node.field("trait")),
            "let_declaration" => self.value(node.field("pattern"), node.field("value")),
            "jsx_element" => {
                self.name(node.bytes(), node.first().and_then(|tag| tag.field("name")));
            }
            _ if node.is(BRANCHES) => self.branch(node),
            _ if node.is(CALLS) => self.call(node),
            _ if node.is(ASSIGNMENTS) || node.is(BINDINGS) => {
                self.value(node.first(), node.operands().skip(1).last());
            }
            _ if is_short_circuit(node) => self.short_circuit(node),
            _ => {}
        }
        if is_exit(node) {
            let reached =
                |later: &Node<'_>| later.is(&["comment", "labeled_statement"]) || is_exit(*later);
            let dead = node.later().take_while(|later| !reached(later)).filter(|n| n.is_operand());
            if let Some(last) = dead.last().filter(|_| !node.is_in(&["if_statement"])) {
                self.condition(node.bytes().end..last.bytes().end, "never");
            }
        }
    }

    fn branch(&mut self, node: Node<'_>) {
        let mut head = String::new();
        // Each run of bodies, and whether it is the alternative.
        let mut bodies: Vec<(Range<usize>, bool)> = Vec::new();
        // Python's `a if b else c` starts with a body.
        let mut past_opener = node.first().is_some_and(|first| first.precedes(&["if"]));
        let mut is_else = false;
        for child in node.children() {
            if !child.is_operand() || child.text() == "else" {
                let token = child.text();
                if head.is_empty() && token.starts_with(char::is_alphabetic) {
                    head.extend([token, " "]);
                }
                past_opener = token != "if" && past_opener || BODY_OPENERS.contains(&token);
                is_else |= token == "else";
                continue;
            }
            let is_body = match child.role() {
                "" => past_opener || child.kind() == "block" || child.is(BRANCHES),
                "value" => node.kind() == "match_arm",
                role => BODY_ROLES.contains(&role),
            };
            if !is_body {
                head.push_str(&self.spelling.text(child));
                continue;
            }
            let is_clause = child.is(&["elif_clause", "else_clause", "else_if_clause"]);
            is_else |= is_clause || matches!(child.role(), "alternative" | "if_false");
            match bodies.last_mut() {
                Some((run, was_else)) if *was_else == is_else => run.end = child.bytes().end,
                _ => bodies.push((child.bytes(), is_else)),
            }
        }
        if node.is(&["elif_clause", "else_if_clause"]) {
            let rest = node.bytes().end..node.parent().unwrap_or(node).bytes().end;
            self.condition(rest, format!("{head} else"));
        }
        for (bytes, is_else) in bodies {
            self.condition(bytes, if is_else { format!("{head} else") } else { head.clone() });
        }
    }

    /// Each operand of `a && b && c` is a condition of those after it.
    fn short_circuit(&mut self, node: Node<'_>) {
        let Some((left, right)) = node.first().zip(node.operands().last()) else { return };
        let end = self.chain_ends.remove(&node.id()).unwrap_or(node.bytes().end);
        let mut nearest = left;
        if left.operator() == node.operator() {
            self.chain_ends.insert(left.id(), end);
            nearest = left.operands().last().unwrap_or(left);
        }
        self.condition(right.bytes().start..end, self.spelling.text(nearest) + node.operator());
    }

    /// Rust's `#[cfg]`, and the attributes that make a function a test.
    fn cfg(&mut self, attribute: Node<'_>) {
        let name = attribute.only().and_then(Node::first).map_or("", Node::text);
        if !matches!(name, "cfg" | "ignore" | "test") {
            return;
        }
        let target = match attribute.kind() {
            "inner_attribute_item" => attribute.parent(),
            _ => attribute.later().find(|next| next.kind() != "attribute_item"),
        };
        if let Some(target) = target {
            self.condition(target.bytes(), self.spelling.text(attribute));
        }
    }

    /// Makes a decorator a condition: all of it on a class, and only its name on anything else.
    fn decorator(&mut self, decorator: Node<'_>) {
        let target = match decorator.parent() {
            Some(list) if list.kind() == "modifiers" => list.parent(),
            Some(list) if list.is(&["class_body", "decorated_definition", "export_statement"]) => {
                decorator.later().find(|next| next.is_operand() && next.kind() != "decorator")
            }
            owner => owner,
        };
        let name = pattern!(r"[\w.]+").find(decorator.text()).map_or("", |name| name.as_str());
        let last = name.rsplit('.').next().unwrap_or(name);
        let is_inert = name.starts_with("attr.") || INERT_DECORATORS.contains(&last);
        if let Some(target) = target.filter(|_| !is_inert) {
            let is_type = target.kind().contains("class");
            let heading = if is_type { self.spelling.text(decorator) } else { name.to_owned() };
            self.condition(target.bytes(), heading);
        }
    }

    /// Puts arguments under the callee's name, and a callback also under a leading string argument.
    fn call(&mut self, call: Node<'_>) {
        let callee = call.field("method").or_else(|| call.field("name")).or_else(|| call.first());
        let Some(callee) = callee else { return };
        let name = callee.leaves().next_back().map_or("", Node::text);
        let end = call.bytes().end;
        self.frames.push(Frame::name(callee.bytes().end..end, name));

        let Some(arguments) = call.field("arguments") else { return };
        let title = arguments.operands().next().filter(|first| first.kind().contains("string"));
        let is_callback = |node: Node<'_>| node.field("body").is_some();
        let has_callback = call.field("block").is_some() || arguments.operands().any(is_callback);
        if let Some(title) = title.filter(|_| has_callback) {
            self.frames.push(Frame::item(title.bytes().end..end, self.spelling.text(title)));
        }
    }

    fn value(&mut self, name: Option<Node<'_>>, value: Option<Node<'_>>) {
        if let Some((name, value)) = name.zip(value) {
            self.frames.push(Frame::name(value.bytes(), name.text()));
        }
    }

    fn name(&mut self, bytes: Range<usize>, name: Option<Node<'_>>) {
        self.frames.extend(name.map(|name| Frame::name(bytes, name.text())));
    }

    fn condition(&mut self, bytes: Range<usize>, heading: impl Into<String>) {
        self.frames.push(Frame::condition(bytes, heading));
    }
}

fn is_short_circuit(node: Node<'_>) -> bool {
    matches!(node.operator(), "&&" | "||" | "??" | "and" | "or")
}

/// Whether nothing runs after this statement, in its block.
fn is_exit(node: Node<'_>) -> bool {
    let first = |kind| node.first().filter(|_| node.kind() == kind);
    node.is(EXITS)
        || first("expression_statement").is_some_and(|only| only.kind() == "return_expression")
        || first("command").is_some_and(|name| matches!(name.text(), "exit" | "return"))
            && node.is_in(&["compound_statement", "program"])
}

/// Whether a later definition of a name replaces an earlier one, rather than overloading it.
fn can_redefine(language: Language) -> bool {
    use Language::{JavaScript, Php, Python, Ruby, Shell, Tsx, TypeScript};
    matches!(language, JavaScript | Php | Python | Ruby | Shell | Tsx | TypeScript)
}

/// Whether it replaces an earlier definition of its name. Accessors and overloads do not, nor does
/// a type outside Python, which may be reopened.
fn rebinds(definition: &Definition<'_>, language: Language, source: &str) -> bool {
    let written = source.get(definition.written.clone()).unwrap_or_default();
    let shares =
        pattern!(r"\A(?:@[\w.]*\b(?:deleter|overload|register|setter)\b|(?:static )?[gs]et )");
    (definition.kind != Kind::Type || language == Language::Python) && !shares.is_match(written)
}
