//! A set of changed files, each with its text before and after.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::listing;

pub(crate) type Changes = BTreeMap<WorkspacePath, Change>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub(crate) after: String,
    /// `None` for a new file.
    pub(crate) before: Option<String>,
}

/// The combined effect of `first` and then `second`.
pub(crate) fn compose(first: &Changes, second: &Changes) -> Changes {
    let mut both = first.clone();
    for (path, change) in second {
        let known = both.entry(path.clone()).or_insert_with(|| change.clone());
        known.after.clone_from(&change.after);
    }
    both.retain(|_, change| change.before.as_ref() != Some(&change.after));
    both
}

/// A unified diff, which `patch -p1` takes.
pub(crate) fn diff(changes: &Changes) -> String {
    let of_file = |(path, Change { before, after }): (&WorkspacePath, &Change)| {
        let old = before.as_ref().map_or("/dev/null".into(), |_| format!("a/{path}"));
        let lines = TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_str());
        lines.unified_diff().header(&old, &format!("b/{path}")).to_string()
    };
    changes.iter().map(of_file).collect()
}

/// The files in `dir` that no longer have the text that `changes` start from.
pub(crate) fn edited_since(changes: &Changes, dir: &Path) -> Vec<WorkspacePath> {
    let moved =
        changes.iter().filter(|(path, change)| !has_text(dir, path, change.before.as_deref()));
    moved.map(|(path, _)| path.clone()).collect()
}

/// Whether `path` in `dir` is a file with exactly this text, or is absent if `text` is `None`.
pub(crate) fn has_text(dir: &Path, path: &WorkspacePath, text: Option<&str>) -> bool {
    listing::without_links(dir, path).is_some_and(|place| match text {
        Some(text) => {
            place.is_file() && fs::read(place).is_ok_and(|bytes| bytes == text.as_bytes())
        }
        None => !place.exists(),
    })
}
