//! Passages: citations of whole lines or of quoted words. This file judges one against today's
//! file.

mod capture;
mod fate;
mod pattern;

use std::cmp::Ordering;

use capture::capture;
pub(crate) use capture::{lines, quote};
pub(crate) use fate::CitedPassage;
use fate::Fate;
use holo_receipts::{Finding, Passage};
use pattern::{Occurrence, source};

use super::judgement::Judgement;
use crate::Error;
use crate::files::Content;
use crate::text::diff;
use crate::text::flat::Bounds;

impl CitedPassage<'_> {
    /// `original` gives the file as it was cited, if that can be had. Only a passage without a
    /// context needs it.
    pub(crate) fn judge(
        &self,
        content: &Content,
        original: impl FnOnce() -> Option<Content>,
    ) -> Result<Judgement, Error> {
        match self.fate(content)? {
            Fate::Kept(copy) if self.passage.context.is_none() => {
                self.judge_without_context(content, &copy, original())
            }
            fate => self.judgement(content, fate),
        }
    }

    /// The passage as its own file has it today: the same text, or the lines that replaced it.
    pub(crate) fn recapture(&self, content: &Content) -> Result<Option<Passage>, Error> {
        let (flat, bounds) = (content.flat()?, self.pattern.bounds);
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
        self.pattern.find(other).ok()?.iter().find(|copy| is_particular(copy))?;
        let [copies, _] = self.copies(other).ok()?;
        let copy = self.best(flat, &copies).filter(|copy| is_particular(copy))?;
        let may_be_dead = self.passage.context.is_none() && layout()?.is_comment(&copy.bytes);
        (!may_be_dead).then(|| capture(other, copy, self.pattern.bounds).ok())?
    }

    /// The judgement on a passage whose characters still stand at `copy`.
    pub(crate) fn judge_without_context(
        &self,
        content: &Content,
        copy: &Occurrence,
        original: Option<Content>,
    ) -> Result<Judgement, Error> {
        let (cited, bounds) = (&self.passage.text, self.pattern.bounds);
        if let Some(original) = original
            && let Some(then) = self.best(original.flat()?, &self.pattern.find(&original)?)
        {
            let passage = capture(&original, then, bounds)?;
            let original_passage = CitedPassage::new(&passage, bounds);
            return original_passage.judgement(content, original_passage.fate(content)?);
        }
        let (flat, layout) = (content.flat()?, content.layout()?);
        // A quote was stored as it was typed, so its spacing says nothing.
        if bounds == Bounds::Lines {
            let now = source(content, &copy.span)?;
            let (was_shape, shape) = (shape(cited), shape(&now));
            let is_reindented =
                layout.is_indented() && was_shape.len() == shape.len() && was_shape != shape;
            if is_reindented || !self.pattern.reads_as(content, copy)? {
                return Ok(Judgement::Final(diff::spacing(cited, &now)));
            }
        }
        let is_undisturbed = bounds == Bounds::Lines && self.neighbours(flat, &copy.span) == 2;
        Ok(Judgement::Final(if layout.is_comment(&copy.bytes) && !is_undisturbed {
            let why =
                "the text is in a comment, and git has no copy to show that it was cited there";
            Finding::Unavailable { why: why.to_owned() }
        } else {
            Finding::Same
        }))
    }

    fn judgement(&self, content: &Content, fate: Fate) -> Result<Judgement, Error> {
        let gone =
            |why: &str| Finding::Gone { was: diff::brief(&self.passage.text), why: why.to_owned() };
        Ok(match fate {
            Fate::Kept(_) => Judgement::Final(Finding::Same),
            Fate::Displaced(copy) => Judgement::Final(self.displacement(content, &copy)?),
            Fate::Edited { span, sure } => {
                let now = self.pattern.counterpart(content, &span)?;
                let changed = diff::changed(&self.passage.text, &now)
                    .unwrap_or_else(|| gone("the text is no longer where it was cited"));
                if sure { Judgement::Final(changed) } else { Judgement::Lost(changed) }
            }
            Fate::Removed { copy_remains: true } => {
                Judgement::Lost(gone("the text was removed; what remains is another copy of it"))
            }
            Fate::Removed { .. } => Judgement::Lost(gone("the text is no longer in the file")),
        })
    }

    /// Why the same characters no longer mean the same.
    fn displacement(&self, content: &Content, copy: &Occurrence) -> Result<Finding, Error> {
        let (layout, cited) = (content.layout()?, &self.passage.text);
        let now = if layout.is_comment(&copy.bytes) {
            "in a comment"
        } else if !self.pattern.reads_as(content, copy)? {
            return Ok(diff::spacing(cited, &content.text()?[copy.bytes.clone()]));
        } else if let Some(error) = layout.error() {
            return Err(content.syntax_error(error));
        } else {
            "under another condition or heading, overridden, or part of something longer"
        };
        Ok(Finding::Changed { was: diff::brief(cited), now: now.to_owned() })
    }
}

/// How each line is indented against the one above, and how many earlier lines are indented less.
fn shape(text: &str) -> Vec<(Ordering, usize)> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let depths: Vec<_> = lines.map(|line| line.len() - line.trim_start().len()).collect();
    let place = |(index, depth): (usize, &usize)| {
        let outer = depths[..index].iter().filter(|earlier| *earlier < depth);
        (depth.cmp(&depths[index.saturating_sub(1)]), outer.count())
    };
    depths.iter().enumerate().map(place).collect()
}
