//! Controls: runs of the verifier on a rigged copy, which show whether a pass was earned.
//!
//! Edited code can print any report and choose the exit status. It cannot know what a control has
//! changed, so a pass that it forged looks no different there, and a real one does.

pub(crate) mod exits;
pub(crate) mod tripwire;
pub(crate) mod watch;

use std::collections::{BTreeMap, BTreeSet};

use holo_receipts::WorkspacePath;
use similar::{ChangeTag, TextDiff};

/// Files of the copy, with their text.
pub(crate) type Sources = BTreeMap<WorkspacePath, String>;

const JAVASCRIPT: [&str; 8] = ["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"];

/// The numbers, from 1, of the lines of `after` that are not from `before`.
fn added_lines(before: &str, after: &str) -> BTreeSet<usize> {
    let diff = TextDiff::from_lines(before, after);
    let added = diff.iter_all_changes().filter(|change| change.tag() == ChangeTag::Insert);
    added.filter_map(|change| Some(change.new_index()? + 1)).collect()
}
