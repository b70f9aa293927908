//! Makes a passage from line numbers or from a quote.

use std::cmp::Reverse;

use holo_receipts::Passage;

use super::pattern::{Occurrence, Pattern, SIMILAR, source};
use crate::files::Content;
use crate::text::diff;
use crate::text::flat::Bounds;
use crate::{Error, MAX_PASSAGE_BYTES};

/// Captures lines `first` to `last`, less any blank ones at either end.
pub(crate) fn lines(content: &Content, first: u32, last: u32) -> Result<Passage, Error> {
    let flat = content.flat()?;
    let what = || format!("{}:{first}-{last}", content.path);
    if first == 0 || first > last {
        return Err(Error::invalid(&what(), "lines count from 1, and a range runs downwards"));
    }
    let lines = memchr::memchr_iter(b'\n', content.text()?.as_bytes()).count();
    if last as usize > lines {
        return Err(Error::NoSuchLine { path: content.path.clone(), line: last, lines });
    }
    let span = flat.lines.partition_point(|line| line.number < first)
        ..flat.lines.partition_point(|line| line.number <= last);
    if span.is_empty() {
        return Err(Error::invalid(&what(), "it is blank"));
    }
    Pattern::new(&source(content, &span)?, Bounds::Lines).capture(content, &flat.bytes(&span))
}

/// Captures the first occurrence of `text` outside a comment, or else the first of all.
pub(crate) fn quote(content: &Content, text: &str) -> Result<Passage, Error> {
    if text.trim().is_empty() {
        return Err(Error::invalid(text, "the quote is blank"));
    } else if text.len() > MAX_PASSAGE_BYTES {
        return Err(Error::PassageTooLarge);
    }
    let (flat, pattern) = (content.flat()?, Pattern::new(text.trim(), Bounds::Words));
    let (found, layout) = (pattern.find(content)?, content.layout()?);
    if let Some(copy) = found.iter().min_by_key(|copy| layout.is_comment(&copy.bytes)) {
        return capture(content, copy, Bounds::Words);
    }
    let best = pattern.windows(flat).max_by_key(|(span, alike)| (*alike, Reverse(span.start)));
    let near = best.filter(|(_, alike)| *alike >= SIMILAR);
    let near = near.map(|(span, _)| pattern.counterpart(content, &span)).transpose()?;
    let near = near.iter().map(|text| diff::brief(text)).collect();
    Err(Error::NotQuoted { path: content.path.clone(), near })
}

/// Captures an occurrence as the file spells it.
pub(crate) fn capture(
    content: &Content,
    copy: &Occurrence,
    bounds: Bounds,
) -> Result<Passage, Error> {
    if bounds == Bounds::Lines {
        let (first, last) = content.flat()?.numbers(&copy.span);
        return lines(content, first, last);
    }
    Pattern::new(&content.text()?[copy.bytes.clone()], bounds).capture(content, &copy.bytes)
}
