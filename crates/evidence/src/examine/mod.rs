//! Finds out what has become of cited evidence.
//!
//! `batch` is the entry point. It compares each citation with its own file (`files`) or directory
//! (`directories`), and then searches other files for what is missing (`moves`).

mod batch;
mod directories;
mod examiner;
mod files;
mod moves;
mod renames;
mod revision;

pub use revision::Revision;
