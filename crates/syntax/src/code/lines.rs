//! Maps byte offsets to lines, and finds the blocks that indentation makes.

use std::ops::Range;

pub(super) struct Lines {
    /// The offset of each line, and lastly the length of the text.
    starts: Vec<usize>,
}

/// For each line, the last one in the run of more deeply indented lines below it.
pub(super) struct IndentBlocks(Vec<usize>);

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { starts: [0].into_iter().chain(breaks).chain([text.len()]).collect() }
    }

    /// The line that holds this byte, counted from 0.
    pub(super) fn at(&self, offset: usize) -> usize {
        self.starts[1..self.starts.len() - 1].partition_point(|&start| start <= offset)
    }

    /// The lines that these bytes lie on. An empty range lies on one.
    pub(super) fn of(&self, bytes: &Range<usize>) -> Range<usize> {
        self.at(bytes.start)..self.at(bytes.end.saturating_sub(1).max(bytes.start)) + 1
    }

    /// The bytes of these lines.
    pub(super) fn bytes(&self, lines: Range<usize>) -> Range<usize> {
        self.starts[lines.start]..self.starts[lines.end.min(self.starts.len() - 1)]
    }
}

impl IndentBlocks {
    pub(super) fn new(text: &str) -> Self {
        let (mut last_lines, mut open) = (Vec::new(), Vec::<(usize, usize)>::new());
        let mut previous = 0;
        for (number, line) in text.split('\n').enumerate() {
            last_lines.push(number);
            let code = line.trim_start();
            if code.is_empty() {
                continue;
            }
            // A line that starts with one of these carries on the heading above it.
            let depth = line.len() - code.len() + usize::from(code.starts_with(['{', ')']));
            while let Some((heading, _)) = open.pop_if(|(_, outer)| *outer >= depth) {
                last_lines[heading] = previous;
            }
            open.push((number, depth));
            previous = number;
        }
        for (heading, _) in open {
            last_lines[heading] = previous;
        }
        Self(last_lines)
    }

    /// These lines, and whatever is indented below the first.
    pub(super) fn extend(&self, lines: Range<usize>) -> Range<usize> {
        lines.start..lines.end.max(self.0[lines.start] + 1)
    }
}

/// The same ranges in order, with those that overlap joined.
pub(super) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

/// The index of the first of `ranges`, which are [`merged`], that overlaps `range`.
pub(super) fn overlap(ranges: &[Range<usize>], range: &Range<usize>) -> Option<usize> {
    let next = ranges.partition_point(|other| other.end <= range.start);
    ranges.get(next).filter(|other| other.start < range.end).map(|_| next)
}
