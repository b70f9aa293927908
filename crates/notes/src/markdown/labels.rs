//! Sets a label apart from the list above it.
//!
//! With no blank line before it, Markdown makes `**Don't:**` the end of the last item under
//! `**Do:**`, and the items after it more of the same list.

use super::prose::{ends_in_colon, is_label};
use super::source::CodeBlocks;

/// `source` with a blank line before each such label. A lone CR makes it, which no line count sees.
pub(super) fn set_apart(source: &str) -> String {
    let code = CodeBlocks::of(source);
    let (mut spaced, mut at, mut follows_item) = (String::new(), 0, false);
    let mut lines = source.split_inclusive('\n');
    while let Some(line) = lines.next() {
        let words = line.trim_end();
        let is_own_line = || {
            let is_lead_in = ends_in_colon(words)
                && !words.starts_with(char::is_lowercase)
                && lines.clone().next().is_some_and(is_item);
            !words.starts_with(char::is_whitespace) && (is_lead_in || is_label(words))
        };
        if words.is_empty() || is_item(words) {
            follows_item = !words.is_empty();
        } else if follows_item && is_own_line() && !code.contains(at) {
            spaced.push('\r');
            follows_item = false;
        }
        spaced.push_str(line);
        at += line.len();
    }
    spaced
}

fn is_item(line: &str) -> bool {
    let Some((marker, _)) = line.trim_start().split_once(' ') else { return false };
    let number = marker.strip_suffix(['.', ')']);
    matches!(marker, "-" | "*" | "+") || number.is_some_and(|number| number.parse::<u32>().is_ok())
}
