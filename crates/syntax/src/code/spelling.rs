//! Writes a syntax tree as a sequence of tokens that does not depend on formatting.
//!
//! No name from a grammar enters these bytes. There are tokens, and there are groups, which stand
//! for the parentheses, semicolons and indentation that a formatter is free to change:
//!
//! ```text
//! word = "w" length text      string = "s" length content      group = "(" ... ")"
//! ```
//!
//! A length is a count of bytes, in unsigned LEB128.

use std::borrow::Cow;
use std::ops::Range;

use super::dialect::Dialect;
use super::tree::{Node, Tree};
use crate::text::is_word_char;

pub(super) struct Spelling {
    bytes: Vec<u8>,
    /// For each node, the bytes that it became.
    spans: Vec<Range<usize>>,
}

/// Collects the tokens that a dialect writes for a node. A node with none is dropped.
pub(super) struct Writer<'t>(Vec<Step<'t>>);

enum Step<'t> {
    Token(u8, Cow<'t, [u8]>),
    Mark(u8),
    Enter(Node<'t>),
    Leave(Node<'t>),
}

impl Spelling {
    pub(super) fn new(tree: &Tree<'_>, dialect: &dyn Dialect) -> Self {
        let (mut bytes, mut spans) = (Vec::new(), vec![0..0; tree.nodes().len()]);
        // The work still to do, last first: source files nest deeper than a call stack can.
        let mut out = Writer(vec![Step::Enter(tree.root())]);
        while let Some(step) = out.0.pop() {
            match step {
                Step::Token(class, text) => {
                    bytes.push(class);
                    push_length(&mut bytes, text.len());
                    bytes.extend_from_slice(&text);
                }
                Step::Mark(mark) => bytes.push(mark),
                Step::Enter(node) => {
                    spans[node.id()].start = bytes.len();
                    out.0.push(Step::Leave(node));
                    let earlier = out.0.len();
                    dialect.spell(node, &mut out);
                    out.0[earlier..].reverse();
                }
                Step::Leave(node) => spans[node.id()].end = bytes.len(),
            }
        }
        Self { bytes, spans }
    }

    /// Whether `node` became any tokens. One inside a string that is kept verbatim does not.
    pub(super) fn covers(&self, node: Node<'_>) -> bool {
        !self.spans[node.id()].is_empty()
    }

    /// The tokens of `node` as text, with strings in quotes and groups in parentheses.
    pub(super) fn text(&self, node: Node<'_>) -> String {
        if !self.covers(node) {
            return node.text().to_owned();
        }
        let mut text = String::new();
        let mut bytes = self.bytes[self.spans[node.id()].clone()].iter().copied();
        while let Some(class) = bytes.next() {
            if matches!(class, b'(' | b')') {
                text.push(char::from(class));
                continue;
            }
            let length = take_length(&mut bytes);
            let token: Vec<_> = bytes.by_ref().take(length).collect();
            let token = String::from_utf8_lossy(&token);
            if class == b's' {
                text.extend(["\"", &token.replace('"', "'"), "\" "]);
            } else {
                text.extend([&token, " "]);
            }
        }
        text
    }

    /// The tokens of `node`: those before `hole` and those after, if it lies within.
    pub(super) fn around(&self, node: Node<'_>, hole: Option<Node<'_>>) -> [&[u8]; 2] {
        let Range { start, end } = self.spans[node.id()];
        match hole.map(|hole| &self.spans[hole.id()]) {
            Some(hole) if start <= hole.start && hole.end <= end => {
                [&self.bytes[start..hole.start], &self.bytes[hole.end..end]]
            }
            _ => [&self.bytes[start..end], &[]],
        }
    }
}

impl<'t> Writer<'t> {
    pub(super) fn word(&mut self, text: impl Into<Cow<'t, str>>) {
        let text = match text.into() {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        };
        self.0.push(Step::Token(b'w', text));
    }

    pub(super) fn words(&mut self, words: impl IntoIterator<Item = &'t str>) {
        for word in words {
            self.word(word);
        }
    }

    pub(super) fn string(&mut self, content: impl Into<Vec<u8>>) {
        self.0.push(Step::Token(b's', content.into().into()));
    }

    /// Writes other nodes, each by its own rule.
    pub(super) fn nodes(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        self.0.extend(nodes.into_iter().map(Step::Enter));
    }

    pub(super) fn group(&mut self, write: impl FnOnce(&mut Self)) {
        self.0.push(Step::Mark(b'('));
        write(self);
        self.0.push(Step::Mark(b')'));
    }

    /// Writes a node unchanged: its children, or its text if it is a leaf.
    pub(super) fn plain(&mut self, node: Node<'t>) {
        if node.first().is_some() {
            self.nodes(node.children());
        } else if node.kind().is_empty() {
            self.unparsed(node.text());
        } else if !node.text().is_empty() {
            self.word(node.text());
        }
    }

    pub(super) fn grouped(&mut self, node: Node<'t>) {
        self.group(|out| out.plain(node));
    }

    pub(super) fn without(&mut self, node: Node<'t>, kinds: &[&str]) {
        self.nodes(node.children().filter(|child| !child.is(kinds)));
    }

    /// Splits text that the grammar never saw into words, strings and punctuation.
    fn unparsed(&mut self, mut text: &'t str) {
        while let Some(first) = text.chars().next() {
            let after = &text[first.len_utf8()..];
            let rest = if let Some((content, rest)) =
                matches!(first, '"' | '\'').then(|| after.split_once(first)).flatten()
            {
                self.string(content);
                rest
            } else {
                let past_word = after.trim_start_matches(is_word_char);
                let rest = if is_word_char(first) { past_word } else { after };
                self.word(&text[..text.len() - rest.len()]);
                rest
            };
            text = rest.trim_start();
        }
    }
}

fn push_length(bytes: &mut Vec<u8>, mut length: usize) {
    while length >= 0x80 {
        bytes.push(length.to_le_bytes()[0] | 0x80);
        length >>= 7;
    }
    bytes.push(length.to_le_bytes()[0]);
}

fn take_length(bytes: &mut impl Iterator<Item = u8>) -> usize {
    let mut length = 0;
    for (shift, byte) in (0..).step_by(7).zip(bytes) {
        length |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    length
}
