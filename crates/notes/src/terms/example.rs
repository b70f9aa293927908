//! Recognises example code, and the names that it makes up for itself.

use std::ops::Range;

use foldhash::HashSet;

use super::blocks::{Block, Body};
use super::spelling::{is_word_char, span_of};
use super::term::{Form, Reading, Term};
use super::tokens::Kind;

const LANGUAGES: &[&str] = &[
    "c",
    "c#",
    "c++",
    "cpp",
    "cs",
    "csharp",
    "go",
    "java",
    "javascript",
    "js",
    "jsx",
    "kotlin",
    "kt",
    "php",
    "py",
    "python",
    "rb",
    "rs",
    "ruby",
    "rust",
    "swift",
    "ts",
    "tsx",
    "typescript",
];

/// The word after one of these is being declared.
pub(crate) const DECLARING: &[&str] = &[
    "class",
    "const",
    "def",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "let",
    "module",
    "mut",
    "struct",
    "trait",
    "type",
    "val",
    "var",
    "void",
];

pub(super) fn is_code(language: &str) -> bool {
    LANGUAGES.contains(&language)
}

/// The names that a document's own code declares.
pub(super) struct MadeUp<'a>(HashSet<&'a str>);

pub(super) fn made_up<'a>(source: &'a str, blocks: &[Block]) -> MadeUp<'a> {
    let mut names = HashSet::default();
    for block in blocks {
        match &block.body {
            Body::Code { range, .. } => names.extend(declared(&source[range.clone()])),
            Body::Prose(tokens) => {
                let spans = tokens.iter().filter(|token| token.kind == Kind::Code);
                names.extend(spans.flat_map(|token| declared(token.text(source))));
            }
        }
    }
    MadeUp(names)
}

impl MadeUp<'_> {
    /// Prose that names the same thing may still mean the project's own.
    pub(super) fn covers(&self, term: &Term) -> bool {
        let is_name = matches!(term.readings[..], [Reading::Name { .. }]);
        is_name && term.form == Form::InCode && self.0.contains(term.text.as_str())
    }
}

fn declared(code: &str) -> impl Iterator<Item = &str> {
    let words = move || code.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
    let pairs = [""].into_iter().chain(words()).zip(words());
    pairs.filter_map(move |(previous, word)| {
        let Range { start, end } = span_of(code, word);
        let (before, after) = (&code[..start], code[end..].trim_start_matches(' '));
        let is_assigned =
            after.starts_with(":=") || after.starts_with("= ") && before.ends_with([' ', '\n']);
        let is_introduced = DECLARING.contains(&previous) && before.ends_with(' ');
        (is_introduced || is_assigned && !super::spelling::is_upper_case(word)).then_some(word)
    })
}
