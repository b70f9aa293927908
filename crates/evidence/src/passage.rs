//! Line and quote citations: capturing them, and judging what has become of them.

mod contextless;
mod fate;

use std::cmp::Reverse;

use holo_receipts::{Finding, Passage};

use self::fate::{Fate, SIMILAR};
use crate::content::Content;
use crate::flat::Bounds;
use crate::needle::{Needle, Occurrence, source};
use crate::verdict::Verdict;
use crate::{Error, MAX_PASSAGE_BYTES, diff};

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
    Needle::new(&source(content, &span)?, Bounds::Lines).capture(content, &flat.bytes(&span))
}

/// Captures the first occurrence of `text` outside a comment, or else the first of all.
pub(crate) fn quote(content: &Content, text: &str) -> Result<Passage, Error> {
    if text.trim().is_empty() {
        return Err(Error::invalid(text, "the quote is blank"));
    } else if text.len() > MAX_PASSAGE_BYTES {
        return Err(Error::PassageTooLarge);
    }
    let (flat, needle) = (content.flat()?, Needle::new(text.trim(), Bounds::Words));
    let (found, layout) = (needle.find(content)?, content.layout()?);
    if let Some(copy) = found.iter().min_by_key(|copy| layout.is_comment(&copy.bytes)) {
        return capture(content, copy, Bounds::Words);
    }
    let best = needle.windows(flat).max_by_key(|(span, alike)| (*alike, Reverse(span.start)));
    let near = best.filter(|(_, alike)| *alike >= SIMILAR);
    let near = near.map(|(span, _)| needle.counterpart(content, &span)).transpose()?;
    let near = near.iter().map(|text| diff::brief(text)).collect();
    Err(Error::NotQuoted { path: content.path.clone(), near })
}

/// Captures an occurrence as the file spells it.
fn capture(content: &Content, copy: &Occurrence, bounds: Bounds) -> Result<Passage, Error> {
    if bounds == Bounds::Lines {
        let (first, last) = content.flat()?.numbers(&copy.span);
        return lines(content, first, last);
    }
    Needle::new(&content.text()?[copy.bytes.clone()], bounds).capture(content, &copy.bytes)
}

/// A cited passage, ready to be looked for.
pub(crate) struct Sought<'a> {
    passage: &'a Passage,
    needle: Needle<'a>,
}

impl<'a> Sought<'a> {
    pub(crate) fn new(passage: &'a Passage, bounds: Bounds) -> Self {
        Self { passage, needle: Needle::new(&passage.text, bounds) }
    }

    /// `original` gives the file as it was cited, if that can be had. Only a passage without a
    /// context needs it.
    pub(crate) fn judge(
        &self,
        content: &Content,
        original: impl FnOnce() -> Option<Content>,
    ) -> Result<Verdict, Error> {
        match self.fate(content)? {
            Fate::Kept(copy) if self.passage.context.is_none() => {
                self.judge_without_context(content, &copy, original())
            }
            fate => self.verdict(content, fate),
        }
    }

    fn verdict(&self, content: &Content, fate: Fate) -> Result<Verdict, Error> {
        let gone =
            |why: &str| Finding::Gone { was: diff::brief(&self.passage.text), why: why.to_owned() };
        Ok(match fate {
            Fate::Kept(_) => Verdict::Final(Finding::Same),
            Fate::Displaced(copy) => Verdict::Final(self.displacement(content, &copy)?),
            Fate::Edited { span, sure } => {
                let now = self.needle.counterpart(content, &span)?;
                let changed = diff::changed(&self.passage.text, &now)
                    .unwrap_or_else(|| gone("the text is no longer where it was cited"));
                if sure { Verdict::Final(changed) } else { Verdict::Lost(changed) }
            }
            Fate::Removed { twin_remains: true } => {
                Verdict::Lost(gone("the text was removed; what remains is another copy of it"))
            }
            Fate::Removed { .. } => Verdict::Lost(gone("the text is no longer in the file")),
        })
    }

    /// Why the same characters no longer say the same.
    fn displacement(&self, content: &Content, copy: &Occurrence) -> Result<Finding, Error> {
        let (layout, cited) = (content.layout()?, &self.passage.text);
        let now = if layout.is_comment(&copy.bytes) {
            "in a comment"
        } else if !self.needle.reads_as(content, copy)? {
            return Ok(diff::spacing(cited, &content.text()?[copy.bytes.clone()]));
        } else if let Some(error) = layout.error() {
            return Err(content.syntax_error(error));
        } else {
            "under another condition or heading, overridden, or part of something longer"
        };
        Ok(Finding::Changed { was: diff::brief(cited), now: now.to_owned() })
    }

    /// The passage afresh in its own file: the same text, or the lines that replaced it.
    pub(crate) fn recapture(&self, content: &Content) -> Result<Option<Passage>, Error> {
        let (flat, bounds) = (content.flat()?, self.needle.bounds);
        match self.fate(content)? {
            Fate::Displaced(copy) if content.layout()?.is_comment(&copy.bytes) => Ok(None),
            Fate::Kept(copy) | Fate::Displaced(copy) => capture(content, &copy, bounds).map(Some),
            Fate::Edited { span, .. }
                if bounds == Bounds::Lines
                    && self.is_bounded_alike(flat, &span)
                    && !self.has_rival(flat, &span) =>
            {
                let (first, last) = flat.numbers(&span);
                lines(content, first, last).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The passage as it stands in another file, if it is there by more than coincidence.
    pub(crate) fn capture_moved(&self, other: &Content) -> Option<Passage> {
        let (flat, layout) = (other.flat().ok()?, || other.layout().ok());
        let is_particular =
            |copy: &Occurrence| self.is_distinct() || self.neighbours(flat, &copy.span) == 2;
        // Parsing is the costly step, so it comes last.
        self.needle.find(other).ok()?.iter().find(|copy| is_particular(copy))?;
        let [copies, _] = self.copies(other).ok()?;
        let copy = self.best(flat, &copies).filter(|copy| is_particular(copy))?;
        let may_be_dead = self.passage.context.is_none() && layout()?.is_comment(&copy.bytes);
        (!may_be_dead).then(|| capture(other, copy, self.needle.bounds).ok())?
    }
}
