//! Recreates the text that holo 0.1.0 gave each note. That release kept only lead-ins that end in a
//! colon.
//!
//! An erased note is known by nothing but a digest of that text, so these rules are frozen.

use super::blocks::{self, Block, Container};
use super::generated_text::{BY_HOLO, author, generated_blocks};
use super::note::{Lines, Note, plain_title};
use super::prose::ends_in_colon;
use super::source::without;

/// Longer text that ended in a colon was a note of its own.
const LEAD_IN_BYTES: usize = 200;

/// No store took a longer text.
const MAX_TEXT_BYTES: usize = 64 << 10;

/// Gives each of `notes` the text that its first line used to be a part of.
pub(super) fn fill_in(source: &str, lines: Lines, notes: &mut [Note]) {
    let texts = texts(source, lines);
    for note in notes {
        let after = texts.partition_point(|(line, _)| *line <= note.line);
        note.former = after.checked_sub(1).and_then(|at| texts[at].1.clone());
    }
}

/// Each text with its first line. `None` stands for one that was no note.
fn texts(source: &str, lines: Lines) -> Vec<(usize, Option<String>)> {
    let mut own_blocks = generated_blocks(source);
    own_blocks.retain(|block| author(&source[block.clone()]) == BY_HOLO);

    let mut texts = Vec::new();
    // The lead-ins of the open lists, and how long that was before each list.
    let (mut prefix, mut lengths) = (String::new(), Vec::new());
    let mut lead_in = None;
    let joined = |prefix: &str, words: &str| {
        (prefix.len() + words.len() <= MAX_TEXT_BYTES).then(|| format!("{prefix}{words}"))
    };
    for block in blocks::read(&without(source, own_blocks), lines) {
        match block {
            Block::Text(text)
                if text.precedes_list
                    && ends_in_colon(&text.words)
                    && text.words.len() <= LEAD_IN_BYTES =>
            {
                texts.push((text.line, None));
                lead_in = Some(text.words + " ");
            }
            Block::Text(text) => texts.push((text.line, joined(&prefix, &text.words))),
            Block::Heading(_, title) => {
                texts.push((title.line, joined(&prefix, &plain_title(&title.words))));
            }
            Block::Open(Container::List, _) => {
                lengths.push(prefix.len());
                prefix.extend(lead_in.take());
            }
            Block::Close(Container::List) => prefix.truncate(lengths.pop().unwrap_or_default()),
            _ => {}
        }
    }
    texts
}
