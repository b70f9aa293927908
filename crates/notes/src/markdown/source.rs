//! Finds line numbers and code blocks in a document's source, and cuts ranges out of it.

use std::ops::Range;

use holo_text::BYTE_ORDER_MARK;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// `source` with the same line numbers, less the `ranges`, which are in order and apart.
pub(super) fn without(source: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for range in ranges {
        kept.push_str(&source[from..range.start]);
        from = range.end;
        kept.extend(source[range].matches('\n'));
    }
    kept + &source[from..]
}

/// Where the code blocks of a document lie.
pub(super) struct CodeBlocks(Vec<Range<usize>>);

impl CodeBlocks {
    pub(super) fn of(source: &str) -> Self {
        Self::matching(source, |_| true)
    }

    /// Only the fenced ones, for where indentation may mean something else.
    pub(super) fn fenced(source: &str) -> Self {
        Self::matching(source, |kind| matches!(kind, CodeBlockKind::Fenced(_)))
    }

    fn matching(source: &str, keep: fn(&CodeBlockKind<'_>) -> bool) -> Self {
        // Without HTML, the parser also sees a fence that follows a tag with no blank line between.
        let masked = source.replace('<', "x").replace(BYTE_ORDER_MARK, "   ");
        let blocks = Parser::new(&masked).into_offset_iter().filter_map(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(kind)) if keep(&kind)).then_some(range)
        });
        Self(blocks.collect())
    }

    pub(super) fn contains(&self, at: usize) -> bool {
        let next = self.0.partition_point(|block| block.end <= at);
        self.0.get(next).is_some_and(|block| block.start <= at)
    }
}

/// Turns byte offsets into line numbers.
pub(super) struct LineIndex(Vec<usize>);

impl LineIndex {
    pub(super) fn of(source: &str) -> Self {
        Self(source.match_indices('\n').map(|(at, _)| at + 1).collect())
    }

    pub(super) fn line(&self, at: usize) -> usize {
        1 + self.0.partition_point(|&start| start <= at)
    }
}
