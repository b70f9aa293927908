//! Checks that a summary lists every recorded contradiction unchanged.

use holo_chain::EntryId;
use serde::{Deserialize, Serialize};

/// A record that two claims disagree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contradiction {
    /// The entry that records it.
    pub id: EntryId,
    /// The two versions.
    pub between: Vec<EntryId>,
    /// How they disagree.
    pub reason: String,
}

/// A recorded contradiction that a summary failed to keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "fault", content = "id", rename_all = "snake_case")]
pub enum SummaryFault {
    /// The summary leaves it out.
    Omitted(EntryId),
    /// The summary lists it with different content.
    Rewritten(EntryId),
}

/// The recorded contradictions that `summary` omits or rewrites. It may list extra ones.
pub fn summary_faults(recorded: &[Contradiction], summary: &[Contradiction]) -> Vec<SummaryFault> {
    let fault = |original: &Contradiction| {
        let mut copies = summary.iter().filter(|copy| copy.id == original.id).peekable();
        match copies.peek() {
            None => Some(SummaryFault::Omitted(original.id)),
            Some(_) => {
                copies.any(|copy| copy != original).then_some(SummaryFault::Rewritten(original.id))
            }
        }
    };
    recorded.iter().filter_map(fault).collect()
}
