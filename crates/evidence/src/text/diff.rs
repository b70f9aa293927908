//! Describes the difference between two texts in a few words, for a finding's "was" and "now".

use holo_identity::Digest;
use holo_receipts::Finding;
use similar::{Algorithm, DiffTag};

/// About three lines of a terminal for each of "was" and "now".
const MAX_SHOWN: usize = 240;

/// Diffing is quadratic, and only the first differences are shown.
const MAX_LINES: usize = 400;

/// How much of a long line's unchanged start is kept.
const LEAD: usize = 40;

/// Ends text that was cut short.
pub(crate) const ELLIPSIS: &str = "…";

/// The parts of `old` and `new` that differ, each on one line; `None` if no line does.
pub(crate) fn changed(old: &str, new: &str) -> Option<Finding> {
    let (was, now) = hunks(old, new).or_else(|| respaced(old, new))?;
    let shared = was.bytes().zip(now.bytes()).take_while(|(a, b)| a == b).count();
    let show = |text: &str| match text.floor_char_boundary(shared.saturating_sub(LEAD)) {
        skip if shared > MAX_SHOWN / 2 => cut(&[ELLIPSIS, &text[skip..]].concat(), MAX_SHOWN),
        _ => cut(text, MAX_SHOWN),
    };
    Some(Finding::Changed { was: show(&was), now: show(&now) })
}

/// A change of spacing alone, quoted so that it shows.
pub(crate) fn spacing(old: &str, new: &str) -> Finding {
    let (old, new) = (old.trim(), new.trim());
    let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let skip = old.floor_char_boundary(shared.saturating_sub(LEAD));
    let show = |text: &str| cut(&format!("{:?}", &text[skip..]), MAX_SHOWN);
    Finding::Changed { was: show(old), now: show(new) }
}

/// A change that can be shown only by its digests.
pub(crate) fn digests(was: Digest, now: Digest) -> Finding {
    Finding::Changed { was: format!("digest {was:.12}"), now: format!("digest {now:.12}") }
}

/// The start of `text`, on one line.
pub(crate) fn brief(text: &str) -> String {
    cut(&text.split_whitespace().take(MAX_SHOWN).collect::<Vec<_>>().join(" "), MAX_SHOWN)
}

/// At most `bytes` of `text`, and a mark if there was more.
pub(crate) fn cut(text: &str, bytes: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(bytes));
    [kept, if rest.is_empty() { "" } else { ELLIPSIS }].concat()
}

fn hunks(old: &str, new: &str) -> Option<(String, String)> {
    let [old, new] = [old, new]
        .map(|text| text.lines().map(str::trim).filter(|l| !l.is_empty()).collect::<Vec<_>>());
    // One shared line is kept, to show where an insertion or a removal happened.
    let skip = old.iter().zip(&new).take_while(|(a, b)| a == b).count().saturating_sub(1);
    let [old, new] = [&old, &new].map(|lines| &lines[skip..lines.len().min(skip + MAX_LINES)]);
    let edits = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let (was, now): (Vec<_>, Vec<_>) = edits
        .iter()
        .map(similar::DiffOp::as_tag_tuple)
        // Where the lines were cut off, the two ends differ although the texts may not.
        .enumerate()
        .filter(|(at, (_, a, b))| *at < 2 || a.end.max(b.end) < MAX_LINES)
        .filter(|(_, (tag, ..))| *tag != DiffTag::Equal)
        .map(|(_, (tag, mut a, mut b))| {
            if tag != DiffTag::Replace && a.start > 0 && b.start > 0 {
                (a.start, b.start) = (a.start - 1, b.start - 1);
            } else if tag != DiffTag::Replace && a.end < old.len() && b.end < new.len() {
                (a.end, b.end) = (a.end + 1, b.end + 1);
            }
            (old[a].join(" "), new[b].join(" "))
        })
        .unzip();
    (!was.is_empty()).then(|| (was.join(" … "), now.join(" … ")))
}

/// The first line that differs in spacing only, quoted so that the spacing shows.
fn respaced(old: &str, new: &str) -> Option<(String, String)> {
    let (was, now) = old.split('\n').zip(new.split('\n')).find(|(a, b)| a != b)?;
    Some((format!("{was:?}"), format!("{now:?}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(old: &str, new: &str, was: &str, now: &str) {
        assert_eq!(changed(old, new), Some(Finding::Changed { was: was.into(), now: now.into() }));
    }

    #[test]
    fn only_what_differs_is_shown() {
        check("a\n  port = 80\nb", "a\n  port = 90\nb", "port = 80", "port = 90");
        check("a\n1\nb\n2\nc", "a\n3\nb\n4\nc", "1 … 2", "3 … 4");
        assert_eq!(changed("a\n", "a\n"), None);
    }

    #[test]
    fn an_insertion_or_a_removal_keeps_a_neighbour() {
        check("a\nb\nc", "a\nb\nx\nc", "b", "b x");
        check("x\na\nb", "a\nb", "x a", "a");
    }

    #[test]
    fn spacing_is_made_visible() {
        check("if a:\n  b\n", "if a:\nb\n", r#""  b""#, r#""b""#);
    }

    #[test]
    fn a_change_far_into_a_long_text_is_reached() {
        let (line, lead) = ("é".repeat(5000), "é".repeat(LEAD / 2));
        check(&format!("{line}1"), &format!("{line}2"), &format!("…{lead}1"), &format!("…{lead}2"));
        let lines = (0..2000).map(|n| n.to_string()).collect::<Vec<_>>().join("\n");
        check(&lines, &lines.replace("\n900\n", "\n900\nnew\n"), "900", "900 new");
    }
}
