//! Folds ledger entries into claims: lineage, conflicts and dependencies.
//!
//! The fold is over a *set* of entries. Clocks and arrival order never enter it, so every copy of
//! a ledger agrees. Whether a claim still applies is for `holo-gates` to say.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod claim;
mod event;
mod history;

pub use claim::{Claim, Doubt, State};
pub use event::{Clearance, Event};
pub use history::History;

/// What two texts have in common when they differ only in case and spacing.
pub fn normalize(text: &str) -> String {
    let is_tidy = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !text.contains("  ");
    if is_tidy {
        return text.to_ascii_lowercase();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
