//! Recognises a citation's evidence in a file other than the cited one.

use holo_identity::Digest;
use holo_receipts::{Citation, Part};

use super::mention;
use super::part::PartKind;
use super::passage::CitedPassage;
use crate::files::Content;
use crate::text::flat::{self, Bounds};
use crate::text::similarity::Overlap;

/// The percentage of words that a data file must keep to be the same file under a new name.
const SAME_FILE: usize = 80;

/// The evidence as it stands in `other`, if it is there unchanged and not by coincidence.
pub(crate) fn found_in(citation: &Citation, other: &Content) -> Option<Citation> {
    let symbol_in = |kind: PartKind, part: &Part| {
        // Parsing is the costly step, so it comes last.
        let text = other.text().ok()?;
        let is_plausible = flat::words(&part.name).all(|word| text.contains(word));
        is_plausible.then(|| kind.capture_moved(part, other))?
    };
    match citation {
        // One empty file is not another one renamed.
        Citation::File { file, .. } => (*file == other.digest && *file != Digest::of(b""))
            .then(|| Citation::File { file: *file, path: other.path.clone() }),
        Citation::Lines(passage) => {
            CitedPassage::new(passage, Bounds::Lines).capture_moved(other).map(Citation::Lines)
        }
        Citation::Quote(passage) => {
            CitedPassage::new(passage, Bounds::Words).capture_moved(other).map(Citation::Quote)
        }
        Citation::Symbol(part) => symbol_in(PartKind::Symbol, part),
        Citation::Signature(part) => symbol_in(PartKind::Signature, part),
        Citation::Value(part) => PartKind::Value.capture_moved(part, other),
        Citation::Mention(mention) => mention::found_in(mention, other),
        Citation::Exists(_)
        | Citation::Absent(_)
        | Citation::Directory { .. }
        | Citation::Env { .. }
        | Citation::Check { .. } => None,
    }
}

/// Whether `other` is much the same file as `original`.
pub(crate) fn is_same_file(original: &Content, other: &Content) -> bool {
    let (Ok(original), Ok(other)) = (original.text(), other.text()) else { return false };
    let mut overlap = Overlap::new(original);
    overlap.add(other);
    overlap.mutual() >= SAME_FILE
}

/// Text that a file must contain to hold the evidence, unless it is the cited file renamed.
pub(crate) fn anchor(citation: &Citation) -> Option<&str> {
    let text = match citation {
        Citation::Lines(passage) | Citation::Quote(passage) => &passage.text,
        Citation::Symbol(part) | Citation::Signature(part) => &part.name,
        // An array index is not written in the file.
        Citation::Value(part) => part.name.split('[').next()?,
        Citation::Mention(mention) => mention.declared.as_ref()?.name.split('[').next()?,
        Citation::File { .. }
        | Citation::Exists(_)
        | Citation::Absent(_)
        | Citation::Directory { .. }
        | Citation::Env { .. }
        | Citation::Check { .. } => return None,
    };
    let symbol = || text.matches(|c: char| !c.is_whitespace()).next();
    flat::words(text).max_by_key(|word| word.len()).or_else(symbol)
}
