//! Frames for the text between brackets, headed by the statement that leads up to them.

use std::ops::Range;

use super::{Frame, Text};
use crate::text::pattern;

/// Only this many bytes at the end of a statement are used as its heading.
const MAX_HEADING: usize = 512;

/// One depth of brackets.
#[derive(Default)]
struct Level {
    /// The frame that its bracket opened.
    frame: Option<Frame>,
    closer: char,
    /// Where the statement at hand starts.
    statement: usize,
    /// The heading of the last block here, which an `else` carries on.
    previous: String,
}

/// `unnamed` makes the frame of a block that is headed by one word or none, as `server {` is.
pub(super) fn frames(
    text: &Text,
    openers: &str,
    unnamed: fn(Range<usize>, String) -> Frame,
) -> Vec<Frame> {
    let mut frames = Vec::new();
    let (mut level, mut outer) = (Level::default(), Vec::new());
    // Parentheses hold a statement together even where they make no frame.
    let marks = text.bare.match_indices(['{', '[', '(', '}', ']', ')', ';', ',', '\n']);
    for (offset, mark) in marks {
        let after = offset + 1;
        if let Some(closer) = ["{}", "[]", "()"].iter().find_map(|pair| pair.strip_prefix(mark)) {
            let start = level
                .statement
                .max(text.bare.floor_char_boundary(offset.saturating_sub(MAX_HEADING)));
            let heading = text.at(start..offset).trim();
            let frame = openers
                .contains(mark)
                .then(|| opened(heading, mark, after, &mut level.previous, unnamed));
            let closer = closer.chars().next().unwrap_or_default();
            let inner = Level { frame, closer, statement: after, previous: String::new() };
            outer.push(std::mem::replace(&mut level, inner));
        } else if matches!(mark, "}" | "]" | ")") {
            // A brace also closes any bracket that prose has left open within it.
            let is_stray = |level: &Level| mark == "}" && level.closer != '}';
            while is_stray(&level)
                && let Some(next) = outer.pop()
            {
                level = next;
            }
            if mark.starts_with(level.closer)
                && let Some(next) = outer.pop()
            {
                let closed = std::mem::replace(&mut level, next);
                frames.extend(closed.frame.map(|frame| frame.ending(offset)));
            }
            if mark == "}" {
                level.statement = after;
            }
        } else if ends_statement(text, level.statement, offset, openers) {
            level.statement = after;
        }
    }
    frames
}

fn opened(
    heading: &str,
    bracket: &str,
    start: usize,
    previous: &mut String,
    unnamed: fn(Range<usize>, String) -> Frame,
) -> Frame {
    let bytes = start..start;
    if bracket != "{" {
        let name = heading.trim_end_matches([' ', '=', ':']).rsplit(char::is_whitespace).next();
        return Frame::name(bytes, name.unwrap_or_default());
    }
    if pattern!(r"\A(?:else|elsif|elseif|catch|finally)\b").is_match(heading) {
        let kept = previous.floor_char_boundary(MAX_HEADING);
        *previous = format!("{} {heading}", &previous[..kept]);
        Frame::condition(bytes, previous.clone())
    } else if pattern!(r"\A(?:@|(?:if|unless|while|for|foreach|switch|when|try)\b)")
        .is_match(heading)
    {
        heading.clone_into(previous);
        Frame::condition(bytes, heading)
    } else if heading.contains([' ', ':', '=']) || heading.contains('(') {
        // A function is the same whatever its parameters.
        Frame::name(bytes, heading.split('(').next().unwrap_or(heading))
    } else {
        unnamed(bytes, format!("{heading}{{"))
    }
}

/// Whether the `;`, `,` or line break at `offset` ends the statement that began at `start`.
fn ends_statement(text: &Text, start: usize, offset: usize, openers: &str) -> bool {
    let (before, rest) = (&text.bare[start..offset], &text.bare[offset..]);
    // With braces alone, a comma joins selectors or names.
    let commas_separate = openers.len() > 1;
    if !rest.starts_with('\n') {
        return rest.starts_with(';') || commas_separate;
    }
    let next = rest[1..].trim_start_matches([' ', '\t']);
    let block_follows = next.starts_with('{') && !before.ends_with(['}', ']']);
    let list_goes_on = !commas_separate && before.ends_with(',');
    !(block_follows || list_goes_on)
}
