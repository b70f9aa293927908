//! Finds the definitions in a source file, and computes their digests.
//!
//! `parser` makes a `tree` of the text, `spelling` writes the tree out as canonical tokens, and
//! `outline` hashes each definition's tokens. The rules of each language are its `dialect`.
//! `declarations` lists names without digests, `damage` finds what a syntax error makes unreliable,
//! and `layout` and `frames` find what surrounds each place.

mod conditions;
mod copy_limit;
mod damage;
mod declarations;
mod dialect;
mod directive;
mod escape;
mod frames;
mod language;
mod layout;
mod lexer;
mod lines;
mod literal;
mod outline;
mod parser;
mod scope;
mod spelling;
#[cfg(test)]
mod tests;
mod tree;
mod workarounds;

pub(crate) use declarations::declarations;
pub use language::Language;
pub(crate) use layout::layout;
pub use outline::{Outline, Part};
