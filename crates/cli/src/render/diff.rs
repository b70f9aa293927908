//! Two texts as a diff, with the words that differ marked and long agreements cut short.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use holo_text::plain::{clip, line};
use similar::{ChangeTag, DiffOp, DiffTag, TextDiff};

use super::style::DIM;

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();

/// How many characters are kept on each side of a difference, and of the difference itself.
const CONTEXT_CHARS: usize = 80;
const CHANGED_CHARS: usize = 400;

const CONTEXT_LINES: usize = 2;
const MOST_LINES: usize = 24;

/// `was` and `now`, each on one line.
pub(super) fn words(was: &str, now: &str) -> [String; 2] {
    let diff = TextDiff::from_words(was, now);
    [(ChangeTag::Delete, OLD), (ChangeTag::Insert, NEW)].map(|(own, colour)| {
        let (mut shown, style) = (String::new(), colour.bold());
        for (at, op) in diff.ops().iter().enumerate() {
            let is_own = |tag| tag == own || tag == ChangeTag::Equal;
            let changes = diff.iter_changes(op).filter(|change| is_own(change.tag()));
            let run: String = changes.map(|change| change.value()).collect();
            if op.tag() == DiffTag::Equal {
                shown += &line(&agreement(&run, at > 0, at + 1 < diff.ops().len()));
            } else {
                let _ = write!(shown, "{style}{}{style:#}", line(&clip(&run, CHANGED_CHARS)));
            }
        }
        shown
    })
}

/// The lines that differ, with a few around them. Each starts with `-`, `+` or a space.
pub(super) fn lines(was: &str, now: &str) -> Vec<String> {
    let [old, new] = [was, now].map(|text| text.lines().collect::<Vec<_>>());
    let ops = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
    let hunks = similar::group_diff_ops(ops, CONTEXT_LINES);
    let mut shown: Vec<_> = hunks.iter().flatten().flat_map(|op| rows(op, &old, &new)).collect();
    if shown.len() > MOST_LINES {
        let more = shown.split_off(MOST_LINES - 1).len();
        shown.push(format!("{DIM}… and {more} more lines{DIM:#}"));
    }
    shown
}

fn rows(op: &DiffOp, old: &[&str], new: &[&str]) -> Vec<String> {
    let untabbed = |lines: &[&str]| lines.iter().map(|text| text.replace('\t', "    ")).collect();
    let (old, new): (Vec<_>, Vec<_>) =
        (untabbed(&old[op.old_range()]), untabbed(&new[op.new_range()]));
    let plain = |text: &String| line(&clip(text, CHANGED_CHARS));
    if op.tag() == DiffTag::Equal {
        return old.iter().map(|text| format!("  {DIM}{}{DIM:#}", plain(text))).collect();
    }
    let (removed, added): (Vec<_>, Vec<_>) = if old.len() == new.len() {
        old.iter().zip(&new).map(|(was, now)| words(was, now).into()).unzip()
    } else {
        (old.iter().map(plain).collect(), new.iter().map(plain).collect())
    };
    let removed = removed.into_iter().map(|text| format!("{OLD}-{OLD:#} {text}"));
    removed.chain(added.into_iter().map(|text| format!("{NEW}+{NEW:#} {text}"))).collect()
}

/// A run that both texts have, cut down to the ends that touch a difference.
fn agreement(run: &str, follows_one: bool, precedes_one: bool) -> String {
    let chars: Vec<_> = run.chars().collect();
    if chars.len() <= 3 * CONTEXT_CHARS {
        return run.to_owned();
    }
    let head = if follows_one || !precedes_one { CONTEXT_CHARS } else { 0 };
    let tail = if precedes_one { CONTEXT_CHARS } else { 0 };
    chars[..head].iter().chain(&['…']).chain(&chars[chars.len() - tail..]).collect()
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;

    fn plain(rows: impl IntoIterator<Item = String>) -> Vec<String> {
        rows.into_iter().map(|row| strip_str(&row).to_string()).collect()
    }

    #[test]
    fn a_long_text_is_cut_around_its_difference() {
        let filler = "é ".repeat(500);
        let [was, now] = ["8080", "9090"].map(|port| format!("{filler}{port} {filler}"));
        let shown = plain(words(&was, &now));
        assert!(shown[0].contains("8080") && shown[1].contains("9090"), "{shown:?}");
        assert!(shown.iter().all(|text| text.chars().count() < 200), "{shown:?}");
    }

    #[test]
    fn only_the_lines_near_a_difference_are_shown_and_none_controls_the_terminal() {
        let shown = lines("a\nb\nc\nd\n\te", "a\nb\nc\nd\n\t\u{1b}[2J");
        assert_eq!(plain(shown), ["  c", "  d", "-     e", r"+     \u{1b}[2J"]);
    }
}
