//! Parses a text with tree-sitter, with a limit on the work done.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::lines::{Lines, merged};
use super::{Language, workarounds};
use crate::SyntaxError;

/// The lexer is fed in small pieces, so that its rereading can be counted.
const CHUNK_BYTES: usize = 256;
/// Real code is read a few times over. Some scanners go quadratic on text made to provoke them.
const MAX_REREADS: usize = 32;
const EXTRA_BYTES: usize = 32 << 20;

/// One parse error can hide the next, so workarounds are applied over a few rounds.
const MAX_ROUNDS: usize = 6;

/// A tree whose byte ranges are those of `source`. It may have errors.
pub(super) fn parse(language: Language, source: &str) -> Result<Tree, SyntaxError> {
    let mut text = source.as_bytes().to_vec();
    workarounds::apply_always(language, &mut text);
    let mut round = 0;
    loop {
        let tree = run(language, source, &text)?;
        round += 1;
        let is_final = !tree.root_node().has_error() || round > MAX_ROUNDS;
        if is_final || !workarounds::apply_near(language, &mut text, &faulty_lines(&tree, source)) {
            return Ok(tree);
        }
    }
}

fn run(language: Language, source: &str, text: &[u8]) -> Result<Tree, SyntaxError> {
    let mut parser = Parser::new();
    let grammar = language.grammar().ok_or_else(|| {
        SyntaxError::new(1, format!("this build has no grammar for {language:?}"))
    })?;
    parser.set_language(&grammar).map_err(|e| SyntaxError::new(1, e.to_string()))?;
    let bytes_left = Cell::new(text.len().saturating_mul(MAX_REREADS).saturating_add(EXTRA_BYTES));
    let mut reached = 0;
    let mut read = |offset: usize, _| {
        bytes_left.set(bytes_left.get().saturating_sub(CHUNK_BYTES));
        let rest = text.get(offset..).filter(|_| bytes_left.get() > 0).unwrap_or_default();
        &rest[..rest.len().min(CHUNK_BYTES)]
    };
    let mut progress = |state: &ParseState| {
        reached = state.current_byte_offset();
        if bytes_left.get() == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| bytes_left.get() > 0)
        .ok_or_else(|| SyntaxError::at(source, reached, "parsing ran past its limit of work"))
}

/// Where the innermost of the first errors starts.
pub(super) fn first_error(tree: &Tree) -> Option<usize> {
    let mut cursor = tree.walk();
    let mut node = Some(tree.root_node()).filter(tree_sitter::Node::has_error)?;
    while let Some(child) = node.children(&mut cursor).find(tree_sitter::Node::has_error) {
        node = child;
    }
    Some(node.start_byte())
}

/// The bytes of each outermost error, in order. A missing token has none.
pub(super) fn errors(tree: &Tree) -> Vec<Range<usize>> {
    let mut errors = Vec::new();
    let mut cursor = tree.walk();
    let mut pending = Vec::from_iter(Some(tree.root_node()).filter(tree_sitter::Node::has_error));
    while let Some(node) = pending.pop() {
        let earlier = pending.len();
        if !node.is_error() {
            pending.extend(node.children(&mut cursor).filter(tree_sitter::Node::has_error));
            pending[earlier..].reverse();
        }
        if pending.len() == earlier {
            errors.push(node.byte_range());
        }
    }
    errors
}

/// The bytes of the lines that have an error, in order and apart, without their last line break.
fn faulty_lines(tree: &Tree, source: &str) -> Vec<Range<usize>> {
    let lines = Lines::new(source);
    let around = |error: &Range<usize>| {
        let Range { start, end } = lines.bytes(lines.at(error.start)..lines.at(error.end) + 1);
        start..end - usize::from(source[start..end].ends_with('\n'))
    };
    merged(errors(tree).iter().map(around).collect())
}
