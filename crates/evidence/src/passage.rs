//! Line and quote citations: capturing them, finding them again, and finding what replaced them.

mod contextless;

use std::cmp::Reverse;

use holo_receipts::{Finding, Passage};

use crate::content::Content;
use crate::flat::{Bounds, Flat, Span, is_neighbour};
use crate::needle::{Needle, Occurrence, source};
use crate::verdict::Verdict;
use crate::{Error, MAX_PASSAGE_BYTES, diff};

/// A line this long, spacing aside, is not in another file by coincidence.
const DISTINCT_LINE: usize = 80;
/// Nor are several lines of this length together.
const DISTINCT_LINES: usize = 30;
/// The percentage of shared words that makes a text an edit of another, with no other sign.
const SIMILAR: usize = 50;
/// What each surviving neighbour adds to that percentage.
const NEIGHBOUR: usize = 20;
/// In a long file two neighbours' checksums meet by chance. So lines that are nothing like a
/// passage count as its replacement only within this many lines of where it was.
const NEAR: u32 = 40;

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

/// What became of a passage in its own file.
enum Fate {
    Kept(Occurrence),
    /// Its text is in its place, and no longer means the same there.
    Displaced(Occurrence),
    /// These lines took its place. Unless `sure`, it may rather have moved to another file.
    Edited {
        span: Span,
        sure: bool,
    },
    Removed {
        twin_remains: bool,
    },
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
            "under another condition or heading, or overridden"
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

    /// Whether `span` starts and ends where the passage did. A likeness in between is enough to
    /// show what changed, but citing the wrong lines would vouch for a claim that nothing checks.
    fn is_bounded_alike(&self, flat: &Flat, span: &Span) -> bool {
        let own = &self.needle.flat;
        let resembles = |cited: usize, found: usize| {
            Needle::new(own.slice(cited..cited + 1), Bounds::Lines)
                .likeness(flat.slice(found..found + 1))
                >= SIMILAR
        };
        !own.lines.is_empty()
            && (is_neighbour(flat.before(span), self.passage.before) || resembles(0, span.start))
            && (is_neighbour(flat.after(span), self.passage.after)
                || resembles(own.lines.len() - 1, span.end - 1))
    }

    /// Whether other lines are about as likely as `span` to be what the passage became.
    fn has_rival(&self, flat: &Flat, span: &Span) -> bool {
        let score = |span: &Span, alike| alike + NEIGHBOUR * self.neighbours(flat, span);
        let own = score(span, self.needle.likeness(flat.slice(span.clone())));
        self.needle.windows(flat).any(|(other, alike)| {
            let apart = other.end <= span.start || span.end <= other.start;
            // A twin that was there all along is not an edit of it.
            apart && (SIMILAR..100).contains(&alike) && score(&other, alike) + NEIGHBOUR > own
        })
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

    /// Whether the text is too particular to turn up elsewhere by coincidence.
    fn is_distinct(&self) -> bool {
        let Flat { text, lines, .. } = &self.needle.flat;
        let enough = if lines.len() > 1 { DISTINCT_LINES } else { DISTINCT_LINE };
        text.len() >= enough && self.passage.copies == 1
    }

    /// The copies of the text that mean what it did, and the others.
    fn copies(&self, content: &Content) -> Result<[Vec<Occurrence>; 2], Error> {
        match self.passage.context {
            Some(context) => self.needle.sift(content, context),
            None => Ok([self.needle.find(content)?, Vec::new()]),
        }
    }

    fn fate(&self, content: &Content) -> Result<Fate, Error> {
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
        let gaps = gaps.map(|gap| (gap.clone(), self.needle.likeness(flat.slice(gap))));
        let gaps =
            gaps.filter(|(gap, alike)| *alike >= SIMILAR || self.nearness(flat, gap).0 <= NEAR);
        let twin_remains = best.is_some() || !others.is_empty();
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
            (Some(_), _) => Fate::Removed { twin_remains },
            (None, _) => match &others[..] {
                [only] if self.is_distinct() || self.neighbours(flat, &only.span) > 0 => {
                    Fate::Displaced(only.clone())
                }
                _ => {
                    let is_copy =
                        |span: &Span| within(&copies, span).or(within(&others, span)).is_some();
                    let windows = self.needle.windows(flat);
                    let windows =
                        windows.filter(|(span, alike)| *alike >= SIMILAR && !is_copy(span));
                    match self.likeliest(flat, windows) {
                        Some((span, _)) => Fate::Edited { span, sure: false },
                        None => Fate::Removed { twin_remains },
                    }
                }
            },
        })
    }

    /// The runs of lines that lie between the passage's two neighbours and could replace it.
    fn gaps(&self, flat: &Flat) -> Vec<Span> {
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

    /// The best of some spans and their likeness, with its score.
    fn likeliest(
        &self,
        flat: &Flat,
        spans: impl Iterator<Item = (Span, usize)>,
    ) -> Option<(Span, usize)> {
        let score = |(span, alike)| (alike + NEIGHBOUR * self.neighbours(flat, &span), span);
        let best = spans.map(score).max_by_key(|(score, span)| (*score, self.nearness(flat, span)));
        best.map(|(score, span)| (span, score))
    }

    /// The copy most likely to be the cited one.
    fn best<'c>(&self, flat: &Flat, copies: &'c [Occurrence]) -> Option<&'c Occurrence> {
        let rank = |span| (self.neighbours(flat, span), self.nearness(flat, span));
        copies.iter().max_by_key(|copy| rank(&copy.span))
    }

    fn neighbours(&self, flat: &Flat, span: &Span) -> usize {
        usize::from(is_neighbour(flat.before(span), self.passage.before))
            + usize::from(is_neighbour(flat.after(span), self.passage.after))
    }

    fn nearness(&self, flat: &Flat, span: &Span) -> Reverse<u32> {
        let line = flat.lines.get(span.start).or(flat.lines.last());
        Reverse(line.map_or(0, |line| line.number.abs_diff(self.passage.first)))
    }
}

/// The first of `copies` that lies within `span`.
fn within<'c>(copies: &'c [Occurrence], span: &Span) -> Option<&'c Occurrence> {
    let next = copies.partition_point(|copy| copy.span.start < span.start);
    copies.get(next).filter(|copy| copy.span.end <= span.end)
}
