//! See the modules.

pub(crate) mod definition;
pub(crate) mod edit_rules;
pub(crate) mod editor;
pub(crate) mod prompt;
pub(crate) mod redaction;
pub(crate) mod relevance;
pub(crate) mod reply;
