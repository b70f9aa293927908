//! Reads Markdown into notes.

mod generated;

pub(crate) use generated::generated_blocks;
