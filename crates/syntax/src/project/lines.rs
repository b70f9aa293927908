//! Helpers for line-based files: continuation lines, comments, quotes and indentation.

use regex::Captures;

use super::pattern;

/// The text with each line that ends in a backslash joined to the next.
pub(super) fn joined(source: &str) -> String {
    pattern!(r"[ \t]*\\\n[ \t]*").replace_all(source, " ").into_owned()
}

/// The trimmed lines that hold more than a `#` comment, without that comment.
pub(super) fn significant(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(|line| before_comment(line).trim()).filter(|line| !line.is_empty())
}

/// The lines that hold code: not blank, not a `#` comment, and not the body of a here-document.
pub(super) fn code(source: &str) -> impl Iterator<Item = &str> {
    let opener = pattern!(r#"[\s(]<<[-~]?["']?([A-Za-z_]\w*)"#);
    let mut terminator = None;
    source.lines().filter(move |line| {
        let line = line.trim();
        if let Some(word) = terminator {
            terminator = (word != line).then_some(word);
            return false;
        }
        let is_code = !line.is_empty() && !line.starts_with('#');
        if is_code {
            terminator = opener.captures(line).and_then(|captures| group(&captures, 1));
        }
        is_code
    })
}

/// A value without its quotes or the `#` comment after it.
pub(super) fn unquoted(value: &str) -> &str {
    let value = value.trim();
    let quoted = |quote| Some(value.strip_prefix(quote)?.split_once(quote)?.0);
    quoted('"').or_else(|| quoted('\'')).unwrap_or_else(|| before_comment(value).trim_end())
}

/// The contents of each quoted string in `text`.
pub(super) fn strings(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r#""([^"\n]*)"|'([^'\n]*)'"#).captures_iter(text).filter_map(|c| first_group(&c))
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The first group that took part in a match, for patterns with one group in each alternative.
pub(super) fn first_group<'t>(captures: &Captures<'t>) -> Option<&'t str> {
    captures.iter().skip(1).flatten().next().map(|group| group.as_str())
}

/// The text of a group that may not have taken part in a match.
pub(super) fn group<'t>(captures: &Captures<'t>, index: usize) -> Option<&'t str> {
    captures.get(index).map(|group| group.as_str())
}

fn before_comment(line: &str) -> &str {
    let mut starts = line.match_indices('#').map(|(start, _)| &line[..start]);
    starts.find(|before| before.is_empty() || before.ends_with([' ', '\t'])).unwrap_or(line)
}
