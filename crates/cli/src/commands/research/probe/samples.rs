//! A probe's inputs once they are read, or what is wrong with their file.

/// The columns and fields that are taken for the input when none is named, best first.
pub(super) const USUAL: [&str; 6] = ["text", "input", "prompt", "query", "sentence", "question"];

#[derive(Debug, PartialEq)]
pub(super) enum Inputs {
    Texts(Vec<String>),
    Vectors(Vec<Vec<f64>>),
}

/// What is wrong with a file, and what to do about it.
#[derive(Debug)]
pub(super) struct Flaw(pub(super) String, pub(super) &'static str);
