//! Checks that every line of a Spine starts with enough `|` bars.

use std::collections::BTreeMap;

use holo_identity::Digest;
use holo_text::Malformed;
use serde::Serialize;

use super::{HEAD_CHARS, MARKER, has_marker};
use crate::documents::text::lines;
use crate::json::trim;

const BARS: [char; 2] = ['|', '│'];
const NOTICE: &str = "Validation is a read-only structural observation. It does not rewrite, \
    repair, or approve the Spine.";

/// holosim's `holo_spine_rail_validation`. Here and below, fields are sorted as holosim sorts them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RailValidation {
    checked_nonempty_line_count: usize,
    depth_changes: Vec<DepthChange>,
    interpretation_notice: &'static str,
    minimum_depth: usize,
    source_sha256: Digest,
    r#type: &'static str,
    valid: bool,
    version: u8,
    violation_count: usize,
    violation_counts: BTreeMap<Kind, usize>,
    violations: Vec<Violation>,
    write_authority: &'static str,
}

/// A file that is no Spine at all.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RailError {
    /// It is not text.
    #[error(transparent)]
    Encoding(#[from] Malformed),
    /// It lacks the marker.
    #[error("no {MARKER} in the first {HEAD_CHARS} characters")]
    NoMarker,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct DepthChange {
    from_depth: usize,
    line: usize,
    to_depth: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Violation {
    kind: Kind,
    line: usize,
    observed_depth: usize,
    required_depth: usize,
    text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    DetachedLine,
    InsufficientRailDepth,
    MalformedDivider,
}

impl RailValidation {
    /// Validates the bytes of a file, whose lines each need `minimum_depth` bars.
    pub fn of(source: &[u8], minimum_depth: usize) -> Result<Self, RailError> {
        let spine = holo_text::decode(source)?;
        if !has_marker(&spine) {
            return Err(RailError::NoMarker);
        }
        let (mut checked, mut previous) = (0, None);
        let (mut violations, mut depth_changes) = (Vec::new(), Vec::new());
        let mut violation_counts = BTreeMap::new();
        for (line, text) in lines(&spine).filter(|(_, text)| !trim(text).is_empty()) {
            checked += 1;
            let (depth, body) = rail(text);
            for kind in faults(depth, body, minimum_depth) {
                *violation_counts.entry(kind).or_default() += 1;
                violations.push(Violation {
                    kind,
                    line,
                    observed_depth: depth,
                    required_depth: minimum_depth,
                    text: text.to_owned(),
                });
            }
            if depth > 0
                && let Some(from_depth) = previous.replace(depth).filter(|&from| from != depth)
            {
                depth_changes.push(DepthChange { from_depth, line, to_depth: depth });
            }
        }
        Ok(Self {
            checked_nonempty_line_count: checked,
            depth_changes,
            interpretation_notice: NOTICE,
            minimum_depth,
            source_sha256: Digest::of(source),
            r#type: "holo_spine_rail_validation",
            valid: violations.is_empty(),
            version: 1,
            violation_count: violations.len(),
            violation_counts,
            violations,
            write_authority: "NONE",
        })
    }

    /// Whether no line breaks a rule.
    pub fn is_valid(&self) -> bool {
        self.valid
    }
}

/// How many bars open the line, and what follows them.
fn rail(mut line: &str) -> (usize, &str) {
    let mut depth = 0;
    while let Some(rest) = line.strip_prefix(BARS) {
        (depth, line) = (depth + 1, rest.trim_start_matches([' ', '\t']));
    }
    (depth, trim(line))
}

fn faults(depth: usize, body: &str, minimum_depth: usize) -> impl Iterator<Item = Kind> {
    let is_railed = depth > 0;
    [
        (!is_railed).then_some(Kind::DetachedLine),
        (is_railed && depth < minimum_depth).then_some(Kind::InsufficientRailDepth),
        (is_railed && body.starts_with("}=") && !is_divider(body))
            .then_some(Kind::MalformedDivider),
    ]
    .into_iter()
    .flatten()
}

fn is_divider(body: &str) -> bool {
    body.strip_prefix("}===").is_some_and(|rest| matches!(rest.trim_start_matches('='), "" | "|"))
}
