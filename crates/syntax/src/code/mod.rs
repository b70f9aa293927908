//! Definitions in source files.
//!
//! `parse` makes a `tree` of the text, `spelling` writes the tree out as canonical tokens, and
//! `outline` cuts each definition's tokens out of that. What differs by language is a `dialect`.
//! `declarations` lists the names alone, and members too. `damage` is what a syntax error spoils.
//! `layout` and `frames` say what surrounds each place.

mod allowance;
mod conditions;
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
mod parse;
mod scope;
mod spelling;
mod stand_in;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use declarations::declarations;
pub use language::Language;
pub(crate) use layout::layout;
pub use outline::{Outline, Part};
