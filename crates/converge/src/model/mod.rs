//! The exchange with the model: what it is shown, and how its reply becomes edits.

mod definition;
mod edit_rules;
mod editor;
mod inline_tests;
pub(crate) mod prompt;
mod redaction;
pub(crate) mod relevance;
mod reply;
mod scripts;

pub(crate) use edit_rules::EditRules;
pub(crate) use editor::{Editor, Edits};
pub(crate) use redaction::Redactor;
