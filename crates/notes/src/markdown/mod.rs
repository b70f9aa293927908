//! Reads Markdown into notes: one for each paragraph, list item, table row or code block.
//!
//! A note has to read true on its own, so its text starts with whatever governs it in the file:
//! under the item `Do not`, the item `push to main` becomes `Do not: push to main`. Inline markup
//! stays as it was typed, so `__init__.py` and `src/**/*.rs` survive.

mod blocks;
mod context;
mod flow;
mod folder;
mod front_matter;
mod generated_text;
mod labels;
mod legacy_text;
mod note;
mod outline;
mod prose;
mod source;
#[cfg(test)]
mod tests;
mod wrappers;

pub use folder::governed_folder;
pub use front_matter::FrontMatter;
use generated_text::author;
pub(crate) use generated_text::generated_blocks;
use holo_text::BYTE_ORDER_MARK;
pub use note::{Lines, Note, Notes, plain_title};
use source::without;

/// Splits a document into its notes.
pub fn split(source: &str, lines: Lines) -> Notes {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    // Files that were joined end to end keep their byte order marks.
    let unmarked =
        source.split_inclusive('\n').map(|line| line.trim_start_matches(BYTE_ORDER_MARK));
    let source = &unmarked.collect::<String>();

    let (front_matter, body) = FrontMatter::split(source);
    let mut omitted = generated_blocks(body);
    let mut skipped: Vec<_> = omitted.iter().map(|block| author(&body[block.clone()])).collect();
    let body_start = source.len() - body.len();
    for block in &mut omitted {
        *block = body_start + block.start..body_start + block.end;
    }
    if front_matter.is_some() {
        omitted.insert(0, 0..body_start);
        skipped.insert(0, "front matter");
    }

    let (unwrapped, wrappers) = wrappers::unwrap(&without(source, omitted));
    let globs = front_matter.map(|keys| keys.globs()).unwrap_or_default();
    let blocks = blocks::read(&labels::set_apart(&unwrapped), lines);
    let mut notes = outline::notes(blocks, &wrappers, &globs);
    legacy_text::fill_in(source, lines, &mut notes.list);
    notes.skipped.splice(..0, skipped);
    notes
}
