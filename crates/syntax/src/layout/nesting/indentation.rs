//! Frames for lines that belong to the one above, by indentation or after a backslash.

use super::{Frame, Text};
use crate::text::pattern;

/// The frames that are open, each with the indentation of its heading.
#[derive(Default)]
pub(super) struct IndentStack {
    open: Vec<(usize, Frame)>,
    closed: Vec<Frame>,
    /// The end of the last line.
    end: usize,
}

impl IndentStack {
    /// Ends the frames that a line at this depth is not within.
    pub(super) fn line(&mut self, depth: usize, end: usize) {
        while let Some((_, frame)) = self.open.pop_if(|(own, _)| *own >= depth) {
            self.closed.push(frame.ending(self.end));
        }
        self.end = end;
    }

    pub(super) fn open(&mut self, depth: usize, frame: Frame) {
        self.open.push((depth, frame));
    }

    pub(super) fn finish(mut self) -> Vec<Frame> {
        self.line(0, 0);
        // Of two frames with the same bytes, the outer must come first.
        self.closed.reverse();
        self.closed
    }
}

/// The width of a margin.
pub(super) fn depth(margin: &str) -> usize {
    margin.chars().fold(0, |depth, space| if space == '\t' { depth / 8 * 8 + 8 } else { depth + 1 })
}

pub(super) fn frames(text: &Text, can_head: impl Fn(&str) -> bool) -> Vec<Frame> {
    let mut stack = IndentStack::default();
    // The last line at each depth, which an `else` carries on.
    let mut previous: Vec<(usize, String)> = Vec::new();
    for line in text.lines() {
        let (depth, end) = (depth(line.margin), line.bytes.end);
        stack.line(depth, end);
        while previous.pop_if(|(own, _)| *own > depth).is_some() {}
        let above = previous.pop_if(|(own, _)| *own == depth).map(|(_, heading)| heading);
        let mut heading = text.at(line.bytes.clone()).to_owned();
        if let Some(above) =
            above.filter(|_| pattern!(r"\Ael(?:se|s?if|seif)\b").is_match(line.bare))
        {
            heading.insert_str(0, &above[..above.floor_char_boundary(512)]);
        }
        if can_head(line.bare) {
            stack.open(depth, Frame::item(end..end, heading.clone()));
        }
        previous.push((depth, heading));
    }
    stack.finish()
}

pub(super) fn recipes(text: &Text) -> Vec<Frame> {
    let mut stack = IndentStack::default();
    let mut is_continued = false;
    for line in text.lines() {
        let end = line.bytes.end;
        let is_conditional = pattern!(r"\A(?:ifn?eq|ifn?def|else|endif)\b").is_match(line.bare);
        let is_within = is_continued || is_conditional || line.margin.starts_with('\t');
        stack.line(usize::from(is_within), end);
        if !is_within && let Some((target, _)) = line.bare.split_once(':') {
            stack.open(0, Frame::name(end..end, target));
        }
        is_continued = line.bare.ends_with('\\');
    }
    stack.finish()
}

pub(super) fn continuations(text: &Text) -> Vec<Frame> {
    let mut stack = IndentStack::default();
    let mut is_continued = false;
    for line in text.lines() {
        let end = line.bytes.end;
        stack.line(usize::from(is_continued), end);
        if !is_continued {
            let command = line.bare.split([' ', '\t', '=', ':']).next().unwrap_or_default();
            stack.open(0, Frame::item(end..end, format!("{command} \\")));
        }
        is_continued = line.bare.ends_with('\\');
    }
    stack.finish()
}
