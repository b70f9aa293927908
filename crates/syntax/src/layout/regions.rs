//! Finds the comments and strings of a file, and makes copies of its text with them blanked out.

use std::ops::Range;

use super::notation::{Notation, Quote};
use crate::text::pattern;

/// Both lists are in the order of the file.
#[derive(Default)]
pub(crate) struct Regions {
    pub(crate) comments: Vec<Range<usize>>,
    pub(crate) strings: Vec<Range<usize>>,
}

/// Two views of a file, each with the file's own offsets.
#[derive(Debug, Clone)]
pub(crate) struct Text {
    /// With spaces in the place of comments.
    pub(crate) code: String,
    /// Like `code`, with each string also replaced by a run of `"`, line breaks included.
    pub(super) bare: String,
    strings: Vec<Range<usize>>,
}

/// A line that is not blank.
pub(super) struct Line<'t> {
    /// The spacing that it starts with.
    pub(super) margin: &'t str,
    /// The rest of it, trimmed, from [`Text::bare`].
    pub(super) bare: &'t str,
    /// Where that is.
    pub(super) bytes: Range<usize>,
}

impl Regions {
    pub(super) fn scan(notation: &Notation, source: &str) -> Self {
        let mut regions = Self::default();
        let (mut offset, mut starts_line) = (0, true);
        let mut heredoc = None;
        let mut previous = '\n';
        while let Some(first) = source[offset..].chars().next() {
            let rest = &source[offset..];
            let mut length = first.len_utf8();
            if first == '\n'
                && let Some(terminator) = heredoc.take()
            {
                length = heredoc_length(rest, terminator);
                regions.strings.push(offset..offset + length);
            } else if first.is_ascii_punctuation() || starts_line && !first.is_whitespace() {
                if let Some(comment) = comment_length(notation, rest, previous, starts_line) {
                    length = comment;
                    regions.comments.push(offset..offset + length);
                } else if let Some(string) = string_length(notation, rest, previous) {
                    length = string;
                    regions.strings.push(offset..offset + length);
                } else if notation.has_heredocs
                    && let Some(opener) = heredoc_opener(rest)
                {
                    (length, heredoc) = (opener.0, Some(opener.1));
                }
            }
            starts_line = first == '\n' || starts_line && first.is_whitespace();
            previous = rest[..length].chars().next_back().unwrap_or(first);
            offset += length;
        }
        regions
    }

    pub(crate) fn apply(self, source: &str) -> Text {
        let code = filled(source, &self.comments, |byte| if byte == b'\n' { '\n' } else { ' ' });
        let bare = filled(&code, &self.strings, |_| '"');
        Text { code, bare, strings: self.strings }
    }
}

impl Text {
    /// Whether a string starts before this offset and ends after it.
    pub(super) fn is_in_string(&self, offset: usize) -> bool {
        let started = self.strings.partition_point(|string| string.start < offset);
        self.strings[..started].last().is_some_and(|string| offset < string.end)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut offset = 0;
        self.bare.split_inclusive('\n').filter_map(move |line| {
            let (margin, rest) = line.split_at(line.len() - line.trim_start().len());
            let (start, bare) = (offset + margin.len(), rest.trim_end());
            offset += line.len();
            (!bare.is_empty()).then_some(Line { margin, bare, bytes: start..start + bare.len() })
        })
    }

    /// The code at offsets that were found in `bare`.
    pub(super) fn at(&self, bytes: Range<usize>) -> &str {
        self.code.get(bytes).unwrap_or_default()
    }
}

/// `text` with one ASCII character for each byte of `ranges`.
fn filled(text: &str, ranges: &[Range<usize>], filler: impl Fn(u8) -> char) -> String {
    let mut result = String::with_capacity(text.len());
    for range in ranges {
        let start = range.start.max(result.len());
        if let Some((kept, hidden)) = text.get(result.len()..start).zip(text.get(start..range.end))
        {
            result.push_str(kept);
            result.extend(hidden.bytes().map(&filler));
        }
    }
    result.push_str(&text[result.len()..]);
    result
}

fn comment_length(
    notation: &Notation,
    rest: &str,
    previous: char,
    starts_line: bool,
) -> Option<usize> {
    // Within a word, `/*` and `#` are parts of a glob and of an address.
    let stands_apart = previous.is_whitespace() || ";>{}()".contains(previous);
    let mut blocks = notation.block_comments.iter();
    if let Some((open, close)) = blocks.find(|(open, _)| rest.starts_with(open))
        && match *open {
            "<!--" => previous != '`',
            _ if notation.has_inline_blocks => starts_line || stands_apart,
            "/*" => starts_line && rest[open.len()..].starts_with([' ', '\n', '*']),
            _ => starts_line,
        }
    {
        return Some(block_length(rest, open, close, notation.nests_comments));
    }
    let opens = |markers: &[&str]| markers.iter().any(|marker| rest.starts_with(marker));
    let is_comment = starts_line && opens(notation.leading_comments)
        || (previous.is_whitespace() || previous == ';') && opens(notation.comments);
    is_comment.then(|| rest.find('\n').unwrap_or(rest.len()))
}

/// A comment that is never closed runs to the end of the file.
fn block_length(rest: &str, open: &str, close: &str, nests: bool) -> usize {
    let (mut end, mut depth) = (open.len(), 1);
    while depth > 0 {
        let Some(inside) = rest[end..].find(close) else { return rest.len() };
        depth += if nests { rest[end..end + inside].matches(open).count() } else { 0 };
        depth -= 1;
        end += inside + close.len();
    }
    end
}

fn string_length(notation: &Notation, rest: &str, previous: char) -> Option<usize> {
    let Quote { open, close, is_multiline } =
        notation.quotes.iter().find(|q| rest.starts_with(q.open))?;
    if *open == "'" && previous.is_alphanumeric() {
        return None;
    }
    let mut characters = rest.char_indices().skip(open.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' if !is_multiline => return None,
            '\\' if *open == "\"" => drop(characters.next()),
            _ if rest[at..].starts_with(close) => return Some(at + close.len()),
            _ => {}
        }
    }
    is_multiline.then_some(rest.len())
}

/// The length of `<<EOF` or the like, and the word that ends its text.
fn heredoc_opener(rest: &str) -> Option<(usize, &str)> {
    let found = pattern!(r#"\A<<[-~]?\s?["']?([A-Z_]\w*)["']?"#).captures(rest)?;
    Some((found.get_match().end(), found.get(1)?.as_str()))
}

fn heredoc_length(rest: &str, terminator: &str) -> usize {
    let body = rest.split_inclusive('\n').take_while(|line| line.trim() != terminator);
    body.map(str::len).sum::<usize>().max(1)
}
