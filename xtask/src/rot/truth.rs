//! Ground truth from Python's own parser.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Truth {
    pub(super) cases: Vec<Case>,
    /// How many files Python could not parse, at either revision.
    pub(super) unread: usize,
}

/// A definition at the old revision.
#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) path: String,
    pub(super) name: String,
    pub(super) fate: Fate,
    /// The files it moved to.
    pub(super) places: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    Same,
    Moved,
    Stale,
}

impl Truth {
    pub(super) fn between(python: &Path, old: &Path, new: &Path) -> Result<Self> {
        // `-I` keeps the current directory's modules from standing in for the standard library's.
        let script = ["-I", "-c", include_str!("truth.py")];
        let json = super::output(Command::new(python).args(script).args([old, new]))?;
        serde_json::from_str(&json).context("the ground truth is not as expected")
    }
}

impl Case {
    pub(super) fn citation(&self) -> String {
        format!("{}::{}", self.path, self.name)
    }
}
