//! Frames for the headings, lists, quotations and code of Markdown and similar prose.

use super::indentation::{IndentStack, depth};
use super::{Frame, Text};
use crate::layout::regions::Line;
use crate::text::pattern;

/// A list item is named by this many words, which rewrapping leaves on its first line.
const ITEM_WORDS: usize = 4;

pub(super) fn frames(text: &Text) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut prose = Vec::new();
    let mut fence: Option<(&str, usize)> = None;
    for line in text.lines() {
        let marker = pattern!(r"\A(?:```+|~~~+)").find(line.bare).map(|marker| marker.as_str());
        match (fence, marker) {
            (Some((opening, start)), Some(closing))
                if closing.starts_with(opening) && closing == line.bare =>
            {
                frames.push(Frame::listing(start..line.bytes.start));
                fence = None;
            }
            (Some(_), _) => frames.extend(listed_comment(&line)),
            (None, Some(opening)) if !line.bare[opening.len()..].contains('`') => {
                fence = Some((opening, line.bytes.end));
            }
            (None, _) => prose.push(line),
        }
    }
    frames.extend(fence.map(|(_, start)| Frame::listing(start..text.bare.len())));
    frames.extend(sections(text, &prose));
    frames.extend(lists(text, &prose));
    let struck = pattern!(r"~~[^~\s](?:[^~\n]|\n[^~\n])*~~").find_iter(&text.bare);
    frames.extend(struck.map(|struck| Frame::condition(struck.range(), "~~")));
    frames
}

fn listed_comment(line: &Line<'_>) -> Option<Frame> {
    let is_comment = ["#", "//", "-- ", ";"].iter().any(|marker| line.bare.starts_with(marker));
    is_comment.then(|| Frame::condition(line.bytes.clone(), "#"))
}

fn sections(text: &Text, lines: &[Line<'_>]) -> Vec<Frame> {
    let mut headings = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let underline = lines.get(index + 1).filter(|next| {
            text.bare[line.bytes.end..next.bytes.start].matches('\n').count() == 1
                && pattern!(r"\A(?:===+|---+)\z").is_match(next.bare)
                // The line that closes front matter underlines nothing.
                && !line.bare.contains(": ")
        });
        if let Some(found) = pattern!(r"\A(#{1,6}|={1,6}) (.*)").captures(line.bare) {
            let name = found[2].trim_end_matches('#').to_owned();
            headings.push((found[1].len(), line.bytes.start, name));
        } else if let Some(underline) = underline {
            let level = if underline.bare.starts_with('=') { 1 } else { 2 };
            headings.push((level, line.bytes.start, line.bare.to_owned()));
        }
    }
    // A single top-level heading is the title, which does not help to tell sections apart.
    let has_title = headings.iter().filter(|(level, ..)| *level == 1).count() == 1;
    let mut stack = IndentStack::default();
    for (level, start, name) in headings {
        stack.line(usize::MAX, start);
        stack.line(level, start);
        let level = if has_title && level == 1 { 7 } else { level };
        stack.open(level, Frame::name(start..start, &name));
    }
    stack.line(usize::MAX, text.bare.len());
    stack.finish()
}

/// Items under their parent items, quotations, and code that is marked by its indentation.
fn lists(text: &Text, lines: &[Line<'_>]) -> Vec<Frame> {
    let (mut frames, mut stack) = (Vec::new(), IndentStack::default());
    // The items that are open, and whether a frame has been opened for the children of each.
    let mut items: Vec<(usize, String, bool)> = Vec::new();
    let (mut end, mut is_code) = (0, false);
    for line in lines {
        let depth = depth(line.margin);
        let item = pattern!(r"\A(?:[-*+]|[0-9]+[.)]) +(?:\[[ xX]\] )?(.*)").captures(line.bare);
        let starts_block = end == 0 || text.bare[end..line.bytes.start].matches('\n').count() > 1;
        end = line.bytes.end;
        if item.is_none() && !starts_block && !is_code {
            stack.line(usize::MAX, end);
        } else {
            stack.line(depth, end);
            while items.pop_if(|(own, ..)| *own >= depth).is_some() {}
        }
        is_code = items.is_empty() && depth >= 4 && (starts_block || is_code) && item.is_none();
        if is_code {
            frames.push(Frame::listing(line.bytes.clone()));
        } else if line.bare.starts_with('>') {
            frames.push(Frame::condition(line.bytes.clone(), ">"));
        }
        let Some(item) = item else { continue };
        if let Some((own, name, is_framed)) = items.last_mut()
            && !std::mem::replace(is_framed, true)
        {
            stack.open(*own, Frame::name(line.bytes.clone(), name));
        }
        let words: Vec<_> = item[1].split_whitespace().take(ITEM_WORDS).collect();
        items.push((depth, words.join(" "), false));
    }
    frames.extend(stack.finish());
    frames
}
