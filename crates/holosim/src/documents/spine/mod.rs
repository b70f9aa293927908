//! Spines: Markdown files that open with a marker and start every line with `|` bars, which
//! holosim calls a rail.

mod headers;
mod master_index;
mod rail;
mod tree;

pub use headers::{HeaderReport, check_headers};
pub use master_index::{MASTER_INDEX, MasterIndex};
pub use rail::{RailError, RailValidation};
pub use tree::Problem;

use crate::json::trim;

/// What a Spine has near its start. The spaces in it may be any, or none.
pub const MARKER: &str = "█†█ Holo/Sim █†█";

/// How far into a file the marker is looked for.
const HEAD_CHARS: usize = 5000;

fn head(text: &str) -> &str {
    text.char_indices().nth(HEAD_CHARS).map_or(text, |(end, _)| &text[..end])
}

fn has_marker(text: &str) -> bool {
    const NAME: &str = "Holo/Sim";
    const SIGN: &str = "█†█";
    let head = head(text);
    head.match_indices(NAME).any(|(at, _)| {
        trim(&head[..at]).ends_with(SIGN) && trim(&head[at + NAME.len()..]).starts_with(SIGN)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_must_end_within_the_head() {
        let after = |chars: usize| "é".repeat(chars) + MARKER;
        let room = HEAD_CHARS - MARKER.chars().count();
        assert!(has_marker(&after(room)) && !has_marker(&after(room + 1)));
        assert!(has_marker("Holo/Sim █†█\n\tHolo/Sim█†█") && !has_marker("█†█ Holo/Sim"));
    }
}
