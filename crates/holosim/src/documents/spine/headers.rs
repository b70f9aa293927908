//! Finds the files that are named like a Spine and lack its marker.

use std::io::{self, Read};
use std::path::Path;

use holo_text::Reader;
use serde::Serialize;

use super::tree::{self, File, Problem};
use super::{HEAD_CHARS, MARKER, has_marker, head};

const KEYWORDS: [&str; 7] = ["Spine", "Invariant", "HSSCE", "HOLO", "Master_Index", "Core", "Loop"];

/// The outcome of [`check_headers`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct HeaderReport {
    /// How many files are named like a Spine.
    pub checked: usize,
    /// Those that lack the marker, and whatever could not be read.
    pub problems: Vec<Problem>,
}

/// Checks every Markdown file under `root` whose name has one of holosim's keywords.
pub fn check_headers(root: &Path) -> HeaderReport {
    let mut report = HeaderReport::default();
    for file in tree::files(root) {
        match file {
            Ok(file) => {
                let stem = file.name.strip_suffix(".md").unwrap_or_default();
                if KEYWORDS.iter().any(|keyword| stem.contains(keyword)) {
                    report.checked += 1;
                    report.problems.extend(problem(&file, stem));
                }
            }
            Err(problem) => report.problems.push(problem),
        }
    }
    report
}

fn problem(file: &File, stem: &str) -> Option<Problem> {
    match read_head(&file.path) {
        Ok(head) if has_marker(&head) || is_framed(file, stem) => None,
        Ok(_) => Some(file.problem(&format!("missing the {MARKER} header"))),
        Err(error) => Some(file.problem(&error)),
    }
}

/// Raw evidence stays as it was captured: an analysis beside it carries the marker instead.
fn is_framed(file: &File, stem: &str) -> bool {
    let analysis = file.path.with_file_name(format!("{stem}_Analysis.md"));
    analysis.is_file()
        && read_head(&analysis).is_ok_and(|head| {
            has_marker(&head)
                && head.contains(&format!("SOURCE_FILE: {}", file.relative))
                && head.contains("SOURCE_ROLE: RAW_EVIDENCE_TRACE")
        })
}

fn read_head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    // No character has more than four bytes, so one that is cut lies beyond the head.
    Reader::new(std::fs::File::open(path)?).take(4 * HEAD_CHARS as u64).read_to_end(&mut bytes)?;
    Ok(head(&String::from_utf8_lossy(&bytes)).to_owned())
}
