//! Runs a grammar over a text, with bounded work.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::{Language, stand_in};
use crate::SyntaxError;

/// The lexer is fed in small pieces, so that its rereading can be counted.
const CHUNK: usize = 256;
/// Real code is read a few times over. Some scanners go quadratic on text made to provoke them.
const REREADS: usize = 32;
const SPARE_READING: usize = 32 << 20;

/// One stumble can hide the next, so stand-ins are put in over a few rounds.
const ROUNDS: usize = 6;

pub(super) const INVALID: &str = "invalid syntax";

/// A tree whose byte ranges are those of `source`. It may have errors.
pub(super) fn parse(language: Language, source: &str) -> Result<Tree, SyntaxError> {
    let mut text = source.as_bytes().to_vec();
    let mut round = 0;
    loop {
        let tree = run(language, source, &text)?;
        round += 1;
        let is_final = !tree.root_node().has_error() || round > ROUNDS;
        if is_final || !stand_in::apply(language, &mut text, &faulty_lines(&tree, source)) {
            return Ok(tree);
        }
    }
}

fn run(language: Language, source: &str, text: &[u8]) -> Result<Tree, SyntaxError> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).map_err(|e| SyntaxError::new(1, e.to_string()))?;
    let allowance = Cell::new(text.len().saturating_mul(REREADS).saturating_add(SPARE_READING));
    let mut reached = 0;
    let mut read = |offset: usize, _| {
        allowance.set(allowance.get().saturating_sub(CHUNK));
        let rest = text.get(offset..).filter(|_| allowance.get() > 0).unwrap_or_default();
        &rest[..rest.len().min(CHUNK)]
    };
    let mut progress = |state: &ParseState| {
        reached = state.current_byte_offset();
        if allowance.get() == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| allowance.get() > 0)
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

/// The bytes of the lines that have an error, in order and apart.
fn faulty_lines(tree: &Tree, source: &str) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let (mut cursor, mut pending) = (tree.walk(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        let earlier = pending.len();
        if !node.is_error() {
            pending.extend(node.children(&mut cursor).filter(tree_sitter::Node::has_error));
            pending[earlier..].reverse();
        }
        let covered = lines.last().map_or(0, |last| last.end);
        if pending.len() == earlier && node.end_byte() >= covered {
            let start = node.start_byte().saturating_sub(node.start_position().column);
            let rest = source.bytes().skip(node.end_byte()).take_while(|&byte| byte != b'\n');
            lines.push(start.max(covered)..node.end_byte() + rest.count());
        }
    }
    lines
}
