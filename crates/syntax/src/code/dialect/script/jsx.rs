//! Writes JSX text as it would render, so that rewrapping it changes nothing.

use std::mem::take;

use super::{Node, Writer};

pub(super) fn element<'t>(node: Node<'t>, out: &mut Writer<'t>) {
    let mut text = String::new();
    let mut start = node.bytes().start;
    for child in node.operands().filter(|n| !n.is(&["jsx_text", "html_character_reference"])) {
        push_rendered(node.source().get(start..child.bytes().start).unwrap_or_default(), &mut text);
        start = child.bytes().end;
        let expression = Some(child).filter(|child| child.kind() == "jsx_expression");
        match expression.map(|braces| braces.operands().next().map(Node::text)) {
            Some(Some("\" \"" | "' '")) => push_space(&mut text),
            // Nothing but a comment.
            Some(None) => {}
            _ => {
                if !text.is_empty() {
                    out.string(take(&mut text));
                }
                out.nodes([child]);
            }
        }
    }
}

/// An attribute has no backslash escapes. Its quotes are written as entities.
pub(super) fn attribute<'t>(string: Node<'t>, out: &mut Writer<'t>) {
    let text = string.text();
    let content = text.get(1..text.len().saturating_sub(1)).unwrap_or(text);
    out.string(content.replace("&quot;", "\"").replace("&apos;", "'"));
}

/// White space is one space, except that at either end it is nothing if it spans lines.
fn push_rendered(written: &str, text: &mut String) {
    let is_blank = |c: char| c.is_ascii_whitespace();
    let shows = |space: &str| !space.is_empty() && !space.contains('\n');
    let words = written.trim_start_matches(is_blank);
    if shows(&written[..written.len() - words.len()]) {
        push_space(text);
    }
    text.push_str(&words.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    if shows(&words[words.trim_end_matches(is_blank).len()..]) {
        push_space(text);
    }
}

fn push_space(text: &mut String) {
    if !text.ends_with(' ') {
        text.push(' ');
    }
}
