//! Rules that several languages share.

use super::{Definition, Kind, Node, Writer};
use crate::code::directive::Directive;
use crate::code::lexer::tokens;

/// Writes a directive, or text hidden from the grammar, token by token. Other nodes are unchanged.
pub(super) fn lexed<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    match Directive::of(node) {
        Some(directive) => out.group(|out| {
            out.words(tokens(node.text()));
            if directive.has_parameters() {
                out.group(|_| {});
            }
        }),
        None if node.kind().is_empty() => out.words(tokens(node.text())),
        None => out.plain(node),
    }
}

/// A multi-line string without the margin that its closing line sets.
pub(super) fn dedented(text: &str) -> String {
    let closing = text.rsplit_once('\n').map_or("", |(_, closing)| closing);
    without_margin(text, indentation(closing))
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn without_margin(text: &str, margin: &str) -> String {
    let lines = text.split('\n').map(|line| {
        line.strip_prefix(margin).unwrap_or(if margin.starts_with(line) { "" } else { line })
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A string in Ruby or PHP, where the choice of quote matters only to escapes and to `sigils`.
pub(super) fn quoted<'t>(text: &'t str, sigils: &[&str], out: &mut Writer<'t>) {
    let content = ['"', '\''].iter().find_map(|&q| text.strip_prefix(q)?.strip_suffix(q));
    match content.filter(|text| !text.contains('\\') && !sigils.iter().any(|s| text.contains(s))) {
        Some(content) => out.string(content),
        None => out.word(text),
    }
}

/// The members of an enum, where one without a value counts up from the last that has one.
pub(super) fn enumerators(list: Node<'_>) -> Vec<Definition<'_>> {
    let (mut base, mut place) = (None, 0);
    let mut members = Vec::new();
    for node in list.operands() {
        let Some(member) = Definition::named(Kind::Member, node, node) else { continue };
        let member = Definition { encloses: false, ..member };
        if member.value.is_some() {
            (base, place) = (member.value, 0);
            members.push(member);
        } else {
            members.push(Definition { place: Some(place), ..member.with_context(base) });
        }
        place += 1;
    }
    members
}

/// The keywords and conditions of a branch in Ruby or PHP.
pub(super) fn branch_head(branch: Node<'_>) -> Vec<Node<'_>> {
    let keywords = ["case", "else", "elseif", "elsif", "if", "unless", "when", "<<"];
    let in_head = |part: &Node<'_>| {
        matches!(part.role(), "condition" | "pattern" | "value")
            || !part.is_operand() && part.is(&keywords)
    };
    branch.children().filter(in_head).collect()
}
