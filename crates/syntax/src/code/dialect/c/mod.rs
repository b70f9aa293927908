//! The rules for C and C++. What clang-format may change is ignored.

mod definitions;

use super::common::lexed;
use super::{Definition, Dialect, Node, Scope, Writer};
use crate::code::directive::Directive;

pub(super) struct C;

impl Dialect for C {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        definitions::define(node, local)
    }

    fn declare<'t>(&self, node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(definitions::namespace(node).map(|name| Definition::namespace(name, node)))
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            "," if node.precedes(&["}"]) => {}
            "string_literal" => strings(&[node], out),
            "concatenated_string" => strings(&node.children().collect::<Vec<_>>(), out),
            "char_literal" | "raw_string_literal" => out.word(node.text()),
            _ => lexed(node, out),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        (node.kind() == "compound_statement").then_some(true)
    }

    fn is_significant(&self, _kind: &str, text: &str) -> bool {
        Directive::is_significant(text)
    }

    /// A directive that the grammar parsed was not hidden from it, so its conditions were missed.
    fn faults<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let is_unseen = node.kind().starts_with("preproc_");
        Vec::from_iter((is_unseen || definitions::is_misread(node)).then_some(node))
    }
}

/// A long string is broken into pieces, so adjacent ones are joined again.
fn strings<'t>(pieces: &[Node<'t>], out: &mut Writer<'t>) {
    let joins = |a: &Node<'t>, b: &Node<'t>| {
        content(*a).is_some_and(|a| !ends_in_numeric_escape(a)) && content(*b).is_some()
    };
    for run in pieces.chunk_by(joins) {
        match run.iter().map(|&piece| content(piece)).collect::<Option<String>>() {
            Some(joined) => out.string(joined),
            None if run[0].kind() == "string_literal" => out.word(run[0].text()),
            None => out.nodes([run[0]]),
        }
    }
}

/// What stands between the quotes of a string that has no prefix.
fn content(piece: Node<'_>) -> Option<&str> {
    piece.text().strip_prefix('"')?.strip_suffix('"')
}

/// `"\x1" "2"` is not `"\x12"`.
fn ends_in_numeric_escape(content: &str) -> bool {
    let before_digits = content.trim_end_matches(|c: char| c.is_ascii_hexdigit());
    before_digits.len() < content.len() && before_digits.trim_end_matches('x').ends_with('\\')
}
