//! Adds and removes a block of holo's lines between two marker lines in a text file.

use std::ops::Range;

use super::{Edit, Found};
use crate::Flaw;

pub(crate) struct Block {
    pub(crate) begin: String,
    pub(crate) end: String,
    pub(crate) body: String,
    /// What a new file has to start with.
    pub(crate) front_matter: &'static str,
}

impl Edit for Block {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        Ok(self.span(text)?.map(|_| Found::default()))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let block = format!("{}\n{}{}", self.begin, self.body, self.end);
        if let Some(span) = self.span(text)? {
            return Ok([&text[..span.start], &block, &text[span.end..]].concat());
        }
        Ok(match if text.is_empty() { self.front_matter } else { text } {
            "" => format!("{block}\n"),
            text if text.ends_with('\n') => format!("{text}\n{block}\n"),
            text => format!("{text}\n\n{block}"),
        })
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        let Some(span) = self.span(text)? else { return Ok(text.to_owned()) };
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let rest = match before.strip_suffix("\n\n") {
            Some(before) => [before, after].concat(),
            None => [before, after.strip_prefix('\n').unwrap_or(after)].concat(),
        };
        Ok(if rest == self.front_matter { String::new() } else { rest })
    }
}

impl Block {
    /// From the start of the first marker's line to the end of the second's, less its newline.
    fn span(&self, text: &str) -> Result<Option<Range<usize>>, Flaw> {
        match (&lines_that_are(&self.begin, text)[..], &lines_that_are(&self.end, text)[..]) {
            ([], []) => Ok(None),
            ([begin], [end]) if begin.start < end.start => Ok(Some(begin.start..end.end)),
            _ => Err(Flaw::Markers { begin: self.begin.clone(), end: self.end.clone() }),
        }
    }
}

fn lines_that_are(marker: &str, text: &str) -> Vec<Range<usize>> {
    let (mut start, mut found) = (0, Vec::new());
    for line in text.split('\n') {
        found.extend((line.trim() == marker).then_some(start..start + line.len()));
        start += line.len() + 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::round_trip;

    fn block(front_matter: &'static str) -> Block {
        Block { begin: "<".into(), end: ">".into(), body: "new\n".into(), front_matter }
    }

    #[test]
    fn comes_and_goes_without_a_trace() {
        assert_eq!(round_trip(&block(""), "notes\n"), "notes\n\n<\nnew\n>\n");
        assert_eq!(round_trip(&block("---\n"), ""), "---\n\n<\nnew\n>\n");
        for text in ["", "\n", "no final newline", "blank lines\n\n\n", "a < in a line >\n"] {
            round_trip(&block(""), text);
        }
    }

    #[test]
    fn is_refreshed_and_removed_where_it_stands() {
        let text = "a\n\n<\nold\n>\n\nb\n";
        assert_eq!(block("").add(text).unwrap(), "a\n\n<\nnew\n>\n\nb\n");
        assert_eq!(block("").remove(text).unwrap(), "a\n\nb\n");
    }

    #[test]
    fn unpaired_markers_are_not_guessed_at() {
        for text in ["<\nmine\n", "mine\n>\n", ">\nmine\n<\n", "<\n>\nmine\n<\n>\n"] {
            assert!(matches!(block("").remove(text), Err(Flaw::Markers { .. })), "{text}");
        }
    }
}
