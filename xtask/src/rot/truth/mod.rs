//! What became of each definition between two revisions, by a parser that is not holo's.

mod rust;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
pub(super) use rust::read as rust;

/// For each qualified name in a file, the canonical text of each definition of it, in order.
type Definitions = BTreeMap<String, Vec<String>>;

/// The files of one revision, by path. One that does not parse has `None`.
pub(super) type Files = BTreeMap<String, Option<Definitions>>;

pub(super) struct Truth {
    pub(super) cases: Vec<Case>,
    /// How many files did not parse, at either revision.
    pub(super) unread: usize,
}

/// A definition at the old revision.
pub(super) struct Case {
    pub(super) path: String,
    pub(super) name: String,
    pub(super) fate: Fate,
    /// The files it moved to.
    pub(super) places: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Same,
    Moved,
    Stale,
}

/// The Python files under `root`, as `interpreter` parses them.
pub(super) fn python(interpreter: &Path, root: &Path) -> Result<Files> {
    // `-I` keeps the current directory's modules from standing in for the standard library's.
    let script = ["-I", "-c", include_str!("python.py")];
    let json = super::output(Command::new(interpreter).args(script).arg(root))?;
    serde_json::from_str(&json).context("the ground truth is not as expected")
}

impl Truth {
    pub(super) fn between(old: &Files, new: &Files) -> Self {
        let arrivals = arrivals(old, new);
        let deleted = Some(Definitions::new());
        let mut truth = Self { cases: Vec::new(), unread: 0 };
        for (path, before) in old {
            let (Some(before), Some(after)) = (before, new.get(path).unwrap_or(&deleted)) else {
                truth.unread += 1;
                continue;
            };
            for (name, texts) in before {
                let (fate, places) = match (after.get(name), arrivals.get(&(name, texts))) {
                    (Some(now), _) if now == texts => (Fate::Same, Vec::new()),
                    (None, Some(places)) => (Fate::Moved, places.clone()),
                    _ => (Fate::Stale, Vec::new()),
                };
                truth.cases.push(Case { path: path.clone(), name: name.clone(), fate, places });
            }
        }
        truth
    }
}

impl Case {
    pub(super) fn citation(&self) -> String {
        format!("{}::{}", self.path, self.name)
    }
}

/// For each name and its definitions, the files that newly have them.
fn arrivals<'n>(
    old: &Files,
    new: &'n Files,
) -> HashMap<(&'n String, &'n Vec<String>), Vec<String>> {
    let mut arrivals = HashMap::<_, Vec<_>>::new();
    for (path, definitions) in new {
        let before = old.get(path).and_then(Option::as_ref);
        for (name, texts) in definitions.iter().flatten() {
            // One that stood there before is a copy, and no sign of a move.
            if before.and_then(|before| before.get(name)) != Some(texts) {
                arrivals.entry((name, texts)).or_default().push(path.clone());
            }
        }
    }
    arrivals
}
