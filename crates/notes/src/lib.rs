//! Reads Markdown into notes, finds what a note names, and checks that against a repository and its
//! history. It uses no model and no ledger.
//!
//! ```
//! use holo_evidence::Workspace;
//! use holo_notes::{Resolver, Text};
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("config.toml"), "server.port = 8080\n")?;
//! let workspace = Workspace::at(dir.path())?;
//!
//! let text = Text { text: "The API listens on port 8080", ..Text::default() };
//! let bound = Resolver::new(&workspace).bind(text);
//! assert_eq!(bound.citations[0].to_string(), "config.toml#server.port");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A note takes three steps. `terms` picks out the words that could name something, `resolve` looks
//! each up in the `project`, and `proof` asks the history about those that are missing. `binding`
//! makes citations of the results, and `check` makes findings. Once a note is stale, `diagnosis`
//! works out why, and `rewording` drafts its new text.

mod agreement;
mod binding;
mod carryover;
mod check;
mod diagnosis;
mod error;
pub mod markdown;
mod paths;
mod project;
mod proof;
mod resolve;
mod rewording;
mod terms;
#[cfg(test)]
mod tests;

pub use agreement::{Disagreement, disagreement};
pub use binding::Bound;
pub use carryover::{Carried, carry};
pub use check::{
    Finding, FindingKind, Report, fix, may_be_instructions, read_document, with_includes,
};
pub use diagnosis::{Change, ChangeKind, Commit, Diagnosis, Remedy, StaleNote};
pub use error::Error;
pub use resolve::{Resolver, Text};
pub use rewording::{Rewording, reword_dependent};
