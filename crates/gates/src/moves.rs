//! Evidence that moved still holds, but not for a text that says where it was.

use holo_receipts::{Citation, Finding};

/// `finding`, unless it is a move that leaves `text` naming the wrong file. Moves are rare,
/// so the text is looked up only for one.
pub(crate) fn unless_left_behind<'a>(
    finding: Finding,
    citation: &Citation,
    text: impl FnOnce() -> &'a str,
) -> Finding {
    let (Finding::Moved { to }, Some(from)) = (&finding, citation.path()) else { return finding };
    let new_path = to.split([':', '#', ' ']).next().unwrap_or_default();
    // "auth.py calls `parse_date`" cites that name in passing, and is as true after it has moved.
    let must_place_it = matches!(citation, Citation::Mention(_));
    let mut previous = "";
    let mut is_left_behind = false;
    for word in text().split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c)) {
        let word = word.trim_start_matches("./").trim_end_matches('.');
        if word.contains(['.', '/']) && ends_with(new_path, word) {
            return finding;
        }
        is_left_behind |= word.contains(['.', '/'])
            && ends_with(from.as_str(), word)
            && (!must_place_it || previous == "in");
        previous = if word.is_empty() { previous } else { word };
    }
    if is_left_behind {
        Finding::Gone { was: citation.to_string(), why: format!("it moved to {to}") }
    } else {
        finding
    }
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
