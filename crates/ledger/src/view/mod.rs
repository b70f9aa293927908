//! The types that replies are made of. They serialize to the JSON that the `holo` command prints.

mod claim;
mod entry;
mod handoff;
mod proposal;
mod question;

pub use claim::{CitationView, ClaimView, Written};
pub use entry::{EntryAct, EntryKind, EntryView};
pub(crate) use entry::{MOVED, lapse};
pub use handoff::{HandoffPlan, HandoffStatus, HandoffView};
pub use proposal::{Observation, ObserverMark, ProposalView, Stage};
pub use question::{QuestionStatus, QuestionView};
