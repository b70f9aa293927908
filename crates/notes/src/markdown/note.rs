//! The notes that a document is split into.

/// What a line break within a paragraph means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    /// The paragraph was wrapped.
    Joined,
    /// Another note begins.
    Apart,
}

/// What a document holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// Its notes, in order.
    pub list: Vec<Note>,
    /// A reason for each part that is no note.
    pub skipped: Vec<&'static str>,
}

/// One statement of a document.
#[derive(Debug)]
#[non_exhaustive]
pub struct Note {
    /// What governs it, followed by its own words.
    pub text: String,
    /// Its own words, which stay the same wherever it is moved.
    pub own: String,
    /// The text that holo 0.1.0 gave it. Stores know it by a digest of that.
    pub former: Option<String>,
    /// The headings above it as they are written, outermost first.
    pub headings: Vec<String>,
    /// Where its own words start, counting from 1.
    pub line: usize,
}

/// A heading without its code and emphasis marks, and without a final colon.
pub fn plain_title(heading: &str) -> String {
    heading.replace(['`', '*'], "").trim_end_matches(':').to_owned()
}
