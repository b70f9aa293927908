//! Cuts a run of prose into words, punctuation, code spans and links.

use std::ops::Range;

use super::spelling::{self, span_of};

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// One character of punctuation within a sentence.
    Mark,
    /// The character that ends a sentence.
    Stop,
    /// What stands between backticks.
    Code,
    /// A link's target.
    Link,
    /// Text that says nothing about this repository.
    Silent,
}

impl Token {
    pub(super) fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.span.clone()]
    }
}

/// The tokens of `range`, with those that are `marked` already, in order.
pub(super) fn read(source: &str, range: Range<usize>, marked: &[Token]) -> Vec<Token> {
    let (mut tokens, mut from) = (Vec::new(), range.start);
    for token in marked.iter().filter(|token| token.span.end <= range.end) {
        if let Some(before) = source.get(from..token.span.start) {
            plain(source, before, &mut tokens);
            tokens.extend((token.kind != Kind::Silent).then(|| token.clone()));
            from = token.span.end;
        }
    }
    plain(source, &source[from..range.end], &mut tokens);
    tokens
}

/// The code spans in a line that no Markdown parser has read.
pub(super) fn backticked(source: &str, line: Range<usize>) -> Vec<Token> {
    let pieces: Vec<_> = source[line].split('`').collect();
    let closed = pieces[..pieces.len() - 1].iter().skip(1).step_by(2);
    closed.map(|code| Token { kind: Kind::Code, span: span_of(source, code.trim()) }).collect()
}

/// The target of the first link or image in some HTML.
pub(super) fn html_link(source: &str, html: Range<usize>) -> Option<Token> {
    let (_, rest) = [" href=\"", " src=\""]
        .iter()
        .find_map(|attribute| source[html.clone()].split_once(attribute))?;
    Some(Token { kind: Kind::Link, span: span_of(source, rest.split_once('"')?.0) })
}

fn plain(source: &str, text: &str, tokens: &mut Vec<Token>) {
    for chunk in text.split_whitespace() {
        if chunk.contains("://") {
            let port = spelling::port(chunk).map(|port| span_of(source, port));
            tokens.extend(port.map(|span| Token { kind: Kind::Word, span }));
            continue;
        }
        let mut rest = chunk;
        while let Some(first) = rest.chars().next() {
            let word = word_at(rest);
            let length = word.len().max(first.len_utf8());
            let is_abbreviation = || {
                let last = tokens.last().map(|token| token.text(source).to_lowercase());
                last.is_some_and(|word| ["e.g", "i.e", "vs", "cf"].contains(&&*word))
            };
            let kind = match first {
                _ if !word.is_empty() => Some(Kind::Word),
                '.' if is_abbreviation() => None,
                '.' | '!' | '?' | '。' => Some(Kind::Stop),
                '*' | '_' | '`' | '"' | '\'' | '[' | ']' | '\\' | '“' | '”' => None,
                _ => Some(Kind::Mark),
            };
            tokens.extend(kind.map(|kind| Token { kind, span: span_of(source, &rest[..length]) }));
            rest = &rest[length..];
        }
    }
}

/// The word that `text` starts with, which is empty if it starts with punctuation.
fn word_at(text: &str) -> &str {
    let mut starts = text.chars();
    let is_start = match (starts.next(), starts.next()) {
        (Some(first), _) if first.is_alphanumeric() => true,
        (Some('.' | '/' | '@' | '$' | '~' | '-'), Some(next)) => {
            next.is_alphanumeric() || next == '/' || text.starts_with("../")
        }
        // `_private` and `__init__.py`, but not `_emphasis_`.
        (Some('_'), _) => !text.trim_end_matches(['.', ',', ':']).ends_with('_'),
        _ => false,
    };
    if !is_start {
        return "";
    }
    let word = &text[..word_end(text)];
    let word = word.trim_end_matches(['.', ':', '*', '_', '\'', '-', '#', '>', '!', '?']);
    let word = word.strip_suffix("'s").unwrap_or(word);
    if word.contains('[') { word } else { word.trim_end_matches(']') }
}

fn word_end(text: &str) -> usize {
    // Chinese and Japanese prose runs right up to a name, but a path may be written in either.
    let is_wide = |c: char| c >= '\u{2000}';
    let starts_wide = text.starts_with(is_wide);
    let mut in_path = false;
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        in_path = (in_path || c == '/') && c != '.';
        let is_digit = |c: char| c.is_ascii_digit();
        let belongs = match c {
            // `app/(shop)/page.tsx`
            '(' => before.ends_with('/'),
            ')' => after.starts_with('/') && in_path,
            ',' => {
                before.ends_with(is_digit)
                    && after.bytes().take_while(u8::is_ascii_digit).count() == 3
            }
            ';' | '|' | '"' | '=' | '`' | '\\' => false,
            '*' => !after.starts_with('*') || before.ends_with('/'),
            ']' => !after.starts_with('('),
            _ if is_wide(c) => c.is_alphanumeric() && (starts_wide || in_path),
            _ => !starts_wide || at == 0,
        };
        if !belongs {
            return at;
        }
    }
    text.len()
}
