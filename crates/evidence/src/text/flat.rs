//! [`FlatText`] is text with its spacing taken out, so that it can be searched however it was
//! wrapped.
//!
//! Stored checksums of neighbouring lines are made from this form, so it must not change.

use std::ops::Range;

use holo_identity::Digest;
use holo_receipts::Neighbour;
use memchr::memmem::Finder;

/// Bounds the bytes compared for one pattern, which repetitive text would make quadratic.
const MAX_WORK: usize = 1 << 30;

/// Text in which the only spacing is one space between two words.
#[derive(Debug)]
pub(crate) struct FlatText {
    pub(crate) text: String,
    /// The lines that are not blank.
    pub(crate) lines: Vec<Line>,
    /// Where each run without spacing starts: here, and in the source.
    pieces: Vec<(u32, u32)>,
}

#[derive(Debug)]
pub(crate) struct Line {
    /// Counted from 1, blank lines included.
    pub(crate) number: u32,
    span: Range<usize>,
}

/// A run of [`FlatText::lines`]. It may be empty: the gap between two lines.
pub(crate) type Span = Range<usize>;

/// Where a match may start and end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bounds {
    Lines,
    Words,
}

impl FlatText {
    pub(crate) fn new(source: &str) -> Self {
        let mut text = String::with_capacity(source.len());
        let (mut lines, mut pieces) = (Vec::new(), Vec::new());
        let short = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        for (number, line) in (1..).zip(source.lines()) {
            let mut start = None;
            for piece in line.split_whitespace() {
                if would_fuse(&text, piece) {
                    text.push(' ');
                }
                start.get_or_insert(text.len());
                let in_source = piece.as_ptr().addr() - source.as_ptr().addr();
                pieces.push((short(text.len()), short(in_source)));
                text.push_str(piece);
            }
            lines.extend(start.map(|start| Line { number, span: start..text.len() }));
        }
        Self { text, lines, pieces }
    }

    /// The bytes, in the source, of every occurrence of `pattern`, overlapping ones included.
    pub(crate) fn find(&self, pattern: &Self, bounds: Bounds) -> Vec<Range<usize>> {
        let Some(first) = pattern.text.chars().next() else { return Vec::new() };
        let finder = Finder::new(&pattern.text);
        let mut from = 0;
        let starts = std::iter::from_fn(|| {
            let start = from + finder.find(&self.text.as_bytes()[from..])?;
            from = start + first.len_utf8();
            Some(start)
        });
        let bounded = |start| {
            let end = start + pattern.text.len();
            let first = self.lines.partition_point(|line| line.span.end <= start);
            let last = self.lines.partition_point(|line| line.span.end < end);
            let fits = match bounds {
                Bounds::Lines => {
                    self.lines[first].span.start == start && self.lines[last].span.end == end
                }
                Bounds::Words => {
                    let splits = |at| would_fuse(&self.text[..at], &self.text[at..]);
                    !splits(start) && !splits(end)
                }
            };
            fits.then(|| self.in_source(start)..self.in_source(end - 1) + 1)
        };
        starts.take(MAX_WORK / pattern.text.len()).filter_map(bounded).collect()
    }

    /// The text of these lines.
    pub(crate) fn slice(&self, span: Span) -> &str {
        match &self.lines[span] {
            [] => "",
            lines => &self.text[lines[0].span.start..lines[lines.len() - 1].span.end],
        }
    }

    /// The lines that these bytes of the source lie on.
    pub(crate) fn span(&self, bytes: &Range<usize>) -> Span {
        let started =
            |offset| self.lines.partition_point(|line| self.in_source(line.span.start) <= offset);
        started(bytes.start).saturating_sub(1)..started(bytes.end.saturating_sub(1))
    }

    /// The bytes, in the source, of a span that is not empty.
    pub(crate) fn bytes(&self, span: &Span) -> Range<usize> {
        let (first, last) = (&self.lines[span.start], &self.lines[span.end - 1]);
        self.in_source(first.span.start)..self.in_source(last.span.end - 1) + 1
    }

    /// The line above `span`, or nothing at the top.
    pub(crate) fn before(&self, span: &Span) -> &str {
        self.slice(span.start.saturating_sub(1)..span.start)
    }

    /// The line below `span`, or nothing at the bottom.
    pub(crate) fn after(&self, span: &Span) -> &str {
        self.slice(span.end..self.lines.len().min(span.end + 1))
    }

    /// The first and last line numbers of a span that is not empty.
    pub(crate) fn numbers(&self, span: &Span) -> (u32, u32) {
        (self.lines[span.start].number, self.lines[span.end - 1].number)
    }

    fn in_source(&self, offset: usize) -> usize {
        let started = self.pieces.partition_point(|&(start, _)| start as usize <= offset);
        let (start, source) = self.pieces[started - 1];
        source as usize + offset - start as usize
    }
}

/// What a passage keeps of a line beside it. Digits are left out, so a PIN adds nothing to it.
pub(crate) fn neighbour(line: &str) -> Neighbour {
    Neighbour::Checksum(holo_syntax::checksum(line.bytes().filter(|byte| !byte.is_ascii_digit())))
}

/// Whether `line` could be the one that was kept.
pub(crate) fn is_neighbour(line: &str, kept: Neighbour) -> bool {
    match kept {
        Neighbour::Checksum(_) => neighbour(line) == kept,
        Neighbour::Digest(digest) => Digest::of(line.as_bytes()) == digest,
    }
}

/// The words of `text`; in a script without spaces, its letters.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let first = rest.chars().next()?.len_utf8();
        let word;
        (word, rest) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first));
        Some(word)
    })
}

/// Whether the two, put together, would run into one word or one number such as `1.2.3`.
fn would_fuse(left: &str, right: &str) -> bool {
    let digit = |c: char| c.is_ascii_digit();
    let number = |left: &str, right: &str| left.ends_with(digit) && right.starts_with(digit);
    left.ends_with(is_word) && right.starts_with(is_word)
        || right.strip_prefix('.').is_some_and(|right| number(left, right))
        || left.strip_suffix('.').is_some_and(|left| number(left, right))
}

/// Thai, Chinese and Japanese put no spaces between words, so any point in them is a boundary.
fn is_word(c: char) -> bool {
    let unspaced = matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{20000}'..);
    c == '_' || c.is_alphanumeric() && !unspaced
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn count(pattern: &str, text: &str, bounds: Bounds) -> usize {
        FlatText::new(text).find(&FlatText::new(pattern), bounds).len()
    }

    #[test]
    fn lines_match_whole_whatever_the_spacing() {
        for same in ["port = 80", "a\n\tport=80  \nb", "port =\n\n   80"] {
            assert_eq!(count("port = 80", same, Bounds::Lines), 1, "{same}");
        }
        for other in ["port = 8080", "# port = 80", "export = 80", "port = 8 0", "port = 80 + 1"] {
            assert_eq!(count("port = 80", other, Bounds::Lines), 0, "{other}");
        }
    }

    #[test]
    fn quotes_match_on_word_boundaries() {
        for same in ["the port is 80.", "our port\nis 80, always", "port is 80.\n2 more"] {
            assert_eq!(count("port is 80", same, Bounds::Words), 1, "{same}");
        }
        for other in ["port is 8080", "support is 80", "port is 80.5", "portis 80"] {
            assert_eq!(count("port is 80", other, Bounds::Words), 0, "{other}");
        }
        assert_eq!(count("2.3", "1.2.3", Bounds::Words), 0);
        assert_eq!(count("端口是80", "服务的端\n口是80号", Bounds::Words), 1);
        assert_eq!(count("端口是80", "服务的端口是8080", Bounds::Words), 0);
    }

    #[test]
    fn occurrences_may_overlap() {
        assert_eq!(count("a\na", "a\na\na", Bounds::Lines), 2);
        assert_eq!(count(" ", "a", Bounds::Words), 0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..<_>::default() })]

        #[test]
        fn any_run_of_lines_is_found_where_it_stands(
            lines in prop::collection::vec("[ab1é語.= ]{0,4}", 1..8),
            (skip, take) in (0..8_usize, 1..4_usize),
        ) {
            let flat = FlatText::new(&lines.join("\n"));
            let start = skip.min(flat.lines.len());
            let span = start..flat.lines.len().min(start + take);
            if !span.is_empty() {
                let (first, last) = flat.numbers(&span);
                let pattern = FlatText::new(&lines[first as usize - 1..last as usize].join(" \n "));
                prop_assert!(flat.find(&pattern, Bounds::Lines).contains(&flat.bytes(&span)));
                prop_assert_eq!(flat.span(&flat.bytes(&span)), span);
            }
        }
    }
}
