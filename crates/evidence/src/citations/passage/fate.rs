//! Works out what became of a passage in its own file: which copy of the text is the cited one, or
//! which lines replaced it.

use std::cmp::Reverse;

use holo_receipts::Passage;

use super::pattern::{Occurrence, Pattern, SIMILAR};
use crate::Error;
use crate::files::Content;
use crate::text::flat::{Bounds, FlatText, Span, is_neighbour};

/// A line this long, spacing aside, is not in another file by coincidence.
const DISTINCT_LINE: usize = 80;
/// Nor are several lines of this length together.
const DISTINCT_LINES: usize = 30;
/// What each surviving neighbour adds to that percentage.
const NEIGHBOUR: usize = 20;
/// In a long file two neighbours' checksums meet by chance. So lines that are nothing like a
/// passage count as its replacement only within this many lines of where it was.
const NEAR: u32 = 40;

/// A cited passage, ready to be looked for.
pub(crate) struct CitedPassage<'a> {
    pub(super) passage: &'a Passage,
    pub(super) pattern: Pattern<'a>,
}

/// What became of a passage in its own file.
pub(crate) enum Fate {
    Kept(Occurrence),
    /// Its text is in its place, and no longer means the same there.
    Displaced(Occurrence),
    /// These lines took its place. Unless `sure`, it may rather have moved to another file.
    Edited {
        span: Span,
        sure: bool,
    },
    Removed {
        copy_remains: bool,
    },
}

impl<'a> CitedPassage<'a> {
    pub(crate) fn new(passage: &'a Passage, bounds: Bounds) -> Self {
        Self { passage, pattern: Pattern::new(&passage.text, bounds) }
    }

    /// Whether the text is too particular to turn up elsewhere by coincidence.
    pub(crate) fn is_distinct(&self) -> bool {
        let FlatText { text, lines, .. } = &self.pattern.flat;
        let enough = if lines.len() > 1 { DISTINCT_LINES } else { DISTINCT_LINE };
        text.len() >= enough && self.passage.copies == 1
    }

    /// The copies of the text that mean what it did, and the others.
    pub(crate) fn copies(&self, content: &Content) -> Result<[Vec<Occurrence>; 2], Error> {
        match self.passage.context {
            Some(context) => self.pattern.sift(content, context),
            None => Ok([self.pattern.find(content)?, Vec::new()]),
        }
    }

    pub(crate) fn fate(&self, content: &Content) -> Result<Fate, Error> {
        let (flat, [copies, others]) = (content.flat()?, self.copies(content)?);
        let in_place = copies.iter().filter(|copy| self.neighbours(flat, &copy.span) == 2).count();
        let none_lost = copies.len() >= self.passage.copies as usize;
        let best = self.best(flat, &copies).cloned();
        if let Some(copy) = &best {
            // A new copy elsewhere must not make up for an edit to this one.
            let anchored = self.is_distinct()
                || self.passage.copies > 1 && self.neighbours(flat, &copy.span) > 0;
            if none_lost && anchored || in_place >= self.passage.alike.max(1) as usize {
                return Ok(Fate::Kept(copy.clone()));
            }
        }
        let gaps = self.gaps(flat).into_iter().filter(|gap| within(&copies, gap).is_none());
        let gaps = gaps.map(|gap| (gap.clone(), self.pattern.similarity(flat.slice(gap))));
        let gaps =
            gaps.filter(|(gap, alike)| *alike >= SIMILAR || self.nearness(flat, gap).0 <= NEAR);
        // If a copy stands in the cited context, lines under other headings are not the cited ones.
        let (layout, has_context) = (content.layout()?, self.passage.context.is_some());
        let headings = |span: &Span| {
            let start = flat.bytes(span).start;
            layout.headings(&(start..start))
        };
        let cited = best.as_ref().filter(|_| has_context).map(|copy| headings(&copy.span));
        let gaps = gaps.filter(|(gap, _)| {
            gap.is_empty() || cited.as_ref().is_none_or(|cited| headings(gap) == *cited)
        });
        let copy_remains = best.is_some() || !others.is_empty();
        Ok(match (self.likeliest(flat, gaps), best) {
            // It has moved within the file, and what stands in its old place is unlike it.
            (Some((_, score)), Some(copy))
                if self.passage.copies == 1 && score < SIMILAR + 2 * NEIGHBOUR =>
            {
                Fate::Kept(copy)
            }
            (Some((span, score)), _) if !span.is_empty() => match within(&others, &span) {
                Some(copy) => Fate::Displaced(copy.clone()),
                None => Fate::Edited { span, sure: score >= SIMILAR + NEIGHBOUR },
            },
            (_, Some(copy)) if none_lost => Fate::Kept(copy),
            // Its neighbours have closed up, so a similar line elsewhere is not an edit of it.
            (Some(_), _) => Fate::Removed { copy_remains },
            (None, _) => match &others[..] {
                [only] if self.is_distinct() || self.neighbours(flat, &only.span) > 0 => {
                    Fate::Displaced(only.clone())
                }
                _ => {
                    let is_copy =
                        |span: &Span| within(&copies, span).or(within(&others, span)).is_some();
                    let windows = self.pattern.windows(flat);
                    let windows =
                        windows.filter(|(span, alike)| *alike >= SIMILAR && !is_copy(span));
                    match self.likeliest(flat, windows) {
                        Some((span, _)) => Fate::Edited { span, sure: false },
                        None => Fate::Removed { copy_remains },
                    }
                }
            },
        })
    }

    /// The copy most likely to be the cited one.
    pub(crate) fn best<'c>(
        &self,
        flat: &FlatText,
        copies: &'c [Occurrence],
    ) -> Option<&'c Occurrence> {
        let rank = |span| (self.neighbours(flat, span), self.nearness(flat, span));
        copies.iter().max_by_key(|copy| rank(&copy.span))
    }

    pub(crate) fn neighbours(&self, flat: &FlatText, span: &Span) -> usize {
        usize::from(is_neighbour(flat.before(span), self.passage.before))
            + usize::from(is_neighbour(flat.after(span), self.passage.after))
    }

    /// Whether `span` starts and ends where the passage did. Similar lines in between are enough to
    /// show what changed, but citing the wrong lines would vouch for a claim that nothing checks.
    pub(crate) fn is_bounded_alike(&self, flat: &FlatText, span: &Span) -> bool {
        let own = &self.pattern.flat;
        let resembles = |cited: usize, found: usize| {
            Pattern::new(own.slice(cited..cited + 1), Bounds::Lines)
                .similarity(flat.slice(found..found + 1))
                >= SIMILAR
        };
        !own.lines.is_empty()
            && (is_neighbour(flat.before(span), self.passage.before) || resembles(0, span.start))
            && (is_neighbour(flat.after(span), self.passage.after)
                || resembles(own.lines.len() - 1, span.end - 1))
    }

    /// Whether other lines are about as likely as `span` to be what the passage became.
    pub(crate) fn has_rival(&self, flat: &FlatText, span: &Span) -> bool {
        let score = |span: &Span, alike| alike + NEIGHBOUR * self.neighbours(flat, span);
        let own = score(span, self.pattern.similarity(flat.slice(span.clone())));
        self.pattern.windows(flat).any(|(other, alike)| {
            let apart = other.end <= span.start || span.end <= other.start;
            // A copy that was there all along is not an edit of it.
            apart && (SIMILAR..100).contains(&alike) && score(&other, alike) + NEIGHBOUR > own
        })
    }

    /// The runs of lines that lie between the passage's two neighbours and could replace it.
    fn gaps(&self, flat: &FlatText) -> Vec<Span> {
        let cited = self.passage.last.saturating_sub(self.passage.first) as usize + 1;
        let edges = || 0..=flat.lines.len();
        let ends: Vec<_> =
            edges().filter(|&at| is_neighbour(flat.after(&(at..at)), self.passage.after)).collect();
        let starts =
            edges().filter(|&at| is_neighbour(flat.before(&(at..at)), self.passage.before));
        // The passage may hold lines like its lower neighbour, so try more than the first.
        let gaps = starts.flat_map(|start| {
            let ends = &ends[ends.partition_point(|&end| end < start)..];
            ends.iter().take(cited.min(8)).map(move |&end| start..end)
        });
        gaps.filter(|gap| gap.len() <= 2 * cited + 4).collect()
    }

    /// The best of some spans and their similarity, with its score.
    fn likeliest(
        &self,
        flat: &FlatText,
        spans: impl Iterator<Item = (Span, usize)>,
    ) -> Option<(Span, usize)> {
        let score = |(span, alike)| (alike + NEIGHBOUR * self.neighbours(flat, &span), span);
        let best = spans.map(score).max_by_key(|(score, span)| (*score, self.nearness(flat, span)));
        best.map(|(score, span)| (span, score))
    }

    fn nearness(&self, flat: &FlatText, span: &Span) -> Reverse<u32> {
        let line = flat.lines.get(span.start).or(flat.lines.last());
        Reverse(line.map_or(0, |line| line.number.abs_diff(self.passage.first)))
    }
}

/// The first of `copies` that lies within `span`.
fn within<'c>(copies: &'c [Occurrence], span: &Span) -> Option<&'c Occurrence> {
    let next = copies.partition_point(|copy| copy.span.start < span.start);
    copies.get(next).filter(|copy| copy.span.end <= span.end)
}
