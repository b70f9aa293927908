//! Searches a file for a text, spacing aside, and scores how much other lines resemble it.

use std::cmp::Reverse;
use std::ops::Range;

use holo_receipts::Passage;

use crate::files::Content;
use crate::text::flat::{self, Bounds, FlatText, Span};
use crate::text::similarity::Overlap;
use crate::{Error, MAX_PASSAGE_BYTES};

/// Text to look for, and how it must be bounded.
pub(crate) struct Pattern<'a> {
    text: &'a str,
    pub(crate) flat: FlatText,
    pub(crate) bounds: Bounds,
}

/// One place where a pattern was found.
#[derive(Debug, Clone)]
pub(crate) struct Occurrence {
    pub(crate) span: Span,
    pub(crate) bytes: Range<usize>,
    /// Whether comments stand among its words.
    skips_comments: bool,
}

impl<'a> Pattern<'a> {
    pub(crate) fn new(text: &'a str, bounds: Bounds) -> Self {
        Self { text, flat: FlatText::new(text), bounds }
    }

    /// Every place that has the same characters, spacing aside.
    pub(crate) fn find(&self, content: &Content) -> Result<Vec<Occurrence>, Error> {
        self.find_in(content, content.flat()?, false)
    }

    /// Like [`find`](Self::find), and also the places that have them once their comments are taken
    /// out.
    pub(crate) fn find_despite_comments(
        &self,
        content: &Content,
    ) -> Result<Vec<Occurrence>, Error> {
        let mut found = self.find(content)?;
        if content.layout()?.code() != content.text()? {
            found.extend(self.find_in(content, content.flat_code()?, true)?);
            found.sort_by_key(|copy| copy.bytes.start);
            found.dedup_by_key(|copy| copy.bytes.start);
        }
        Ok(found)
    }

    fn find_in(
        &self,
        content: &Content,
        searched: &FlatText,
        skips_comments: bool,
    ) -> Result<Vec<Occurrence>, Error> {
        let flat = content.flat()?;
        let found = searched.find(&self.flat, self.bounds).into_iter();
        Ok(found
            .map(|bytes| Occurrence { span: flat.span(&bytes), bytes, skips_comments })
            .collect())
    }

    /// Whether the spacing of `copy` gives it the meaning of the pattern.
    pub(crate) fn reads_as(&self, content: &Content, copy: &Occurrence) -> Result<bool, Error> {
        let layout = content.layout()?;
        let searched = if copy.skips_comments { layout.code() } else { content.text()? };
        Ok(layout.reads_alike(self.text, &searched[copy.bytes.clone()], copy.bytes.start))
    }

    /// Finds the copies that mean what the pattern did in `context`, and those that do not.
    pub(crate) fn sift(
        &self,
        content: &Content,
        context: u32,
    ) -> Result<[Vec<Occurrence>; 2], Error> {
        let (layout, mut parted) = (content.layout()?, [Vec::new(), Vec::new()]);
        for copy in self.find_despite_comments(content)? {
            let is_live = layout.context(&copy.bytes).fingerprint() == context
                && self.reads_as(content, &copy)?;
            parted[usize::from(!is_live)].push(copy);
        }
        Ok(parted)
    }

    /// Cites the pattern, which is the very text at `bytes` but for the spacing at its ends.
    pub(crate) fn capture(
        &self,
        content: &Content,
        bytes: &Range<usize>,
    ) -> Result<Passage, Error> {
        if self.text.len() > MAX_PASSAGE_BYTES {
            return Err(Error::PassageTooLarge);
        }
        let flat = content.flat()?;
        let span = flat.span(bytes);
        let neighbours = |span| [flat.before(span), flat.after(span)].map(flat::neighbour);
        let [before, after] = neighbours(&span);
        let context = content.layout()?.context(bytes).fingerprint();
        let [copies, _] = self.sift(content, context)?;
        let alike = copies.iter().filter(|copy| neighbours(&copy.span) == [before, after]);
        let count = |count: usize| u32::try_from(count.max(1)).unwrap_or(u32::MAX);
        let (first, last) = flat.numbers(&span);
        Ok(Passage {
            after,
            alike: count(alike.count()),
            before,
            context: Some(context),
            copies: count(copies.len()),
            file: None,
            first,
            last,
            path: content.path.clone(),
            text: self.text.to_owned(),
        })
    }

    /// Every run of as many lines as the pattern has, with its similarity.
    pub(crate) fn windows(&self, flat: &FlatText) -> impl Iterator<Item = (Span, usize)> {
        let height = self.flat.lines.len().clamp(1, flat.lines.len().max(1));
        let mut overlap = Overlap::new(&self.flat.text);
        (1..=flat.lines.len()).filter_map(move |end| {
            overlap.add(flat.slice(end - 1..end));
            let start = end.checked_sub(height)?;
            let alike = self.measure(&overlap);
            overlap.remove(flat.slice(start..start + 1));
            Some((start..end, alike))
        })
    }

    pub(crate) fn similarity(&self, text: &str) -> usize {
        let mut overlap = Overlap::new(&self.flat.text);
        overlap.add(text);
        self.measure(&overlap)
    }

    /// A quote is part of its lines, so the rest of them does not count against it.
    fn measure(&self, overlap: &Overlap<'_>) -> usize {
        match self.bounds {
            Bounds::Lines => overlap.mutual(),
            Bounds::Words => overlap.contained(),
        }
    }

    /// The text in `span` that corresponds to the pattern: for a quote, only about as much of it.
    pub(crate) fn counterpart(&self, content: &Content, span: &Span) -> Result<String, Error> {
        let lines = source(content, span)?;
        let pieces: Vec<_> = lines.split_whitespace().collect();
        let width = self.text.split_whitespace().count().max(1);
        if self.bounds == Bounds::Lines || pieces.len() <= width {
            return Ok(lines);
        }
        let opening = flat::words(self.text).next();
        let mut overlap = Overlap::new(self.text);
        pieces[..width - 1].iter().for_each(|piece| overlap.add(piece));
        let scored = pieces.windows(width).map(|window| {
            overlap.add(window[width - 1]);
            let score = (overlap.contained(), flat::words(window[0]).next() == opening);
            overlap.remove(window[0]);
            (Reverse(score), window)
        });
        Ok(scored
            .min_by_key(|(score, _)| *score)
            .map(|(_, best)| best.join(" "))
            .unwrap_or_default())
    }
}

/// The lines of a span that is not empty, as they are written.
pub(crate) fn source(content: &Content, span: &Span) -> Result<String, Error> {
    let (first, last) = content.flat()?.numbers(span);
    let lines = content.text()?.lines().take(last as usize).skip(first as usize - 1);
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// The percentage of shared words that makes a text an edit of another, with no other sign.
pub(crate) const SIMILAR: usize = 50;
