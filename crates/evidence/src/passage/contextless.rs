//! Passages that were stored without a context. They are held to as much of today's rule as git's
//! copy of their file, or failing that their own text, can support.

use std::cmp::Ordering;

use holo_receipts::Finding;

use super::{Sought, capture};
use crate::content::Content;
use crate::flat::Bounds;
use crate::needle::{Occurrence, source};
use crate::verdict::Verdict;
use crate::{Error, diff};

impl Sought<'_> {
    /// The verdict on a passage whose characters still stand at `copy`.
    pub(super) fn judge_without_context(
        &self,
        content: &Content,
        copy: &Occurrence,
        original: Option<Content>,
    ) -> Result<Verdict, Error> {
        let (cited, bounds) = (&self.passage.text, self.needle.bounds);
        if let Some(original) = original
            && let Some(then) = self.best(original.flat()?, &self.needle.find(&original)?)
        {
            let passage = capture(&original, then, bounds)?;
            let sought = Sought::new(&passage, bounds);
            return sought.verdict(content, sought.fate(content)?);
        }
        let (flat, layout) = (content.flat()?, content.layout()?);
        // A quote was stored as it was typed, so its spacing says nothing.
        if bounds == Bounds::Lines {
            let now = source(content, &copy.span)?;
            let (was_shape, shape) = (shape(cited), shape(&now));
            let is_reindented =
                layout.is_indented() && was_shape.len() == shape.len() && was_shape != shape;
            if is_reindented || !self.needle.reads_as(content, copy)? {
                return Ok(Verdict::Final(diff::spacing(cited, &now)));
            }
        }
        let is_undisturbed = bounds == Bounds::Lines && self.neighbours(flat, &copy.span) == 2;
        Ok(Verdict::Final(if layout.is_comment(&copy.bytes) && !is_undisturbed {
            let why =
                "the text is in a comment, and git has no copy to show that it was cited there";
            Finding::Unavailable { why: why.to_owned() }
        } else {
            Finding::Same
        }))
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
