//! Definitions in source files.
//!
//! `parse` makes a `tree` of the text, `spelling` writes the tree out as canonical tokens, and
//! `outline` cuts each definition's tokens out of that. What differs by language is a `dialect`.
//! `declarations` lists the names alone, and members too.

mod allowance;
mod declarations;
mod dialect;
mod escape;
mod language;
mod literal;
mod outline;
mod parse;
mod scope;
mod spelling;
mod stand_in;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use declarations::declarations;
pub use language::Language;
pub use outline::{Outline, Part};
