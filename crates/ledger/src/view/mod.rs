//! The types that replies are made of. They serialize to the JSON that the `holo` command prints.

mod claim;
mod entry;
mod handoff;
mod proposal;
mod question;

pub use claim::{CitationView, ClaimView, Written};
pub use entry::EntryView;
pub(crate) use entry::{MOVED, kind_of, lapse};
pub use handoff::{HandoffPlan, HandoffView};
pub use proposal::{Observation, ProposalView, Stage};
pub use question::QuestionView;
