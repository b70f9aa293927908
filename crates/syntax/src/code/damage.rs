//! Finds the regions of a file that did not parse, and the definitions that they make unreliable.
//!
//! A parser that recovers from an error guesses, so a region is drawn wider than the error: it has
//! the error's lines, what is indented below them, and all between braces that may be mismatched.

use std::ops::Range;

use super::dialect::Dialect;
use super::lines::{IndentBlocks, Lines, merged, overlap};
use super::parser;
use super::tree::{Node, Tree};
use crate::SyntaxError;
use crate::text::is_word_char;

#[derive(Debug, Clone)]
pub(super) struct Damage {
    source: String,
    /// Byte ranges, sorted and not overlapping. There is at least one.
    regions: Vec<Range<usize>>,
    /// The offsets of the errors themselves, in order.
    errors: Vec<usize>,
    /// The definitions that reach into a region, each with the position of that region.
    lost: Vec<(String, usize)>,
}

/// Decides which definitions of a file with syntax errors are lost.
pub(super) struct DamageSurvey<'l> {
    damage: Damage,
    lines: &'l Lines,
    blocks: IndentBlocks,
}

impl<'l> DamageSurvey<'l> {
    /// `None` if the whole file parsed.
    pub(super) fn new(
        parsed: &tree_sitter::Tree,
        tree: &Tree<'_>,
        dialect: &dyn Dialect,
        lines: &'l Lines,
    ) -> Option<Self> {
        let source = tree.root().source();
        let faults = tree.nodes().flat_map(|node| dialect.faults(node)).map(Node::bytes);
        let mut errors = parser::errors(parsed);
        // The first error may span the whole file, so it is reported by the innermost one in it.
        let first = parser::first_error(parsed);
        errors.extend(faults);
        if errors.is_empty() {
            return None;
        }
        let others = errors.iter().skip(usize::from(first.is_some())).map(|error| error.start);
        let mut offsets: Vec<_> = first.into_iter().chain(others).collect();
        offsets.sort_unstable();

        let blocks = IndentBlocks::new(source);
        let around = |error: &Range<usize>| {
            let mut affected = lines.of(error);
            // An error that opens its line may be a decorator or modifier of the line below.
            let margin =
                source[..source.floor_char_boundary(error.start)].trim_end_matches([' ', '\t']);
            if margin.is_empty() || margin.ends_with('\n') {
                affected.end += 1;
            }
            lines.bytes(blocks.extend(affected))
        };
        let mut regions: Vec<_> = errors.iter().map(around).collect();
        regions.extend(unbalanced_ranges(tree));
        let damage = Damage {
            source: source.to_owned(),
            regions: merged(regions),
            errors: offsets,
            lost: Vec::new(),
        };
        Some(Self { damage, lines, blocks })
    }

    /// Records the definition as lost if it, or what is indented below it, lies in a region.
    pub(super) fn record_if_lost(&mut self, name: &str, written: &Range<usize>) -> bool {
        let reach = self.lines.bytes(self.blocks.extend(self.lines.of(written)));
        let region = overlap(&self.damage.regions, &reach);
        self.damage.lost.extend(region.map(|region| (name.to_owned(), region)));
        region.is_some()
    }

    pub(super) fn finish(self) -> Damage {
        self.damage
    }
}

impl Damage {
    pub(super) fn first_error(&self) -> SyntaxError {
        self.error_in(0)
    }

    /// The error that affects a lost definition whose name passes `is_meant`.
    pub(super) fn error_affecting(&self, is_meant: impl Fn(&str) -> bool) -> Option<SyntaxError> {
        self.lost.iter().find(|(name, _)| is_meant(name)).map(|&(_, region)| self.error_in(region))
    }

    /// The error in whose region a definition of `word` could lie hidden.
    pub(super) fn error_hiding(&self, word: &str) -> Option<SyntaxError> {
        let text = |region: &Range<usize>| self.source.get(region.clone()).unwrap_or_default();
        let region = self.regions.iter().position(|region| has_word(text(region), word))?;
        Some(self.error_in(region))
    }

    pub(super) fn file_mentions(&self, word: &str) -> bool {
        has_word(&self.source, word)
    }

    fn error_in(&self, region: usize) -> SyntaxError {
        let start = self.regions[region].start;
        let offset = self.errors.iter().find(|&&offset| offset >= start).or(self.errors.last());
        SyntaxError::at(&self.source, offset.copied().unwrap_or(start), "invalid syntax")
    }
}

/// The ranges in which unbalanced braces may have made the parser nest definitions wrongly.
fn unbalanced_ranges(tree: &Tree<'_>) -> Vec<Range<usize>> {
    let length = tree.root().source().len();
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for leaf in tree.nodes().filter(|node| node.first().is_none()) {
        let is_written = !leaf.bytes().is_empty();
        match leaf.kind() {
            kind if kind.ends_with('{') && is_written => open.push(leaf),
            "}" if is_written => match open.pop() {
                Some(opener) if opener.is_sibling_of(leaf) && !leaf.is_in(&["ERROR"]) => {}
                Some(opener) => found.push(opener.bytes().start..leaf.bytes().end),
                // One too many: any block before it may have been closed early.
                None => found.push(0..leaf.bytes().end),
            },
            // Ruby's blocks open with many words, so there is no telling which one this closes.
            "end" if !is_written || leaf.is_in(&["ERROR"]) => found.push(0..length),
            _ => {}
        }
    }
    found.extend(open.first().map(|unclosed| unclosed.bytes().start..length));
    found
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let is_suffix = word.starts_with(is_word_char) && before.ends_with(is_word_char);
        let is_prefix = word.ends_with(is_word_char) && after.starts_with(is_word_char);
        !is_suffix && !is_prefix
    })
}
