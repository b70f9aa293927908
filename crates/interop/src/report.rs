//! The result of an import.

use holo_ledger::Imported;
use serde::Serialize;

use crate::Format;

/// The reply to [`Source::import`](crate::Source::import).
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What the file was read as.
    pub format: Format,
    /// What became of it.
    #[serde(flatten)]
    pub tally: Imported,
}

impl Report {
    pub(crate) fn new(format: Format, mut tally: Imported) -> Self {
        if tally.imported + tally.proposed + tally.skipped == 0 {
            tally.warnings.push("the file holds nothing".to_owned());
        }
        Self { format, tally }
    }
}
