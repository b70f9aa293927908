//! Looks for a text in a file: where it is, and how much other lines resemble it.

use std::cmp::Reverse;

use holo_receipts::Passage;

use crate::content::Content;
use crate::flat::{self, Bounds, Flat, Span};
use crate::likeness::Overlap;
use crate::{Error, MAX_PASSAGE_BYTES};

/// Text to look for, and how it must be bounded.
pub(crate) struct Needle<'a> {
    text: &'a str,
    pub(crate) flat: Flat,
    pub(crate) bounds: Bounds,
}

impl<'a> Needle<'a> {
    pub(crate) fn new(text: &'a str, bounds: Bounds) -> Self {
        Self { text, flat: Flat::new(text), bounds }
    }

    pub(crate) fn find(&self, flat: &Flat) -> Vec<Span> {
        flat.find(&self.flat, self.bounds)
    }

    pub(crate) fn capture(&self, content: &Content, span: &Span) -> Result<Passage, Error> {
        if self.text.len() > MAX_PASSAGE_BYTES {
            return Err(Error::PassageTooLarge);
        }
        let flat = content.flat()?;
        let (before, after) = (flat.before(span), flat.after(span));
        let copies = self.find(flat);
        let alike =
            copies.iter().filter(|copy| flat.before(copy) == before && flat.after(copy) == after);
        let count = |count: usize| u32::try_from(count.max(1)).unwrap_or(u32::MAX);
        let (first, last) = flat.numbers(span);
        Ok(Passage {
            after,
            alike: count(alike.count()),
            before,
            context: None,
            copies: count(copies.len()),
            file: Some(content.digest),
            first,
            last,
            path: content.path.clone(),
            text: self.text.to_owned(),
        })
    }

    /// Every run of as many lines as the needle has, with its likeness.
    pub(crate) fn windows(&self, flat: &Flat) -> impl Iterator<Item = (Span, usize)> {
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

    pub(crate) fn likeness(&self, text: &str) -> usize {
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

    /// The text in `span` that answers to the needle: for a quote, only about as much of it.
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
